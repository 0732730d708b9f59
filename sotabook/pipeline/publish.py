"""From the archive to a new snapshot, if anything has changed and the change looks sane."""

import logging
import sqlite3
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sotabook import clock
from sotabook.archive import fetches, history, readings
from sotabook.archive.database import get_meta, read_archive
from sotabook.archive.history import Publication
from sotabook.errors import DataFolderError, NewerFormatError
from sotabook.output import staging
from sotabook.output.schema import TABLES
from sotabook.output.snapshots import (
    SNAPSHOT_FORMAT,
    Manifest,
    SnapshotFolder,
    TableFile,
    file_sha256,
    open_snapshot,
)
from sotabook.pipeline.plan import plan_batches
from sotabook.pipeline.shrink import refuse_lost_archive, refuse_shrink
from sotabook.version import __version__

if TYPE_CHECKING:
    from sotabook.pipeline.board_tables import Findings

_SCORES_WORTH_WORKERS = 150_000

logger = logging.getLogger(__name__)


class Published(NamedTuple):
    snapshot: str
    is_new: bool
    changes: int = 0


def recover(db: sqlite3.Connection, data: Path) -> None:
    """Refuse a folder of a later release, and finish a publication that was cut short."""
    shown, last = _try_open(data, None), history.last_publication(db)
    if shown and last and shown.name > last.snapshot:
        logger.warning(
            "%s: the archive is older than snapshot %s, as a backup would be; the tables go back "
            "to what it holds until the next crawl",
            data,
            shown.name,
        )
    staging.settle(data, last.snapshot if last else None)


def publish(
    db: sqlite3.Connection, data: Path, *, allow_shrink: bool, rebuild: bool = False
) -> Published:
    db.commit()
    last = history.last_publication(db)
    previous = _intact_snapshot(data, last.snapshot) if last else None
    moment = clock.now()
    name = staging.new_name(data, clock.to_datetime(moment), last.snapshot if last else None)
    new = Publication(name, fetches.last_id(db), get_meta(db, "parser_version"))
    reuse = bool(last and previous and last.parser_version == new.parser_version and not rebuild)
    if previous and reuse and not _has_news(db, new.last_fetch):
        return Published(previous.name, is_new=False)

    folder = staging.hidden_folder(data, name)
    folder.mkdir(parents=True)
    try:
        rows, findings = _write_tables(db, data, _Edition(new, moment, last, previous, reuse))
        if not allow_shrink and last:
            refuse_shrink(db, findings.vanished, findings.earlier_results, last)
        if not allow_shrink and not last and (shown := _try_open(data, None)):
            refuse_lost_archive(shown, rows["results"])
        files = {
            table: TableFile(f"{table}.parquet", count, file_sha256(folder / f"{table}.parquet"))
            for table, count in rows.items()
        }
        if previous and files == previous.manifest.tables:
            new = new._replace(snapshot=previous.name)
        else:
            created, sources = clock.to_datetime(moment), sorted(findings.sources)
            staging.seal(
                folder, Manifest(SNAPSHOT_FORMAT, name, created, __version__, sources, files)
            )
        history.record_publication(db, new)
        _commit_to_disk(db)
    finally:
        db.rollback()
        recover(db, data)
    return Published(new.snapshot, new.snapshot == name, findings.changes)


class _Edition(NamedTuple):
    new: Publication
    moment: int
    last: Publication | None
    previous: SnapshotFolder | None
    reuse: bool  # unchanged benchmarks are copied from `previous`


def _write_tables(
    db: sqlite3.Connection, data: Path, edition: _Edition
) -> tuple[dict[str, int], "Findings"]:
    # A night on which nothing changed never gets here, and so never loads Arrow.
    from sotabook.output.leaderboard import leaderboard_batches
    from sotabook.output.parquet import TableWriter
    from sotabook.pipeline.archive_tables import write_archive_tables
    from sotabook.pipeline.board_tables import build_batches, write_board_tables

    new, moment, last, previous, reuse = edition
    folder = staging.hidden_folder(data, new.snapshot)
    work = readings.scores_after(db, last.last_fetch if last and reuse else 0)
    with read_archive(data) as committed, ExitStack() as stack:
        writers = {
            table: stack.enter_context(TableWriter(folder / f"{table}.parquet", table))
            for table in TABLES
            if table != "leaderboard"
        }
        baseline = last.last_fetch if last and not reuse else None
        plans = plan_batches(committed, new.last_fetch, reuse=reuse, baseline_as_of=baseline)
        batches = build_batches(data, plans, parallel=work > _SCORES_WORTH_WORKERS)
        stamp = (new.snapshot, moment) if last else None
        findings = write_board_tables(
            db, batches, previous.path if previous else None, writers, stamp
        )
        write_archive_tables(db, writers)
    with TableWriter(folder / "leaderboard.parquet", "leaderboard") as writers["leaderboard"]:
        for batch in leaderboard_batches(folder):
            writers["leaderboard"].write(batch)
    return {table: writer.rows for table, writer in writers.items()}, findings


def _has_news(db: sqlite3.Connection, as_of: int) -> bool:
    return history.has_unpublished_pages(db) or any(
        plan.digests for plan in plan_batches(db, as_of, reuse=True)
    )


def _commit_to_disk(db: sqlite3.Connection) -> None:
    """After a power cut, the archive must not be older than the snapshot that readers see."""
    db.commit()
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _intact_snapshot(data: Path, name: str) -> SnapshotFolder | None:
    folder = _try_open(data, name)
    if folder and folder.is_intact():
        return folder
    logger.warning("snapshot %s is missing or damaged; building anew from the archive", name)
    return None


def _try_open(data: Path, name: str | None) -> SnapshotFolder | None:
    try:
        return open_snapshot(data, name)
    except NewerFormatError:
        raise
    except DataFolderError:
        return None
