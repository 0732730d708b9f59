"""The only code that deletes from the archive. It runs when the user asks."""

import sqlite3
from collections.abc import Collection, Iterable

from sotabook.archive.fetches import note_unpublished
from sotabook.urls import source_of


def benchmarks_of(db: sqlite3.Connection, source: str) -> list[str]:
    query = "SELECT DISTINCT benchmark_id FROM sheets WHERE benchmark_id >= ? AND benchmark_id < ?"
    return _column(db, query, f"{source}/", f"{source}0")  # `0` is the character after `/`


def urls_of(db: sqlite3.Connection, source: str) -> list[str]:
    urls = _column(
        db, "SELECT url FROM pages UNION SELECT url FROM copies UNION SELECT url FROM queue"
    )
    return [url for url in urls if source_of(url) == source]


def forget_benchmark(db: sqlite3.Connection, benchmark_id: str) -> list[str]:
    """Take a board out with its changes. Gives the URLs that were there for this board alone."""
    copies = db.execute(
        "SELECT id, url FROM sheets JOIN copies ON id = copy_id WHERE benchmark_id = ?",
        (benchmark_id,),
    ).fetchall()
    db.executemany(
        "INSERT OR IGNORE INTO forgotten VALUES (?, ?)",
        ((copy_id, benchmark_id) for copy_id, _ in copies),
    )
    for table in ("sheets", "published", "cited", "doubts"):
        db.execute(f"DELETE FROM {table} WHERE benchmark_id = ?", (benchmark_id,))
    db.executemany(  # so that a page which stays is read anew, and not taken for unchanged
        "UPDATE queue SET sha256 = NULL, etag = NULL, last_modified = NULL WHERE url = ?",
        ((url,) for _, url in copies),
    )
    note_unpublished(db)
    holds_others = "SELECT 1 FROM copies JOIN sheets ON copy_id = id WHERE url = ?"
    return [url for url in {url for _, url in copies} if not _column(db, holds_others, url)]


def forget_changes(db: sqlite3.Connection, benchmark_ids: Collection[str]) -> None:
    db.create_function("is_forgotten", 1, benchmark_ids.__contains__)
    db.execute("DELETE FROM changes WHERE is_forgotten(benchmark_id)")


def papers_cited_only_by(db: sqlite3.Connection, benchmark_id: str) -> list[str]:
    return _column(
        db,
        "SELECT url FROM cited WHERE benchmark_id = ?1 AND url IS NOT NULL"
        " AND paper_id NOT IN (SELECT paper_id FROM cited WHERE benchmark_id != ?1)",
        benchmark_id,
    )


def forget_urls(db: sqlite3.Connection, urls: Iterable[str]) -> None:
    """Delete every trace of these pages, and of the views that hang on them."""
    db.execute("CREATE TEMP TABLE doomed (url TEXT PRIMARY KEY)")
    db.executemany("INSERT OR IGNORE INTO doomed VALUES (?)", zip(urls))
    db.execute("INSERT OR IGNORE INTO doomed SELECT url FROM queue WHERE head IN doomed")
    delete_copies(db, [row[0] for row in db.execute("SELECT id FROM copies WHERE url IN doomed")])
    for table in ("pages", "queue", "reach", "fetches"):
        db.execute(f"DELETE FROM {table} WHERE url IN doomed")
    db.execute("DELETE FROM rounds WHERE start_url IN doomed")
    db.execute("DROP TABLE doomed")
    note_unpublished(db)


def superseded_copies(db: sqlite3.Connection, before: int, published_through: int) -> set[int]:
    """Published copies, last seen before a time, of pages that have since given another."""
    rows = db.execute(
        """
        SELECT id FROM copies
        WHERE id <= :published
            AND coalesce((SELECT at FROM fetches WHERE id = last_fetch), 0) < :before
            AND id NOT IN (SELECT copy_id FROM pages WHERE copy_id IS NOT NULL)
            AND id NOT IN (SELECT copy_id FROM queue WHERE copy_id IS NOT NULL)
        """,
        {"before": before, "published": published_through},
    )
    return {copy_id for (copy_id,) in rows}


def delete_copies(db: sqlite3.Connection, copy_ids: Collection[int]) -> None:
    for table in ("sheets", "readings", "doubts", "forgotten"):
        db.executemany(f"DELETE FROM {table} WHERE copy_id = ?", zip(copy_ids))
    db.executemany("DELETE FROM copies WHERE id = ?", zip(copy_ids))
    db.execute("DELETE FROM bodies WHERE sha256 NOT IN (SELECT sha256 FROM copies)")


def trim_fetch_log(db: sqlite3.Connection, before: int) -> None:
    db.execute(
        "DELETE FROM fetches WHERE at < ? AND id NOT IN"
        " (SELECT id FROM copies UNION SELECT last_fetch FROM copies)",
        (before,),
    )


def _column(db: sqlite3.Connection, query: str, *parameters: str) -> list[str]:
    return [value for (value,) in db.execute(query, parameters)]
