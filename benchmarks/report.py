"""`python -m benchmarks.report`: writing the report, and using its largest pages."""

import shutil
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import sync_playwright

from benchmarks.figures import machine
from benchmarks.synthetic_snapshot import (
    LARGEST_BOARD,
    boards_option,
    cost_of,
    synthetic_snapshot,
    work_option,
)
from sotabook.analysis.report.rendering import board_file

_RUNS = 5
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]

# Each gives the milliseconds until the next frame has been painted.
_PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_LOAD = f"async () => {{ {_PAINTED}; return performance.now(); }}"
_INPUT = f"""async ([name, value]) => {{
  const start = performance.now(), control = document.querySelector(`[name=${{name}}]`);
  control.value = value;
  control.dispatchEvent(new Event("input", {{ bubbles: true }}));
  {_PAINTED};
  return performance.now() - start;
}}"""
_STEPS = {
    "index.html": [("q", "d"), ("q", "dataset 1234")],
    board_file(LARGEST_BOARD): [("metric", "Metric 9"), ("q", "method 1")],
}


@click.command()
@boards_option
@work_option
def main(boards: int, work: Path) -> None:
    """Write the report of a synthetic snapshot once, and time it in the `chromium` on PATH."""
    click.echo(machine())
    report = work / "report"
    cost = cost_of("report", "--data", synthetic_snapshot(work, boards), "-o", report)
    size = sum(file.stat().st_size for file in report.rglob("*") if file.is_file())
    click.echo(f"writing: {cost}, {size / 1e6:.0f} MB on disk")
    _measure_pages(report)


def _measure_pages(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_OFFLINE
        )
        for file, steps in _STEPS.items():
            runs = []
            for _ in range(_RUNS):
                with browser.new_page(offline=True) as page:
                    page.goto((report / file).as_uri())
                    runs.append([page.evaluate(_LOAD), *(page.evaluate(_INPUT, s) for s in steps)])
            click.echo(f"{file}: {(report / file).stat().st_size / 1e6:.1f} MB")
            for step, times in zip(["load", *steps], zip(*runs, strict=True), strict=True):
                click.echo(f"  {step}: {median(times):.0f} ms")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.report")
