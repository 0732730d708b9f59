"""Benchmarks, methods and papers by the words in their names."""

import re
from typing import Any

from sotabook.analysis.answer import Answer
from sotabook.analysis.database import select
from sotabook.analysis.keys import KeyNames, Setting, Where, conditions
from sotabook.errors import UsageError
from sotabook.output.schema import ColumnType
from sotabook.output.snapshots import SnapshotFolder

_COLUMNS: dict[str, ColumnType] = {
    "kind": "string",
    "name": "string",
    "benchmark_id": "string",
    "results": "int",
    "paper_id": "string",
    "url": "string",
}
_PLACE = "the snapshot"

# A paper is also found by a whole ID, by itself or inside a link.
_IDENTIFIER = re.compile(r"[0-9a-f]{24}|[0-9]{4}\.[0-9]{4,5}|[a-z-]{2,12}/[0-9]{7}|10\.[0-9]+/\S+")
_HAS_IDENTIFIER = "list_has_any([paper_id, arxiv_id, doi], $identifiers) OR url = $text"


def search(
    folder: SnapshotFolder,
    text: str,
    names: KeyNames,
    where: Where | None = None,
    from_origin_paper: bool = False,
    limit: int | None = None,
) -> Answer:
    """Rows that hold every word of `text`: benchmarks, then methods on each board, then papers."""
    text = text.strip()
    if not text:
        raise UsageError("give some text to search for")
    if limit is not None and limit < 1:
        raise UsageError(f"the limit must be at least 1, not {limit}")
    words = {f"word{at}": word for at, word in enumerate(text.split())}
    tests, parameters = _result_tests(folder, names, where or {})
    if from_origin_paper:
        tests.append("from_origin_paper")
    parameters |= words | {"text": text, "limit": limit and limit + 1}

    queries = {kind: (query, parameters) for kind, query in _queries(list(words), tests).items()}
    if identifiers := _IDENTIFIER.findall(text.lower()):
        query = f"{queries['paper'][0]} OR {_HAS_IDENTIFIER}"
        queries["paper"] = query, parameters | {"identifiers": identifiers}

    rows: list[dict[str, Any]] = []
    notes = []
    for kind, (query, values) in queries.items():
        ordered = (
            f"SELECT * FROM ({query}) AS found(name, benchmark_id, results, paper_id, url) "
            "ORDER BY lower(name) = lower($text) DESC NULLS LAST, results DESC, "
            "length(name), name, benchmark_id, paper_id LIMIT $limit"
        )
        found = select(folder, ordered, **values)
        rows += [dict(zip(_COLUMNS, (kind, *row), strict=True)) for row in found[:limit]]
        if limit and len(found) > limit:
            notes.append(f"more than {limit:,} {kind}s match; add a word, or use --limit 0 for all")
    return Answer(_COLUMNS, rows, notes if rows else [f"nothing matches `{text}`"])


def _queries(words: list[str], tests: list[str]) -> dict[str, str]:
    """With `tests`, only results that pass count, and what has none of those is left out."""
    results = f"(SELECT * FROM {{results}} AS result WHERE {' AND '.join(tests) or 'true'})"

    def has_words(*texts: str) -> str:
        return " AND ".join(
            f"({' OR '.join(f'contains({text}, lower(${word}))' for text in texts)})"
            for word in words
        )

    def counted_by(key: str) -> str:
        counts = f"SELECT {key}, count(*) AS n FROM {results} GROUP BY {key}"
        return f"JOIN ({counts}) USING ({key})" if tests else ""

    return {
        "benchmark": f"""
            SELECT title, benchmark_id, {"n" if tests else "results_parsed"}, NULL, url
            FROM {{benchmarks}} {counted_by("benchmark_id")}
            WHERE {has_words("lower(title)", "benchmark_id", "lower(task)", "lower(dataset)")}""",
        "method": f"""
            SELECT method, benchmark_id, count(*), NULL, NULL FROM {results}
            WHERE {has_words("lower(method)")} GROUP BY method, benchmark_id""",
        "paper": f"""
            SELECT title, NULL, {"n" if tests else "NULL::BIGINT"}, paper_id, url
            FROM {{papers}} {counted_by("paper_id")}
            WHERE {has_words("lower(title)")}""",
    }


def _result_tests(
    folder: SnapshotFolder, names: KeyNames, where: Where
) -> tuple[list[str], dict[str, object]]:
    """`where` as SQL on `result`. Python decides which spellings fit, as it does for one board."""
    tests: list[str] = []
    parameters: dict[str, object] = {}
    if not where:
        return tests, parameters
    keys = [key for (key,) in select(folder, "SELECT DISTINCT key FROM {configs} ORDER BY key")]
    wanted = {names.find(key, keys, _PLACE) for key in where}
    keys = [key for key in keys if names.identity(key) in wanted]
    known = select(
        folder,
        "SELECT DISTINCT key, coalesce(value_text, ''), value_number, unit FROM {configs} "
        "WHERE key IN (SELECT unnest($keys)) ORDER BY ALL",
        keys=keys,
    )
    settings = [Setting(*row) for row in known]
    for at, condition in enumerate(conditions(where, names, settings, _PLACE)):
        parameters[f"keys{at}"] = [key for key in keys if names.identity(key) == condition.key]
        parameters[f"texts{at}"] = sorted(condition.texts)
        recorded = (
            "SELECT 1 FROM {configs} AS config WHERE value_text IS NOT NULL "
            "AND config.benchmark_id = result.benchmark_id AND config.result_id = result.result_id "
            f"AND key IN (SELECT unnest($keys{at}))"
        )
        fits = f"EXISTS ({recorded} AND value_text IN (SELECT unnest($texts{at}::VARCHAR[])))"
        tests.append(f"({fits} OR NOT EXISTS ({recorded}))" if condition.or_missing else fits)
    return tests, parameters
