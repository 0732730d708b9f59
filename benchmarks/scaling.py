"""Ten times the benchmarks should take little more than ten times as long."""

from collections.abc import Iterator

from benchmarks.content import Site
from benchmarks.figures import Figure
from benchmarks.server import serving
from benchmarks.workbench import Mirror, Workbench


def scaling(bench: Workbench) -> Iterator[Figure]:
    wide = bench.wide
    with serving(Site(bench.scaled(1800))) as server:
        narrow = Mirror(server, bench.work / "narrow")
        crawls = bench.medians(
            lambda: wide.crawl_afresh()[0].seconds, lambda: narrow.crawl_afresh()[0].seconds
        )
    yield _figure("crawl", wide, narrow, *crawls)
    builds = bench.medians(lambda: wide.build().seconds, lambda: narrow.build().seconds)
    yield _figure("build", wide, narrow, *builds)


def _figure(command: str, wide: Mirror, narrow: Mirror, long: float, short: float) -> Figure:
    return Figure(
        f"`{command}` of {wide.server.site.size:,} benchmarks, against {narrow.server.site.size:,}",
        "at most 12 times the time",
        f"{long:.1f} s for {len(wide.server.urls):,} pages",
        f"{short:.1f} s for {len(narrow.server.urls):,} pages",
        long / short,
        long / short <= 12,
    )
