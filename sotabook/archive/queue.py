"""Every URL that a crawl knows, whether it is still to be fetched, and the rounds of start URLs."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from sotabook.archive import fetches

# A link is an index, or a page not yet seen. A board is a benchmark's first page.
Role = Literal["link", "board", "view", "paper"]
Outcome = Literal["read", "failed", "gone", "forbidden", "unwanted"]


class Lead(Struct, gc=False):
    """A link worth following, and what the page behind it should be."""

    url: str
    role: Role
    slug: str | None = None  # for a paper, a board that cites it
    head: str | None = None  # the page that this one is a view of, or stands in for
    depth: int = 0
    page: int = 1
    page_count: int | None = None
    metric: str | None = None
    data_updated: int | None = None
    is_extra: bool = False  # a view of another metric than the primary one
    is_guess: bool = False  # no link names this address
    fallback_url: str | None = None  # asked for if this one is missing


class Task(Lead, gc=False):
    """A lead, and what has come of it so far."""

    visit: int | None = None
    pending_since: int | None = None
    outcome: Outcome | None = None
    checked_at: int = 0
    visited_at: int = 0  # when all of a board's views were last asked for
    copy_id: int | None = None  # the last copy that was what it should be
    sha256: bytes | None = None
    etag: str | None = None
    last_modified: str | None = None

    @classmethod
    def from_lead(cls, lead: Lead) -> "Task":
        return cls(*astuple(lead))

    def redirected(self, lead: Lead) -> "Task":
        """The same URL with its history, now expected to be what `lead` says."""
        return Task(*astuple(lead), *astuple(self)[len(Lead.__struct_fields__) :])


class Round(NamedTuple):
    started_at: int
    is_full: bool
    finished: bool


_SAVE = f"INSERT OR REPLACE INTO queue VALUES ({', '.join('?' * len(Task.__struct_fields__))})"


def find(db: sqlite3.Connection, url: str) -> Task | None:
    row = db.execute("SELECT * FROM queue WHERE url = ?", (url,)).fetchone()
    return Task(*row) if row else None


def save(db: sqlite3.Connection, task: Task) -> None:
    db.execute(_SAVE, astuple(task))


def attach(db: sqlite3.Connection, start_url: str, url: str) -> bool:
    """Note that a start URL leads to a URL, and say whether that is news."""
    return bool(db.execute("INSERT OR IGNORE INTO reach VALUES (?, ?)", (start_url, url)).rowcount)


def reached_from(db: sqlite3.Connection, start_url: str) -> Iterator[Task]:
    """All that a start URL has led to, but for views: `pending_views` gives those."""
    query = "SELECT queue.* FROM reach CROSS JOIN queue USING (url) WHERE start_url = ?"
    return starmap(Task, db.execute(query, (start_url,)))


def board_slugs(db: sqlite3.Connection, start_url: str) -> Iterator[str | None]:
    """The slug of each board that a start URL has led to, and that is in hand."""
    rows = db.execute(
        "SELECT slug FROM reach CROSS JOIN queue USING (url) WHERE start_url = ?"
        " AND role = 'board' AND copy_id IS NOT NULL AND outcome != 'gone'",
        (start_url,),
    )
    return (slug for (slug,) in rows)


def count_indexes(db: sqlite3.Connection, start_url: str) -> int:
    query = (
        "SELECT count(*) FROM reach CROSS JOIN queue USING (url)"
        " WHERE start_url = ? AND role = 'link' AND outcome IS NOT NULL"
    )
    return int(db.execute(query, (start_url,)).fetchone()[0])


def pending_views(db: sqlite3.Connection, head: str) -> list[Task]:
    query = "SELECT * FROM queue WHERE head = ? AND role = 'view' AND pending_since IS NOT NULL"
    return list(starmap(Task, db.execute(query, (head,))))


def drop(db: sqlite3.Connection, task: Task) -> None:
    """Stop waiting for a page. If it is linked again, it is asked for again."""
    db.execute("UPDATE queue SET pending_since = NULL WHERE url = ?", (task.url,))


def forget_dropped_failures(db: sqlite3.Connection, *, is_round_over: bool) -> None:
    """Until the round is over, an index still to be read may link a dropped page again."""
    query = "SELECT url, role FROM queue WHERE outcome = 'failed' AND pending_since IS NULL"
    for url, role in db.execute(query).fetchall():
        if is_round_over or role == "view":
            fetches.forget_failure(db, url)


def revisit_boards(db: sqlite3.Connection, benchmark_ids: Iterable[str]) -> None:
    """Have the next run ask for every page of these boards, also of those that seem gone."""
    db.executemany(
        "UPDATE queue SET visited_at = 0, pending_since = checked_at WHERE role = 'board'"
        " AND url IN (SELECT url FROM sheets JOIN copies ON id = copy_id WHERE benchmark_id = ?)",
        zip(benchmark_ids),
    )


def last_round(db: sqlite3.Connection, start_url: str) -> Round | None:
    query = "SELECT started_at, is_full, finished FROM rounds WHERE start_url = ?"
    row = db.execute(query, (start_url,)).fetchone()
    return Round(*row) if row else None


def save_round(db: sqlite3.Connection, start_url: str, current: Round) -> None:
    db.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?, ?, ?)", (start_url, *current))
