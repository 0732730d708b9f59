"""`prune` and `forget`."""

import datetime as dt
import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sotabook import clock
from sotabook.archive import fetches, history, readings, removal
from sotabook.archive.database import open_archive
from sotabook.output import staging
from sotabook.output.snapshots import snapshot_names
from sotabook.pipeline.plan import selections
from sotabook.pipeline.publish import publish, recover
from sotabook.pipeline.reparse import bring_up_to_date, stored_options

logger = logging.getLogger(__name__)


class Pruned(NamedTuple):
    snapshots: int
    copies: int


def prune(data: Path, keep: int, archive_before: dt.datetime | None) -> Pruned:
    """Keep the newest snapshots, and every body that the tables are or may be built from."""
    with open_archive(data, "prune", create=False) as db:
        recover(db, data)
        last = history.last_publication(db)
        old = [name for name in snapshot_names(data)[:-keep] if not last or name != last.snapshot]
        for name in old:
            staging.remove(data, name)
        if not (last and archive_before):
            return Pruned(len(old), 0)
        bring_up_to_date(db, data, stored_options(db))
        before = clock.to_millis(archive_before)
        doomed = removal.superseded_copies(db, before, last.last_fetch)
        for as_of in {last.last_fetch, fetches.last_id(db)}:
            for selection in selections(db, as_of):
                # Which of two boards keeps a shared ID depends on which was seen first.
                is_disputed = bool(selection.notes)
                needed = readings.copies_of(db, selection.benchmark_id) if is_disputed else None
                doomed -= needed or selection.copy_ids()
        removal.delete_copies(db, doomed)
        removal.trim_fetch_log(db, before)
        db.commit()
        _give_space_back(db)
        return Pruned(len(old), len(doomed))


def forget(data: Path, name: str, find_benchmark: Callable[[str], str]) -> list[str]:
    """Take out a source, or else the board that `find_benchmark` names, and publish."""
    with open_archive(data, "forget", create=False) as db:
        recover(db, data)
        bring_up_to_date(db, data, stored_options(db))
        source = name.lower().removeprefix("www.")
        boards, urls = removal.benchmarks_of(db, source), removal.urls_of(db, source)
        if not boards and not urls:
            boards = [name if readings.copies_of(db, name) else find_benchmark(name)]
            urls = removal.papers_cited_only_by(db, boards[0])
        for benchmark_id in boards:
            urls += removal.forget_benchmark(db, benchmark_id)
        removal.forget_changes(db, set(boards))
        removal.forget_urls(db, urls)
        publish(db, data, allow_shrink=False)
        return boards


def _give_space_back(db: sqlite3.Connection) -> None:
    try:
        db.execute("VACUUM")
    except sqlite3.OperationalError as error:
        logger.warning("the archive's file was not shrunk (%s); it reuses the freed space", error)
