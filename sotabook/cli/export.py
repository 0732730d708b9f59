"""`sotabook export`."""

from pathlib import Path

import click

from sotabook.cli.options import config_option, data_option
from sotabook.cli.selection import benchmark_filters, selected_benchmarks
from sotabook.errors import UsageError
from sotabook.output.snapshots import open_snapshot
from sotabook.text import printable


@click.command()
@click.option(
    "--to",
    type=click.Choice(["csv", "xlsx", "jsonl", "pwc", "eee"], case_sensitive=False),
    required=True,
    help="The format.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="The file or folder to write. Only an earlier export is ever replaced.",
)
@benchmark_filters
@data_option
@config_option
def export(
    to: str,
    output: Path,
    benchmarks: tuple[str, ...],
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    sources: tuple[str, ...],
    data: Path,
) -> None:
    """Write the latest snapshot in another format.

    \b
    csv    a folder, one file a table
    jsonl  a folder, one file a table, with no value changed
    xlsx   one Excel workbook
    pwc    one file of Papers with Code evaluation tables; gzipped if named .gz
    eee    a folder for Every Eval Ever, one JSON file a result

    \b
    sotabook export --to xlsx -o chest.xlsx --include '*chest*'
    """
    from sotabook.output.exports import formats
    from sotabook.output.reader import SnapshotReader

    if str(output) == "-":
        raise UsageError("an export is a file or folder; `sotabook sql --format csv` prints rows")
    folder = open_snapshot(data)
    chosen = selected_benchmarks(folder, benchmarks, include, exclude, sources)
    summary = formats.export(SnapshotReader(folder, chosen), to, output)
    place = f"{output}/" if output.is_dir() else output
    for line in (f"Wrote {summary.totals()} to {place}", *summary.note_lines()):
        click.echo(printable(line), err=True)
