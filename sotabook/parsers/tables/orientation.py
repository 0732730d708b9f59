"""Turns a table that has its methods across the top, so that each row is a method."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import BLANK, Cell
from sotabook.parsers.tables.table import (
    NotALeaderboardError,
    Row,
    Table,
    holds_numbers,
    is_missing,
)

_MAX_TURNED_CELLS = 500_000


def has_methods_on_top(table: Table) -> bool:
    side, top = _side_and_top(table)
    if not side or not top:
        return False
    labels = table.labels
    across = [labels[index] for index in top]
    down = [" ".join(row.cells[index].text for index in side) for row in table.rows]
    corner = [labels[index] for index in side]
    evidence = _share(down, _is_measure) - _share(across, _is_measure)
    evidence += _share(across, _is_model) - _share(down, _is_model)
    if any(words.METHOD.name(label) for label in corner):
        return evidence > 1  # `Model` may also name the header row itself
    if any(_names_measures(label) for label in corner):
        has_scores = any(map(_is_measure, down)) or any(map(_is_model, across))
        return has_scores and evidence > 0 and _share(across, _is_count_or_measure) < 0.5
    return evidence >= 0.6 and _share(across, _is_count_or_measure) < 0.5


def turn(table: Table) -> Table:
    """One row for each method and setting: scores at 0 and at 5 shots are different results."""
    side, top = _side_and_top(table)
    labels = table.labels
    settings = [index for index in side if words.SETTING.are_in(labels[index])]
    naming = [index for index in side if index not in settings]
    header = [[Cell.of("Model")], *(table.header[index] for index in settings)]
    header += [[name] for name in _row_names(table, naming)]

    by_setting: dict[tuple[str, ...], set[int]] = {}
    facts = set()
    for number, row in enumerate(table.rows):
        name = header[1 + len(settings) + number][0].text
        is_fact = words.SETTING.are_in(name)
        if (is_fact and not _is_measure(name)) or not holds_numbers([row.cells[i] for i in top]):
            facts.add(number)
        else:
            setting = tuple(row.cells[index].text for index in settings)
            by_setting.setdefault(setting, set()).add(number)
    if len(top) * len(by_setting) * len(table.rows) > _MAX_TURNED_CELLS:
        raise NotALeaderboardError("it has too many methods and settings across the top")

    rows = []
    for index in top:
        links = tuple(link for cell in table.header[index] for link in cell.links)
        method = replace(Cell.of(labels[index], table.line), links=links)
        for setting, numbers in by_setting.items():
            cells = [
                row.cells[index] if number in numbers or number in facts else BLANK
                for number, row in enumerate(table.rows)
            ]
            if any(not is_missing(cells[number].text) for number in numbers):
                rows.append(Row([method, *map(Cell.of, setting), *cells]))
    return replace(table, header=header, rows=rows, is_turned=True)


def _side_and_top(table: Table) -> tuple[list[int], list[int]]:
    """The columns that label the rows, and the columns of numbers."""
    side, top = [], []
    for index, label in enumerate(table.labels):
        is_setting = words.SETTING.name(label) or words.RANK.name(label)
        if index and label and not is_setting and holds_numbers(table.column(index)):
            top.append(index)
        elif not top or is_setting or words.METRIC_LABEL.name(label):
            side.append(index)
    return side, top


def _row_names(table: Table, naming: list[int]) -> list[Cell]:
    """Each row's name as a metric. Its category is added only where names would repeat."""
    labels = table.labels
    named = [index for index in naming if _names_measures(labels[index])]
    named = [index for index in named if not words.CATEGORY.name(labels[index])] or naming[-1:]
    if len(named) == 1 and words.METRIC_LABEL.name(labels[named[0]]):
        named = [index for index in naming if index <= named[0]][-2:]
    above = dict.fromkeys(naming, "")
    short, full = [], []
    for row in table.rows:
        last = max((index for index in naming if row.cells[index].text), default=-1)
        for index in naming:  # a blank cell stands for the one above it
            above[index] = row.cells[index].text or (above[index] if index < last else "")
        own = [above[index] for index in named if not is_missing(above[index])]
        every = [text for text in above.values() if not is_missing(text)]
        short.append(" ".join(dict.fromkeys(own or every)))
        full.append(" ".join(dict.fromkeys([row.group, *every] if row.group else every)))
    uses = Counter(short)
    return [
        Cell.of(name if uses[name] == 1 else longer, row.line)
        for name, longer, row in zip(short, full, table.rows, strict=True)
    ]


def _names_measures(label: str) -> bool:
    return words.DATASET.are_in(label) or words.METRIC_LABEL.are_in(label)


def _is_measure(text: str) -> bool:
    return words.MEASURE.are_in(text) or words.BENCHMARK.are_in(text)


def _is_count_or_measure(text: str) -> bool:
    kinds = (words.MEASURE, words.COUNT, words.SPLIT, words.VALUE_LABEL)
    return any(kind.are_in(text) for kind in kinds) and not _is_model(text)


def _is_model(text: str) -> bool:
    return words.MODEL_FAMILY.are_in(text) and not words.BENCHMARK.are_in(text)


def _share(texts: list[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, texts)) / len(texts)
