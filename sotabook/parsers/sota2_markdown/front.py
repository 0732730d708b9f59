"""The top of a benchmark page: update time, description and scope table."""

import datetime as dt
import re
from dataclasses import dataclass, field

from sotabook.parsers.dates import read_timestamp
from sotabook.parsers.markdown_blocks import Block
from sotabook.parsers.sota2_markdown.layout import CAVEAT, NOTICE
from sotabook.parsers.sota2_markdown.reading import Reading, quoted, recorded

_SCOPE_ROWS = {"Task", "Dataset", "Metric", "Unit", "Direction", "Results loaded", "Coverage"}
_COUNTS = re.compile(r"(?:[0-9][0-9,]{0,14}+ of )?([0-9][0-9,]{0,14}+)(?: results?)?")
_RUN_ON = re.compile(r"Data updated: [-0-9]++T[:.0-9]++Z ")  # no blank line above the description
_LABELLED = re.compile(r"[A-Z][a-z]*+(?: [a-z]++){0,2}: ")


@dataclass(slots=True)
class Front:
    data_updated: dt.datetime | None = None
    description: str | None = None
    scope: dict[str, str | None] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)  # of the scope's rows
    results_declared: int | None = None


def read_front(blocks: list[Block], reading: Reading) -> Front:
    front = Front()
    paragraphs: list[Block] = []
    expected = {"# ", "Source:", "Collection index:"}  # `read_head` has read the first of each
    is_above_head, is_past_description = True, False
    for line, text in blocks:
        if text[0] == "|":
            is_past_description = True
            _read_scope_row(front, line, text, reading)
        elif text.startswith((NOTICE, CAVEAT)):
            is_past_description = True
        elif text.startswith("Data updated:") and front.data_updated is None:
            run_on = _RUN_ON.match(text)
            stated = text[: run_on.end()] if run_on else text
            front.data_updated = _timestamp(line, stated.partition(":")[2], reading)
            if run_on:
                paragraphs.append((line + 1, text[run_on.end() :]))
        elif (opening := "# " if text[:2] == "# " else text[: text.find(":") + 1]) in expected:
            expected.remove(opening)
            is_above_head = False
        elif is_above_head or is_past_description or text.startswith("<!--"):
            reading.unread(line, text)
        else:
            paragraphs.append((line, text))
    front.description = _description(paragraphs, reading)
    if counts := front.scope.get("Results loaded"):
        if found := _COUNTS.fullmatch(counts):
            front.results_declared = int(found[1].replace(",", ""))
        else:
            message = f"{quoted(counts)} is no count of results such as `100 of 350`"
            reading.warn("bad-count", message, front.lines["Results loaded"])
    return front


def _read_scope_row(front: Front, line: int, row: str, reading: Reading) -> None:
    # The value runs to the end of the row, so a pipe in it needs no escape.
    label, _, value = row[1:].removesuffix("|").partition("|")
    label = label.partition("(")[0].strip()
    if label in _SCOPE_ROWS and label not in front.scope:
        front.scope[label] = recorded(value)
        front.lines[label] = line
    elif label != "Scope":
        reading.unread(line, row, "unknown-scope-row")


def _timestamp(line: int, text: str, reading: Reading) -> dt.datetime | None:
    stated = recorded(text)
    moment = read_timestamp(stated) if stated else None
    if stated and not moment:
        reading.warn("bad-date", f"the update time {quoted(stated)} is no date", line)
    return moment


def _description(paragraphs: list[Block], reading: Reading) -> str | None:
    texts = []
    for position, (line, text) in enumerate(paragraphs, 1):
        # `License: CC BY` above the description is a new field of the head.
        if position < len(paragraphs) and _LABELLED.match(text):
            reading.unread(line, text)
        else:
            reading.links_in(text)
            texts.append(text)
    return recorded("\n\n".join(texts))
