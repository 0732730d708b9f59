"""Writing a table, and reading it back, a batch at a time."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from sotabook.output.arrow import arrow_schema

# Statistics let a reader skip row groups. Only these columns are sorted or filtered by range.
_WITH_STATISTICS = {"benchmark_id", "source", "paper_id", "snapshot", "value", "result_date"}


class TableWriter:
    """One Parquet file. Each batch becomes one row group, so equal batches give equal bytes."""

    def __init__(self, path: Path, table: str) -> None:
        schema = arrow_schema(table)
        self.rows = 0
        self._file = path.open("wb")
        self._writer = pq.ParquetWriter(
            self._file,
            schema,
            compression="zstd",
            write_statistics=[name for name in schema.names if name in _WITH_STATISTICS],
        )

    def write(self, batch: pa.Table) -> None:
        if batch.num_rows:
            self._writer.write_table(batch.combine_chunks(), row_group_size=batch.num_rows)
            self.rows += batch.num_rows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            self._writer.close()


class BenchmarkCursor:
    """Walks a table that is sorted by benchmark, holding one row group at a time."""

    def __init__(self, path: Path, table: str) -> None:
        self._groups = row_groups(path)
        self._held = pa.Table.from_batches([], arrow_schema(table))

    def take_through(self, benchmark_id: str) -> pa.Table:
        """The rows not yet taken, up to and including this benchmark's."""
        taken = []
        while (count := self._count_through(benchmark_id)) == self._held.num_rows:
            following = next(self._groups, None)
            if following is None:
                break
            taken.append(self._held)
            self._held = following
        taken.append(self._held.slice(0, count))
        self._held = self._held.slice(count)
        return pa.concat_tables(taken)

    def _count_through(self, benchmark_id: str) -> int:
        ids = self._held["benchmark_id"]

        def is_past(row: int) -> bool:
            found = ids[row].as_py()
            return found is None or found > benchmark_id  # issues of no benchmark come last

        return bisect_left(range(len(ids)), True, key=is_past)


def row_groups(path: Path) -> Iterator[pa.Table]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, use_threads=False)
