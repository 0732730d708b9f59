"""Our own queries on a snapshot's files. DuckDB reads only the columns and row groups needed."""

import glob
import os
from functools import cache
from typing import Any

import duckdb

from sotabook.errors import DataFolderError, UsageError
from sotabook.output.snapshots import SnapshotFolder

OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


def select(folder: SnapshotFolder, query: str, **parameters: object) -> list[tuple[Any, ...]]:
    """Run `query`, in which `{scores}` stands for a table and `$name` for a parameter."""
    for value in parameters.values():
        if isinstance(value, str):
            require_unicode(value)
    try:
        with _database(os.getpid()).cursor() as cursor:
            return cursor.execute(query.format_map(_Tables(folder)), parameters).fetchall()
    except duckdb.Error as error:
        raise unreadable(folder, error) from error


def unreadable(folder: SnapshotFolder, error: Exception) -> DataFolderError:
    if not folder.path.is_dir():
        return DataFolderError(
            f"snapshot {folder.name} was pruned or moved after it was opened ({folder.path} is "
            "gone); load the data folder again to get its latest snapshot"
        )
    reason = str(error).partition("\n")[0]
    return DataFolderError(
        f"{folder.path} cannot be read ({reason}); `sotabook build` makes a new snapshot"
    )


def require_unicode(text: str) -> None:
    """Arguments in another encoding than the locale's arrive with lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"{text!r} is not text in UTF-8") from error


@cache
def _database(_process_id: int) -> duckdb.DuckDBPyConnection:
    """One for each process, since a connection does not survive a fork."""
    return duckdb.connect(config=OFFLINE)


class _Tables:
    def __init__(self, folder: SnapshotFolder) -> None:
        self._folder = folder

    def __getitem__(self, table: str) -> str:
        path = str(self._folder.file(table))
        require_unicode(path)
        # DuckDB reads a path as a glob, and a folder named `a=b` as a column.
        quoted = glob.escape(path).replace("'", "''")
        return f"read_parquet('{quoted}', hive_partitioning = false)"
