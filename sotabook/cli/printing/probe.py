"""What a probe found, and the pages that it saved."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sotabook.cli.printing.rows import print_lines, print_notes, print_rows
from sotabook.text import counted

_VERDICTS = ("holds", "does not hold", "not tested")
_INDENT = " " * 15

Row = dict[str, Any]


def print_findings(rows: list[Row], requests: int, output_format: str) -> None:
    if output_format == "table":
        print_lines(line for row in rows for line in _entry(row))
    else:
        print_rows(rows, output_format)
    print_notes([_tally(rows, requests)], output_format)


def _entry(row: Row) -> Iterator[str]:
    """A row on several lines, since columns would break its URL."""
    if row["requests"] is None:
        yield f"{row['verdict']:{len(_INDENT)}}{row['check']}: {row['assumption']}"
    else:
        size = f"{row['verdict']} {counted(row['requests'], 'request')}"
        if row["requests_high"] not in (None, row["requests_low"]):
            size += f" ({row['requests_low']:,} to {row['requests_high']:,})"
        size += f", {_duration(row['hours'])}"
        yield f"{'estimate':{len(_INDENT)}}{row['check']}: {row['assumption']} takes {size}"
    yield from (f"{_INDENT}  {text}" for text in (row["evidence"], row["url"]) if text)


def _duration(hours: float) -> str:
    if hours >= 1:
        return f"{hours:,.1f} hours"
    return counted(round(hours * 60), "minute") if hours >= 1 / 60 else "under a minute"


def _tally(rows: list[Row], requests: int) -> str:
    verdicts = Counter(row["verdict"] for row in rows)
    counts = ", ".join(f"{verdict}: {verdicts[verdict]}" for verdict in _VERDICTS)
    return f"Sent {counted(requests, 'request')}; {counts}."


def print_saved(saved: Sequence[tuple[Path, str]], output_format: str) -> None:
    """As a shell script, so that it can be pasted whole."""
    lines = [
        f"# Saved {counted(len(saved), 'page')} that sotabook did not understand. `fixture add` "
        "refuses an unreadable one until a parser reads it."
    ]
    for path, reason in saved:
        argument = f"./{path}" if str(path).startswith("-") else str(path)
        lines += [f"# {reason}", f"sotabook fixture add {shlex.quote(argument)}"]
    if output_format == "table":
        print_lines(["", *lines], wrapped=False)
    else:
        print_notes(lines, output_format)
