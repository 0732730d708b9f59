"""From what a person types to one benchmark."""

from urllib.parse import unquote, urlsplit

from sotabook.analysis.database import select
from sotabook.analysis.wording import listing
from sotabook.errors import UsageError
from sotabook.output.snapshots import SnapshotFolder
from sotabook.urls import is_web_url, source_of

_LISTED = 5
_SIMILAR_ENOUGH = 0.8

# Of all the benchmarks that a name fits, only those that it fits most exactly count.
_BY_NAME = """
    SELECT benchmark_id, count(*) OVER () FROM (
        SELECT benchmark_id, CASE
            WHEN slug = $name THEN 1
            WHEN lower($name) IN (lower(benchmark_id), lower(slug), lower(title)) THEN 2
            ELSE 3 END AS fit
        FROM {benchmarks}
        WHERE contains(lower(title), lower($name)) OR slug IN ($name, lower($name))
        QUALIFY fit = min(fit) OVER ()
    ) ORDER BY length(benchmark_id), benchmark_id LIMIT $listed
"""
_BY_WORDS = """
    SELECT benchmark_id, count(*) OVER () FROM (
        SELECT benchmark_id, lower(title || ' ' || benchmark_id) AS text FROM {benchmarks}
    ) WHERE list_bool_and([contains(text, lower(word)) FOR word IN $words])
    ORDER BY length(benchmark_id), benchmark_id LIMIT $listed
"""
_MOST_SIMILAR = """
    SELECT benchmark_id FROM (
        SELECT benchmark_id, greatest(
            jaro_similarity(lower(benchmark_id), $name),
            jaro_similarity(lower(slug), $name),
            list_avg([
                list_max([jaro_winkler_similarity(part, word) FOR part IN parts])
                FOR word IN $words
            ])
        ) AS similarity
        FROM (SELECT *, regexp_extract_all(lower(title), '[\\pL\\pN]+') AS parts FROM {benchmarks})
    ) WHERE similarity >= $enough ORDER BY similarity DESC, benchmark_id LIMIT 3
"""


def find_benchmark(folder: SnapshotFolder, name: str) -> str:
    """The ID of the one benchmark that an ID, slug, URL or part of a title names."""
    name = name.strip()
    if not name:
        raise UsageError("name a benchmark by its ID, slug, URL or part of its title")
    if "/" in name:
        if select(folder, "SELECT 1 FROM {benchmarks} WHERE benchmark_id = $name", name=name):
            return name
        if found := _by_url(folder, name):
            return _only(name, found, len(found))
    rows = select(folder, _BY_NAME, name=name, listed=_LISTED) or select(
        folder, _BY_WORDS, words=name.split(), listed=_LISTED
    )
    if not rows:
        raise UsageError(f"no benchmark matches `{name}`; {_suggestion(folder, name)}")
    return _only(name, [row[0] for row in rows], rows[0][1])


def _only(name: str, found: list[str], total: int) -> str:
    if total > 1:
        raise UsageError(
            f"`{name}` matches {total:,} benchmarks: {listing(found, total=total)}; "
            "give an ID, or more of the title"
        )
    return found[0]


def _suggestion(folder: SnapshotFolder, name: str) -> str:
    text = (_last_segment(name) if is_web_url(name) else name).lower()[:200]
    words = "".join(char if char.isalnum() else " " for char in text).split() or [text]
    rows = select(folder, _MOST_SIMILAR, name=text, words=words[:8], enough=_SIMILAR_ENOUGH)
    if not rows:
        return "`sotabook search TEXT` also looks at datasets, methods and papers"
    return f"did you mean {listing([row[0] for row in rows], 'or')}?"


def _by_url(folder: SnapshotFolder, name: str) -> list[str]:
    url = name if is_web_url(name) else f"https://{name}"
    wanted = _address(url)
    if not wanted:
        return []
    candidates = select(
        folder,
        "SELECT benchmark_id, url FROM {benchmarks} WHERE url IS NOT NULL "
        "AND (contains(url, $segment) OR contains(url, '%')) ORDER BY benchmark_id",
        segment=_last_segment(url),
    )
    addresses = {benchmark_id: _address(known) for benchmark_id, known in candidates}
    # A query or fragment tells boards of one page apart where it can, and is ignored otherwise.
    for depth in (4, 3, 2):
        if found := [key for key, known in addresses.items() if known[:depth] == wanted[:depth]]:
            return found
    return []


def _address(url: str) -> tuple[str, ...]:
    """Host, path, query and fragment, without what differs between spellings of one page."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ()
    path = unquote(parts.path).rstrip("/").removesuffix(".md")
    return source_of(url), path, unquote(parts.query), unquote(parts.fragment)


def _last_segment(url: str) -> str:
    address = _address(url)
    return address[1].rpartition("/")[2] if address else url
