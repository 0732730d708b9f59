"""The tables that come straight from the archive: papers, pages, changes, and pages' issues."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sotabook.archive import history, readings
from sotabook.output.arrow import from_tuples
from sotabook.output.parquet import TableWriter

_ROWS_A_BATCH = 100_000


def write_archive_tables(db: sqlite3.Connection, writers: dict[str, TableWriter]) -> None:
    pages = ((*row[:-1], row[-1].split() if row[-1] else ()) for row in history.pages(db))
    sources: dict[str, Iterable[Sequence[object]]] = {
        "papers": history.papers(db),
        "pages": pages,
        "issues": _page_issues(db),
        "changes": history.changes(db),
    }
    for name, source in sources.items():
        rows = iter(source)
        while batch := list(islice(rows, _ROWS_A_BATCH)):
            writers[name].write(from_tuples(name, batch))


def _page_issues(db: sqlite3.Connection) -> Iterator[Sequence[object]]:
    for url, status, error, packed in history.troubled_pages(db):
        if error:
            yield "page-failed", "error", error, url, None, None, None
        elif status in (404, 410):
            yield "page-gone", "info", f"the site answers {status}", url, None, None, None
        else:
            for issue in readings.unpack_issues(packed):
                yield issue.code, issue.severity, issue.message, url, issue.line, None, None
