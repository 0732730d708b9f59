"""All the chosen boards of a snapshot, one at a time."""

from collections.abc import Iterator
from itertools import groupby
from typing import Generic, TypeVar

from sotabook.errors import DataFolderError
from sotabook.output.joined import JoinedBoard, join_board
from sotabook.output.reader import SnapshotReader
from sotabook.output.tables import BenchmarkRow, ConfigRow, MetricRow, ResultRow, ScoreRow

BoardRow = TypeVar("BoardRow", MetricRow, ResultRow, ScoreRow, ConfigRow)


def joined_boards(reader: SnapshotReader) -> Iterator[JoinedBoard]:
    """Walk the tables side by side, which works because all are sorted by benchmark."""
    metrics = _ByBoard(reader.rows("metrics", MetricRow))
    results = _ByBoard(reader.rows("results", ResultRow))
    scores = _ByBoard(reader.rows("scores", ScoreRow))
    configs = _ByBoard(reader.rows("configs", ConfigRow))
    for benchmark in reader.rows("benchmarks", BenchmarkRow):
        board = benchmark.benchmark_id
        yield join_board(
            benchmark,
            metrics.take(board),
            results.take(board),
            scores.take(board),
            configs.take(board),
            reader.papers,
        )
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
