"""Whether a snapshot holds exactly what was generated: a count and a checksum for each table."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pyarrow.parquet as pq

from benchmarks.content import Board
from benchmarks.errors import require

Row = tuple[Any, ...]
Totals = dict[str, tuple[int, int]]  # by table: rows, and a checksum that ignores their order

_COLUMNS = {
    "benchmarks": "benchmark_id title task dataset primary_metric results_parsed complete",
    "metrics": "benchmark_id metric higher_is_better loaded",
    "results": "benchmark_id result_id method result_date paper_id origin_paper_id code_url "
    "config_json",
    "scores": "benchmark_id result_id metric value",
    "papers": "paper_id title arxiv_id",
    "leaderboard": "benchmark_id result_id metric value",
}


def expected_totals(boards: Iterable[Board], origin: str) -> Totals:
    totals = dict.fromkeys(_COLUMNS, (0, 0))
    for board in boards:
        for table, rows in _rows_of(board, f"{urlsplit(origin).hostname}/{board.slug}").items():
            count, checksum = totals[table]
            totals[table] = count + len(rows), checksum + _checksum(rows)
    return totals | {"leaderboard": totals["scores"]}


def check_snapshot(data: Path, expected: Totals) -> None:
    for table, columns in _COLUMNS.items():
        path = data / "latest" / f"{table}.parquet"
        count, checksum = expected[table]
        found = pq.read_metadata(path).num_rows
        require(found == count, f"{path} has {found:,} rows, and {count:,} were generated")
        require(
            _checksum(read_rows(path, columns.split())) == checksum,
            f"{path} has other values than were generated, in one of: {columns}",
        )


def read_rows(path: Path, columns: list[str]) -> Iterator[Row]:
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(columns=columns):
            yield from zip(*(batch[column].to_pylist() for column in columns), strict=True)


def _rows_of(board: Board, key: str) -> dict[str, list[Row]]:
    results, primary = board.results, board.metrics[0].name
    return {
        "benchmarks": [(key, board.title, board.task, board.dataset, primary, len(results), True)],
        "metrics": [(key, metric.name, metric.higher_is_better, True) for metric in board.metrics],
        "results": [
            (key, r.id, r.method, r.date, r.paper_id, r.origin_paper_id, r.code_url, r.config)
            for r in results
        ],
        "scores": [
            (key, result.id, *score) for result in results for score in result.values.items()
        ],
        "papers": [(paper.id, paper.title, paper.arxiv_id) for paper in board.papers],
    }


def _checksum(rows: Iterable[Row]) -> int:
    return sum(zlib.crc32("\t".join(map(str, row)).encode()) for row in rows)
