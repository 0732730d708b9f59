"""`python -m benchmarks.exports`: the time and memory of each export."""

from pathlib import Path

import click

from benchmarks.figures import machine
from benchmarks.synthetic_snapshot import boards_option, cost_of, synthetic_snapshot, work_option

# A sheet holds only a million rows, and `eee` writes a file for each result.
_FEW = ("--include", "*-00[1-4]??")
_FILTERS = {"csv": (), "jsonl": (), "pwc": (), "xlsx": _FEW, "eee": _FEW}


@click.command()
@boards_option
@work_option
def main(boards: int, work: Path) -> None:
    """Export a synthetic snapshot once in each format; as xlsx and eee, at most 400 boards."""
    click.echo(machine())
    data = synthetic_snapshot(work, boards)
    for to, filters in _FILTERS.items():
        output = work / f"export-{to}"
        click.echo(f"{to}: {cost_of('export', '--data', data, '--to', to, '-o', output, *filters)}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.exports")
