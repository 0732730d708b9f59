"""Tells numbers that were measured from those that describe a method: sizes, prices, settings."""

import re

from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import Cell
from sotabook.parsers.tables.table import has_fractions, holds_numbers, is_missing, mostly

_MONEY = re.compile(r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹元]")
_SIZE = re.compile(
    r"[\d.,]++ ?(?:[KMGT]i?B|[kKMGBT]|x|×|万|亿|hours?|epochs?|px)|\d{1,3}(?:,\d{3}){2,}+"
)
# `Zero-shot` and `ARC 25-shot` head scores; `Shots` and `n-shot` do not.
_SHOTS_AS_CONDITION = re.compile(r"(?i)\b(?:\d++|zero|one|few|many)[- ]?shots?\b|\bshots? \d++$")
_IN_BYTES = re.compile(r"[(\[][KMGT]i?B[)\]]")
_BIT_WIDTHS = frozenset({"4", "8", "16", "32"})


def is_metric(header: list[str], cells: list[Cell]) -> bool:
    """Whether cells under these lines of header are scores, and not facts about the method."""
    label = " ".join(header)
    filled = [cell for cell in cells if not is_missing(cell.text)]
    if not label or not holds_numbers(filled):
        return False
    if mostly(_MONEY.search(cell.text) for cell in filled):
        return words.MEASURE.name(label)  # an error may be in dollars
    named = words.without_asides(label)
    if any(kind.name(header[-1]) for kind in (words.SETTING, words.PRICE, words.KNOB)):
        return False
    if _is_footprint(header[-1]) or _is_sample_size(header[-1], filled):
        return False
    if words.MEASURE.are_in(label):
        return not all(cell.text in _BIT_WIDTHS for cell in filled) or "recision" not in label
    if mostly(_SIZE.fullmatch(cell.text) for cell in filled) and not words.SPEED.are_in(label):
        return False
    if words.SPEED.are_in(named) or words.BENCHMARK.are_in(named):
        return "hour" not in label.casefold()  # the cost of training
    if words.SPEED.are_in(label):
        return True
    if words.SETTING.are_in(_SHOTS_AS_CONDITION.sub("", named)) or words.PRICE.are_in(label):
        return False
    is_whole_setting = words.WHOLE_SETTING.are_in(named) or named.casefold() == "few-shot"
    return not is_whole_setting or has_fractions(filled)


def _is_footprint(label: str) -> bool:
    if words.MEASURE.are_in(label) or words.SPEED.are_in(label):
        return False
    return words.FOOTPRINT.are_in(words.without_asides(label)) or bool(_IN_BYTES.search(label))


def _is_sample_size(label: str, cells: list[Cell]) -> bool:
    is_named = words.SAMPLE_SIZE.name(label) and not words.SPLIT.name(label)
    return is_named and not has_fractions(cells)
