"""What the benchmarks of one run share: its settings, and the costly sites and folders."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from statistics import median

from benchmarks.content import Site
from benchmarks.errors import require
from benchmarks.exact import Totals, check_snapshot, expected_totals
from benchmarks.processes import Run, Watcher, sotabook
from benchmarks.server import Server, Traffic, serving


class Workbench(ExitStack):
    def __init__(self, work: Path, repeat: int, scale: float) -> None:
        super().__init__()
        self.work, self.repeat, self._scale = work, repeat, scale

    def scaled(self, boards: int) -> int:
        return max(2, round(boards * self._scale))

    def medians(self, *sides: Callable[[], float]) -> list[float]:
        """Run the sides in turns, so that a drift of the machine hits them alike."""
        rounds = [[side() for side in sides] for _ in range(self.repeat)]
        return [median(figures) for figures in zip(*rounds, strict=True)]

    @cached_property
    def wide(self) -> "Mirror":
        """The site of 18,000 boards. It stays up, since a refresh needs the same address."""
        server = self.enter_context(serving(Site(self.scaled(18_000))))
        return Mirror(server, self.work / "wide")


class Mirror:
    """A served site and its data folder. Each command's output is checked, outside its time."""

    def __init__(self, server: Server, data: Path) -> None:
        self.server, self.data, self.is_crawled = server, data, False

    def crawl_afresh(self, concurrency: int = 16) -> tuple[Run, Traffic]:
        shutil.rmtree(self.data, ignore_errors=True)
        run, traffic = self.crawl(concurrency)
        pages = len(self.server.urls)
        require(traffic.requests == pages, f"{traffic.requests:,} requests for {pages:,} pages")
        self.is_crawled = True
        return run, traffic

    def crawl(self, concurrency: int = 16, watch: Watcher | None = None) -> tuple[Run, Traffic]:
        options = "--data", self.data, "--concurrency", concurrency, "--rate", 0
        run = sotabook("crawl", self.server.start_url, *options, watch=watch)
        traffic = self.server.take_traffic()
        require(not traffic.missing, f"the crawl asked for {traffic.missing:,} unknown pages")
        self._check()
        return run, traffic

    def build(self) -> Run:
        run = sotabook("build", "--data", self.data)
        self._check()
        return run

    def _check(self) -> None:
        check_snapshot(self.data, _expected(self.server.site, self.server.origin))


@cache
def _expected(site: Site, origin: str) -> Totals:
    return expected_totals(site.boards(), origin)
