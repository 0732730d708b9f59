"""Reading one benchmark without touching the others."""

from sotabook.analysis.board import Board
from sotabook.analysis.database import AnyRow, select, select_rows
from sotabook.analysis.keys import KeyNames
from sotabook.analysis.lookup import find_benchmark
from sotabook.output.board_issues import Issues
from sotabook.output.joined import join_board
from sotabook.output.snapshots import SnapshotFolder
from sotabook.output.tables import (
    BenchmarkRow,
    ConfigRow,
    IssueRow,
    MetricRow,
    PaperRow,
    ResultRow,
    ScoreRow,
)

# `papers` is in another order than the boards, so that all of it would have to be read.
_PAPERS = """
    SELECT DISTINCT paper_id, paper_url, paper_title, arxiv_id, doi FROM {leaderboard}
    WHERE benchmark_id = $id AND paper_id IS NOT NULL
"""
_PAGE_ISSUES = "{issues} WHERE benchmark_id IS NULL AND list_contains($urls::VARCHAR[], url)"


def read_board(folder: SnapshotFolder, name: str, names: KeyNames) -> Board:
    benchmark_id = find_benchmark(folder, name)

    def rows(table: str, row_type: type[AnyRow]) -> list[AnyRow]:
        source = f"{{{table}}} WHERE benchmark_id = $id"
        return select_rows(folder, row_type, source, id=benchmark_id)

    joined = join_board(
        rows("benchmarks", BenchmarkRow)[0],
        rows("metrics", MetricRow),
        rows("results", ResultRow),
        rows("scores", ScoreRow),
        rows("configs", ConfigRow),
        {row[0]: PaperRow(*row) for row in select(folder, _PAPERS, id=benchmark_id)},
    )
    of_pages = select_rows(folder, IssueRow, _PAGE_ISSUES, urls=joined.page_urls())
    return Board(joined, Issues([*rows("issues", IssueRow), *of_pages]), names)
