"""`--help` and `parse` should start without the heavy libraries."""

import json
from collections.abc import Iterator

from benchmarks.content import Site
from benchmarks.errors import require
from benchmarks.figures import Figure
from benchmarks.pages import OFFLINE_ORIGIN, board_pages, ranked
from benchmarks.processes import python, sotabook
from benchmarks.workbench import Workbench

_HEAVY = {"pandas", "pyarrow", "duckdb"}


def imports(bench: Workbench) -> Iterator[Figure]:
    require("crawl" in sotabook("--help").out, "`--help` does not name `crawl`")
    yield _figure(bench, "`--help`", "--help")

    board = next(board for board in Site(1000).boards() if 10 <= len(board.results) <= 50)
    page, metric = bench.work / "page.md", board.metrics[0]
    page.write_bytes(next(board_pages(board, OFFLINE_ORIGIN))[1])
    scores = json.loads(sotabook("parse", page).out)["scores"]
    require(
        sorted((score["result_id"], score["value"]) for score in scores)
        == sorted((result.id, result.values[metric.name]) for result in ranked(board, metric)),
        f"{page} parses to other scores than were generated",
    )
    yield _figure(bench, "`parse` of a SOTA2 page", "parse", page)


def _figure(bench: Workbench, work: str, *arguments: object) -> Figure:
    log = python("-X", "importtime", "-m", "sotabook", *arguments).err
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    require("sotabook" in packages, "`python -X importtime` did not list the imports")
    heavy = ", ".join(sorted(packages & _HEAVY))
    (seconds,) = bench.medians(lambda: sotabook(*arguments).seconds)
    return Figure(
        work,
        "imports neither pandas, pyarrow nor DuckDB",
        f"imports {heavy or 'none of them'}; {seconds:.2f} s",
        "",
        None,
        not heavy,
    )
