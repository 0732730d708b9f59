"""Escapes and links in a line of Markdown.

Emphasis is left as it stands: in a method's name, `*` and `_` are far more often part of the name.
"""

import re
from collections.abc import Iterator
from html import unescape as decode_entity
from html.entities import html5

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,32}+;)")
_RUN = r"[^\s()\\]++|\\."
# Targets are found from their `](`, so that brackets in a label need not be balanced.
_TARGET = (
    r"\]\(\s*+(?:<(?P<angled>[^<>]*+)>"
    rf"|(?P<plain>(?:{_RUN}|\((?:{_RUN}|\((?:{_RUN})*+\))*+\))*+))"
    r"""(?:\s++(?:"[^"]*+"|'[^']*+'))?\s*+\)"""
)
_LINK_END = re.compile(_TARGET)
_ANY_LINK = re.compile(
    _TARGET + r"""|\b(?P<attribute>href|src)=(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')"""
    r"|(?P<bare>https?://[^\s<>\"`\[\]|\u3000-\u303f\uff00-\uffef]++)"
)
_LONGEST_LABEL = 200


def unescape(text: str) -> str:
    """Undo backslash escapes and character references."""
    return _ESCAPE.sub(_unescaped, text) if "\\" in text or "&" in text else text


def _unescaped(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    return decode_entity(found[0]) if found[2][0] == "#" else html5.get(found[2], found[0])


def leading_link(text: str) -> tuple[str, str, str] | None:
    """Split `[label](target) rest`. The label stays as written, and runs to the last target."""
    end = text.rfind("](")
    if end < 0 or text[0] != "[" or not (found := _LINK_END.match(text, end)):
        return None
    return text[1:end], unescape(found[1] or found[2] or ""), text[found.end() :]


def find_links(line: str) -> Iterator[tuple[str, str]]:
    """The label and target of each link: inline, bare or HTML. Images are left out.

    A bare URL's label is the text before it.
    """
    if not ("](" in line or "://" in line or "href=" in line):  # far quicker than the search
        return
    start = 0
    for found in _ANY_LINK.finditer(line):
        before = line[max(start, found.start() - _LONGEST_LABEL) : found.start()]
        start = found.end()
        if found["bare"]:
            if not line.startswith("](", start):  # else it is the label of the next link
                yield before.removesuffix("<"), unescape(_without_punctuation(found["bare"]))
        elif found["attribute"] == "href":
            yield "", unescape(found["double"] or found["single"] or "")
        elif not found["attribute"]:
            outside, _, label = before.rpartition("[")
            if not outside.endswith("!"):
                yield label, unescape(found["angled"] or found["plain"] or "")


def _without_punctuation(url: str) -> str:
    """Drop what closes the sentence or the brackets around a bare URL."""
    trimmed = url.rstrip(".,;:!?*'\\)")
    return trimmed + ")" * min(
        trimmed.count("(") - trimmed.count(")"), url.count(")", len(trimmed))
    )
