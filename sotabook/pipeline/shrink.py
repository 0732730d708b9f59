"""The guard against publishing a sudden loss of results."""

import sqlite3
from collections import Counter

from sotabook.archive import fetches, queue
from sotabook.archive.history import Publication
from sotabook.errors import RunFailedError
from sotabook.output.snapshots import SnapshotFolder

_LIMIT = 0.2


class ShrinkError(RunFailedError):
    """Too many results vanished at once for it to be believed unasked."""


def refuse_shrink(
    db: sqlite3.Connection, vanished: Counter[str], earlier_results: int, last: Publication
) -> None:
    """`vanished` counts results by benchmark. A refusal has the next run fetch those again."""
    if vanished.total() <= _LIMIT * earlier_results:
        return
    db.rollback()
    fetches.doubt_copies(db, vanished, after=last.last_fetch)
    queue.revisit_boards(db, vanished)
    db.commit()
    worst = ", ".join(benchmark_id for benchmark_id, _ in vanished.most_common(3))
    raise ShrinkError(
        f"{vanished.total():,} of {earlier_results:,} results vanished, most from {worst}; "
        "nothing was published. If they are really gone, run `sotabook build --allow-shrink`"
    )


def refuse_lost_archive(shown: SnapshotFolder, results: int) -> None:
    """For a snapshot that the archive does not know: only its size can be compared."""
    earlier = shown.manifest.tables["results"].rows
    if earlier - results > _LIMIT * earlier:
        raise ShrinkError(
            f"{shown.path} holds {earlier:,} results, and the archive beside it, which is not the "
            f"one it was built from, gives {results:,}; nothing was published. Restore "
            "archive.sqlite, crawl the rest again, or run `sotabook build --allow-shrink`"
        )
