"""Small boards, written as SOTA2 pages and imported as a user would."""

import datetime as dt
import hashlib
import itertools
import json
from urllib.parse import quote

from tests.support import run

SITE = "https://www.sota2.com/research"
_DIRECTIONS = {True: "Higher is better", False: "Lower is better", None: "Not recorded"}
_minutes = itertools.count()


def page(slug, results, metric="Score", higher=True, title=None, footer="Page 1 of 1."):
    """`results` are (method, value) or (method, value, configuration). Later pages are newer."""
    title = title or f"Testing on {slug}"
    updated = dt.datetime(2026, 1, 1, tzinfo=dt.UTC) + dt.timedelta(minutes=next(_minutes))
    results = [(*result, None)[:3] for result in results]
    view = f"{SITE}/sota/{slug}.md?metric={quote(metric)}"
    blocks = [
        f"# {title}",
        f"Source: [{title}](<{SITE}/sota/{slug}>)",
        f"Data updated: {updated:%Y-%m-%dT%H:%M:%S}.000Z",
        "| Scope | Recorded value |\n| --- | --- |\n| Task | Testing |\n"
        f"| Dataset (including any stated split) | {slug} |\n| Metric | {metric} |\n"
        f"| Direction | {_DIRECTIONS[higher]} |\n"
        f"| Results loaded | {len(results)} of {len(results)} |",
        "## Metrics",
        f"- [{metric}](<{view}>): {_DIRECTIONS[higher]}; unit: POINTS.",
        "## Recorded results",
        f"| Method | {metric} | Result date | Report paper |\n| --- | --- | --- | --- |\n"
        + "".join(f"| {m} | {v} | Not recorded | Not recorded |\n" for m, v, _ in results),
    ]
    for method, value, config in results:
        result_id = hashlib.sha256(repr((method, config)).encode()).hexdigest()[:24]
        blocks += [
            f"### {method}",
            f"{metric}: {value}. Result ID: {result_id}.",
            f"Recorded evaluation configuration: {json.dumps(config) if config else 'Not recorded'}"
            ". This record does not assert independent reproduction.",
        ]
    return slug, "\n\n".join([*blocks, footer]) + "\n"


def publish(data, *pages):
    """Import the pages, and give the name of the snapshot."""
    folder = data.parent / "saved"
    folder.mkdir(parents=True, exist_ok=True)
    for slug, text in pages:
        (folder / f"{slug}.md").write_text(text, "utf-8")
    outcome = run("import", folder, "--data", data, "--allow-shrink")
    assert outcome.code == 0, outcome.err
    return (data / "latest").resolve().name


def ask(data, *arguments):
    return run(*arguments, "--data", data, "--format", "json").json()


def refused(data, *arguments):
    """The one line of a usage error."""
    outcome = run(*arguments, "--data", data)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1), outcome
    return outcome.err


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]
