"""What a refresh costs once its pages are in, against building everything anew."""

import time
from collections.abc import Iterator
from dataclasses import replace

import psutil

from benchmarks.content import CHANGED_SHARE
from benchmarks.figures import Figure
from benchmarks.workbench import Mirror, Workbench


def refresh(bench: Workbench) -> Iterator[Figure]:
    mirror = bench.wide
    if not mirror.is_crawled:
        mirror.crawl_afresh()
    partial, full = bench.medians(lambda: _cpu_after_last_fetch(mirror), lambda: mirror.build().cpu)
    yield Figure(
        f"Refresh with {CHANGED_SHARE:.0%} of {mirror.server.site.size:,} boards changed: "
        "CPU time after the last fetch, against a full `build`",
        "at most a third",
        f"{partial:.2f} s",
        f"{full:.2f} s",
        partial / full,
        partial / full <= 1 / 3,
    )


def _cpu_after_last_fetch(mirror: Mirror) -> float:
    """Counted from the last sample before the last request, which errs against sotabook."""
    samples: list[tuple[float, float]] = []

    def sample(process: psutil.Process) -> None:
        cpu = process.cpu_times()
        spent = cpu.user + cpu.system + cpu.children_user + cpu.children_system
        samples.append((time.monotonic(), spent))

    site = mirror.server.site
    mirror.server.replace(replace(site, edition=site.edition + 1))
    run, traffic = mirror.crawl(watch=sample)
    return run.cpu - max((spent for when, spent in samples if when <= traffic.last), default=0)
