"""A batch: the rows of some benchmarks in each board table, sorted by benchmark."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from sotabook.output.arrow import to_array, to_arrow
from sotabook.output.parquet import BenchmarkCursor
from sotabook.output.tables import BoardRows, Row

BOARD_TABLES = ("benchmarks", "metrics", "results", "scores", "configs", "issues")

Batch = dict[str, pa.Table]


class BatchReader:
    """Reads a snapshot's tables side by side."""

    def __init__(self, folder: Path, tables: Sequence[str] = BOARD_TABLES) -> None:
        self._cursors = {name: BenchmarkCursor(folder / f"{name}.parquet", name) for name in tables}

    def take_through(self, benchmark_id: str) -> Batch:
        return {name: cursor.take_through(benchmark_id) for name, cursor in self._cursors.items()}


def to_batch(boards: Iterable[BoardRows]) -> Batch:
    rows: dict[str, list[Row]] = {name: [] for name in BOARD_TABLES}
    for board in boards:
        for name, collected in rows.items():
            collected += getattr(board, name)
    return {name: to_arrow(name, collected) for name, collected in rows.items()}


def only(batch: Batch, benchmark_ids: Collection[str]) -> Batch:
    wanted = to_array(list(benchmark_ids), "string")
    return {
        name: table.filter(pc.is_in(table["benchmark_id"], wanted)) for name, table in batch.items()
    }


def interleave(first: Batch, second: Batch) -> Batch:
    """Join batches of different benchmarks. Each benchmark's rows keep their order."""
    return {name: _interleave(table, second[name]) for name, table in first.items()}


def _interleave(first: pa.Table, second: pa.Table) -> pa.Table:
    if not (first.num_rows and second.num_rows):
        return first if first.num_rows else second
    both = pa.concat_tables([first, second])
    return both.take(pc.sort_indices(both["benchmark_id"].combine_chunks()))
