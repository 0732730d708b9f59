"""The tables joined back into boards, one at a time, for the formats that nest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from sotabook.errors import DataFolderError
from sotabook.output.exports.reading import SnapshotReader, python_columns
from sotabook.output.tables import (
    BenchmarkRow,
    ConfigRow,
    MetricRow,
    PaperRow,
    ResultRow,
    Row,
    ScoreRow,
)

AnyRow = TypeVar("AnyRow", bound=Row)
BoardRow = TypeVar("BoardRow", MetricRow, ResultRow, ScoreRow, ConfigRow)
ResultPart = TypeVar("ResultPart", ScoreRow, ConfigRow)


@dataclass(frozen=True)
class Entry:
    """A result with all that belongs to it."""

    result: ResultRow
    scores: list[ScoreRow]
    configs: list[ConfigRow]
    paper: PaperRow | None


@dataclass(frozen=True)
class JoinedBoard:
    benchmark: BenchmarkRow
    metrics: dict[str, MetricRow]  # the primary metric first, then in the page's order
    entries: list[Entry]  # best first, by the primary metric


def joined_boards(reader: SnapshotReader) -> Iterator[JoinedBoard]:
    """Walk the tables side by side, which works because all are sorted by benchmark."""
    papers = {paper.paper_id: paper for paper in _records(reader, "papers", PaperRow)}
    metrics = _ByBoard(_records(reader, "metrics", MetricRow))
    results = _ByBoard(_records(reader, "results", ResultRow))
    scores = _ByBoard(_records(reader, "scores", ScoreRow))
    configs = _ByBoard(_records(reader, "configs", ConfigRow))
    for benchmark in _records(reader, "benchmarks", BenchmarkRow):
        board, primary = benchmark.benchmark_id, benchmark.primary_metric
        listed = sorted(metrics.take(board), key=lambda row: (row.metric != primary, row.position))
        scores_of, configs_of = _by_result(scores.take(board)), _by_result(configs.take(board))
        entries = [
            Entry(
                result,
                scores_of[result.result_id],
                configs_of[result.result_id],
                papers.get(result.paper_id or ""),
            )
            for result in results.take(board)
        ]
        entries.sort(key=lambda entry: _standing(entry, primary))
        yield JoinedBoard(benchmark, {metric.metric: metric for metric in listed}, entries)
    if not all(table.is_used_up for table in (metrics, results, scores, configs)):
        raise DataFolderError(
            f"the tables in {reader.folder.path} are not in the order of `benchmarks`; "
            "`sotabook build` makes a new snapshot"
        )


class _ByBoard(Generic[BoardRow]):
    def __init__(self, rows: Iterator[BoardRow]) -> None:
        groups = groupby(rows, lambda row: row.benchmark_id)
        self._boards: Iterator[list[BoardRow]] = (list(group) for _, group in groups)
        self._next: list[BoardRow] = next(self._boards, [])

    @property
    def is_used_up(self) -> bool:
        return not self._next

    def take(self, benchmark_id: str) -> list[BoardRow]:
        if self.is_used_up or self._next[0].benchmark_id != benchmark_id:
            return []
        taken, self._next = self._next, next(self._boards, [])
        return taken


def _records(reader: SnapshotReader, table: str, row_type: type[AnyRow]) -> Iterator[AnyRow]:
    for batch in reader.batches(table):
        yield from map(row_type, *python_columns(batch))


def _by_result(rows: list[ResultPart]) -> defaultdict[str, list[ResultPart]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.result_id].append(row)
    return grouped


def _standing(entry: Entry, metric: str | None) -> tuple[bool, int, int]:
    """Ranked results come first; the others stay in the page's order."""
    score = next((score for score in entry.scores if score.metric == metric), None)
    rank = score.metric_rank if score else None
    return rank is None, rank or 0, next((score.line or 0 for score in entry.scores), 0)
