"""What CSV and xlsx cells have in common."""

import re

from sotabook.output.exports.summary import Note, Summary

# All but tab and line feed: XML forbids most of them, and a NUL ends a cell in some CSV readers.
# Both `re` and Arrow's RE2 read this pattern.
CONTROL_CHARACTER = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]"
ESCAPED = Note("cell", r"Control characters are written as escapes such as \x1b in {}.")

_CONTROL_CHARACTER = re.compile(CONTROL_CHARACTER)


def escape_controls(cell: str, summary: Summary) -> str:
    escaped, count = _CONTROL_CHARACTER.subn(
        lambda found: found[0].encode("unicode_escape").decode(), cell
    )
    if count:
        summary.notes[ESCAPED] += 1
    return escaped
