"""The rows of `diff` for a person: as tables, or as Markdown for a notification."""

import re
from collections.abc import Iterator
from typing import Any

from sotabook.cli.printing.rows import print_lines, print_rows
from sotabook.text import printable

Change = dict[str, Any]

_LISTED = 10  # changes in each section of a notification
_SECTION_LENGTH = 1100  # characters; three sections and the notes fit a 4,096-character message
_TEXT_LENGTH = 80
_PLAIN = re.compile(r"-?[0-9]+(?:[.,][0-9]+)*%?")
_MENTION = re.compile(r"(?<=[@<])(?=[^0-9 ])")
_ZERO_WIDTH_SPACE = "\u200b"


def print_changes(heading: str, changes: list[Change]) -> None:
    print_lines([heading])
    for title, section in _sections(changes):
        print_lines(["", title, ""])
        rows = [_best_row(each) if each["new_best"] else _change_row(each) for each in section]
        print_rows(rows, "table", [name for name in rows[0] if any(row[name] for row in rows)])


def markdown_lines(heading: str, changes: list[Change], notes: list[str]) -> Iterator[str]:
    yield f"**{heading}**"
    for title, section in _sections(changes):
        yield from ["", f"**{title}**", ""]
        lines: list[str] = []
        for line in map(_markdown_item, section[:_LISTED]):
            if lines and sum(map(len, lines)) + len(line) > _SECTION_LENGTH:
                break
            lines.append(line)
        yield from lines
        if len(section) > len(lines):
            yield f"- and {len(section) - len(lines):,} more; `sotabook diff` lists all"
    for note in notes:
        yield from ["", note]


def _sections(changes: list[Change]) -> list[tuple[str, list[Change]]]:
    others = [change for change in changes if not change["new_best"]]
    sections = {
        "New best results": [change for change in changes if change["new_best"]],
        "Changes on the site": [change for change in others if change["cause"] == "site"],
        "Same pages, now read differently": [each for each in others if each["cause"] != "site"],
    }
    return [(f"{title} ({len(rows):,})", rows) for title, rows in sections.items() if rows]


def _best_row(change: Change) -> dict[str, str | None]:
    return {
        "benchmark": change["title"] or change["benchmark_id"],
        "metric": change["metric"],
        "method": change["method"],
        "best": change["best"],
        "tied": "tied" if change["tied"] else None,
        "before": change["previous_best"],
        "held by": change["previous_best_method"],
        "warnings": change["warnings"],
    }


def _change_row(change: Change) -> dict[str, str | None]:
    # For a result or benchmark that came or went, `old` and `new` only repeat its name.
    has_values = change["entity"] == "score" or change["change"] == "changed"
    subject = change["entity"] if change["field"] in (None, "value") else change["field"]
    return {
        "benchmark": change["title"] or change["benchmark_id"],
        "change": f"{subject} {change['change']}",
        "method": change["method"],
        "metric": change["metric"],
        "old": change["old"] if has_values else None,
        "new": change["new"] if has_values else None,
        "warnings": change["warnings"],
    }


def _markdown_item(change: Change) -> str:
    row = _best_row(change) if change["new_best"] else _change_row(change)
    cell = {name: _literal(text) for name, text in row.items() if text}
    doubt = f"; doubtful: {cell['warnings']}" if "warnings" in cell else ""
    if change["new_best"]:
        verb = "ties for best with" if change["tied"] else "leads with"
        return (
            f"- {cell['benchmark']}: {cell.get('method', 'a result')} {verb} {cell['best']} on "
            f"{cell['metric']} (before: {cell['before']}, {cell.get('held by', 'unnamed')}){doubt}"
        )
    sides = ["old", "new"] if change["change"] == "changed" else cell.keys() & {"old", "new"}
    values = " → ".join(cell.get(side, "none") for side in sides)
    details = [row["change"], cell.get("method"), cell.get("metric"), values]
    return f"- {cell['benchmark']}: {', '.join(filter(None, details))}{doubt}"


def _literal(text: str) -> str:
    """Scraped text as a code span, in which no renderer sees a link, image or HTML.

    Chat services find mentions (`@everyone`, `<!channel>`) even there, so those are broken up.
    """
    text = printable(text).replace("`", "'")
    text = text if len(text) <= _TEXT_LENGTH else f"{text[: _TEXT_LENGTH - 1]}…"
    return text if _PLAIN.fullmatch(text) else f"`{_MENTION.sub(_ZERO_WIDTH_SPACE, text)}`"
