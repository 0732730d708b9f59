"""What `search` found, with each ID whole so that it can be copied."""

from collections.abc import Iterator
from typing import Any

from sotabook.analysis.answer import Answer
from sotabook.cli.printing.layout import is_wider
from sotabook.cli.printing.rows import (
    print_answer,
    print_lines,
    print_notes,
    print_rows,
    terminal_width,
)
from sotabook.text import counted

_COLUMNS = ["kind", "name", "results", "id"]
_INDENT = " " * len("benchmark  ")


def print_found(answer: Answer, output_format: str) -> None:
    if output_format != "table":
        print_answer(answer, output_format)
        return
    if not answer.rows:
        print_lines(answer.notes)
        return
    rows = [row | {"id": row["paper_id"] or row["benchmark_id"]} for row in answer.rows]
    width = terminal_width()
    if width and is_wider(_COLUMNS, [[row[name] for name in _COLUMNS] for row in rows], width):
        print_lines(line for row in rows for line in _entry(row))
    else:
        print_rows(rows, output_format, _COLUMNS)
    print_notes(answer.notes, output_format)


def _entry(row: dict[str, Any]) -> Iterator[str]:
    results = "" if row["results"] is None else f" ({counted(row['results'], 'result')})"
    yield f"{row['kind']:{len(_INDENT)}}{row['name'] or 'untitled'}{results}"
    yield f"{_INDENT}{row['id']}"
