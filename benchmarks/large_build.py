"""The memory that `build` needs for 5 million scores."""

import re
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.errors import require
from benchmarks.exact import check_snapshot
from benchmarks.figures import Figure, cores
from benchmarks.large_archive import large_archive
from benchmarks.processes import sotabook
from benchmarks.workbench import Workbench

_LIMIT = 10**9


def large_build(bench: Workbench) -> Iterator[Figure]:
    """One build beside an earlier snapshot: it takes minutes, and no ratio rests on its time."""
    data, site, expected = large_archive(bench)
    peaks = _Peaks()
    for _ in range(1 if (data / "latest").exists() else 2):
        run = sotabook("build", "--data", data, watch=peaks.sample)
        check_snapshot(data, expected)
    require(peaks.main > 0, "the memory of `build` could not be read")
    yield Figure(
        f"`build` of {expected['scores'][0]:,} scores ({site.size:,} boards, "
        f"{expected['results'][0]:,} results, {expected['papers'][0]:,} papers)",
        "under 1 GB in any process",
        f"peak RSS: main process {peaks.main / 1e6:,.0f} MB, "
        f"largest worker {peaks.worker / 1e6:,.0f} MB, all together {peaks.total / 1e6:,.0f} MB; "
        f"one run of {run.seconds:.0f} s, with {run.cpu / run.seconds:.1f} of {cores()} cores busy",
        "",
        None,
        max(peaks.main, peaks.worker) < _LIMIT,
    )


class _Peaks:
    main = worker = total = 0

    def sample(self, process: psutil.Process) -> None:
        self.main = max(self.main, _peak(process))
        workers = process.children(recursive=True)
        self.worker = max([self.worker, *map(_peak, workers)])
        self.total = max(self.total, sum(each.memory_info().rss for each in (process, *workers)))


def _peak(process: psutil.Process) -> int:
    """Linux keeps a high-water mark, which also catches a peak between two samples."""
    if not psutil.LINUX:
        return int(process.memory_info().rss)
    mark = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
    return int(mark[1]) * 1024 if mark else 0
