"""The metrics that one header names, as `ROUGE-1/2/L` names three."""

import re
from functools import lru_cache

from sotabook.parsers.directions import known_direction

_LONGEST = 200
_BRACKETED_CHOICE = re.compile(r"([^()/]*\()([^()]*/[^()]*)(\)[^/]*)")
_SHARED_END = re.compile(r"([^()]*?)( ?\([^()/]*\))")
_SPLIT_WORD = re.compile(r"(?i).*\b(?:test|dev|val|valid|validation|train)(?: set)? (?=\S)")
# These belong to one metric, where a dataset's name belongs to all.
_QUALIFIER = re.compile(
    r"(?i)(?<![a-z])(?:m[ai]cro|mean|avg|average|weighted|balanced|top|b?box|mask|segm?|pixel|word"
    r"|char|token|sentence|entity|span|joint|exact|strict|overall|best|max|min|ms)(?![a-z])"
)
_STEM = re.compile(r"(.*[-@_ ])(?:[0-9.]+|[A-Za-z])|(.*[A-Za-z])[0-9]+")
_SHORT_FORM = re.compile(r"[0-9.]+|[A-Za-z]|mm")
_RATE = re.compile(r"(?i)/ ?(?:s|sec|second|ms|min|h|hour|char|byte|dim|token|image|img)\b|\bw/")


def metric_names(header: str) -> tuple[str, ...]:
    """Each metric in full, or the header alone where a slash does not part metrics."""
    return _split(header) if "/" in header and len(header) <= _LONGEST else (header,)


@lru_cache(maxsize=1024)
def _split(header: str) -> tuple[str, ...]:
    before, choice, after = "", header, ""
    if found := _BRACKETED_CHOICE.fullmatch(header):  # Accuracy (dev/test)
        before, choice, after = found.groups()
    elif found := _SHARED_END.fullmatch(header):  # EM/F1 (dev)
        choice, after = found.groups()
    parts = [part.strip() for part in choice.split("/")]
    if not all(parts) or _RATE.search(choice):
        return (header,)
    names = tuple(before + name + after for name in _written_out(parts))
    return names if len(set(names)) == len(names) else (header,)


def _written_out(parts: list[str]) -> list[str]:
    """Give the later parts the start that only the first one spells out."""
    first, *rest = parts
    if (stem := _STEM.fullmatch(first)) and all(map(_SHORT_FORM.fullmatch, rest)):
        if stem[1] or all(part[0].isdigit() for part in rest):  # `F1/P/R` has no stem `F`
            return [first, *((stem[1] or stem[2]) + part for part in rest)]
    elif (split := _SPLIT_WORD.match(first)) and not any(map(_SPLIT_WORD.match, rest)):
        return [first, *(split[0] + part for part in rest)]
    elif dataset := _shared_dataset(first, rest):
        return [first, *(f"{dataset} {part}" for part in rest)]
    return parts


def _shared_dataset(first: str, rest: list[str]) -> str | None:
    """The `SQuAD` of `SQuAD F1/EM`."""
    start, _, metric = first.rpartition(" ")
    if known_direction(start) is not None or _QUALIFIER.search(start):
        return None
    are_known = all(" " not in m and known_direction(m) is not None for m in (metric, *rest))
    return start if are_known else None
