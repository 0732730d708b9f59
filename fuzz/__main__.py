"""Fuzz the parsers, and exit 1 if anything is found."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from fuzz import ROOT
from fuzz.findings import kept_inputs, try_input
from fuzz.targets import TARGETS, seeds

_WORK = ROOT / ".bench/fuzz"
_HANG_SECONDS = 20


@click.command(help=__doc__)
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=600, help="For each target; 0 only checks the corpus again.")
@click.option("--jobs", default=2, type=click.IntRange(1), help="Targets at a time.")
@click.option(
    "--seeds",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of further pages to start from; may be repeated.",
)
def main(targets: tuple[str, ...], seconds: int, jobs: int, folders: tuple[Path, ...]) -> None:
    names = list(dict.fromkeys(targets or TARGETS))
    for name in names:
        _prepare(name, list(folders))
    found = []
    with ThreadPoolExecutor(jobs) as pool:
        runs = pool.map(lambda name: _fuzz(name, seconds), names)
        for name, run in zip(names, runs, strict=True):
            found += (findings := _check_corpus(name))
            click.echo(f"{name}: {run}; {len(findings)} found")
    for path in found:
        click.echo(path.relative_to(ROOT))
    sys.exit(bool(found))


def _prepare(name: str, folders: list[Path]) -> None:
    """Earlier findings join the corpus, so they come back unless they were fixed."""
    corpus, findings = _WORK / name / "corpus", _WORK / name / "findings"
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    for data in [*seeds(name, folders), *map(Path.read_bytes, kept_inputs(findings))]:
        (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
    shutil.rmtree(findings)
    findings.mkdir()


def _fuzz(name: str, seconds: int) -> str:
    """Says how much was done. A hang or a crash of the interpreter ends the run early."""
    if seconds <= 0:
        return "not fuzzed"
    folder, start = _WORK / name, time.monotonic()
    command = [
        *(sys.executable, "-m", "fuzz.worker", name, str(folder)),
        f"-max_total_time={seconds}",
        f"-timeout={_HANG_SECONDS}",
        f"-artifact_prefix={folder}/findings/",
        "-print_final_stats=1",
    ]
    with (folder / "log").open("w") as log:
        worker = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log)
        _, worker.returncode, usage = os.wait4(worker.pid, 0)
    total = re.search(rb"number_of_executed_units: ([0-9]+)", (folder / "log").read_bytes())
    if not total:
        raise click.ClickException(f"the fuzzer did not run; see {folder / 'log'}")
    minutes, busy = (time.monotonic() - start) / 60, (usage.ru_utime + usage.ru_stime) / 60
    return f"{int(total[1]):,} executions in {minutes:.1f} minutes ({busy:.1f} of CPU)"


def _check_corpus(name: str) -> list[Path]:
    findings = _WORK / name / "findings"
    # What stopped the fuzzer would stop this process too.
    if not any(re.match("crash|timeout|oom", path.name) for path in kept_inputs(findings)):
        for path in sorted((_WORK / name / "corpus").iterdir()):
            try_input(TARGETS[name], findings, path.read_bytes(), thorough=True)
    return kept_inputs(findings)


if __name__ == "__main__":
    main()
