"""Turns a table that has its methods across the top, so that each row is a method."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import BLANK, Cell
from sotabook.parsers.tables.roles import is_metric
from sotabook.parsers.tables.table import (
    NotALeaderboardError,
    Row,
    Table,
    has_fractions,
    holds_numbers,
    is_missing,
)
from sotabook.records import Issue

_MAX_METRICS = 1000
_MAX_SETTINGS = 30


def has_methods_on_top(table: Table) -> bool:
    side, top = _side_and_top(table)
    if not side or not top:
        return False
    labels = table.labels
    across = [labels[index] for index in top]
    down = [" ".join(row.cells[index].text for index in side) for row in table.rows]
    corner = [labels[index] for index in side]
    evidence = _share(down, words.is_measure) - _share(across, words.is_measure)
    evidence += _share(across, words.is_model) - _share(down, words.is_model)
    if any(words.METHOD.name(label) for label in corner):
        return evidence > 1  # `Model` may also name the header row itself
    if _share(across, _is_count_or_measure) >= 0.5:
        return False
    if _has_datasets_on_top(table, side):
        return True
    if not any(_names_measures(label) for label in corner):
        return evidence >= 0.6
    if any(map(words.is_model, across)):
        return evidence > 0
    # Names that mean nothing to us may as well head a dataset's statistics.
    said_results = any(words.RESULTS.are_in(text) for text in [*corner, *table.around.nearest])
    are_scores = all(has_fractions(table.column(index)) for index in top)
    is_known = any(words.MEASURE.are_in(text) for text in down)
    return evidence > -0.5 and len(top) > 1 and are_scores and (said_results or is_known)


def turn(table: Table) -> Table:
    """One row for each method and setting: scores at 0 and at 5 shots are different results."""
    side, top = _side_and_top(table)
    labels = table.labels
    settings = [index for index in side if words.SETTING.are_in(labels[index])]
    naming = [index for index in side if index not in settings]
    header = [
        [Cell.of("Dataset" if _has_datasets_on_top(table, side) else "Model")],
        *(table.header[index] for index in settings),
    ]
    header += [[name] for name in _row_names(table, naming)]

    by_setting: dict[tuple[str, ...], set[int]] = {}
    facts = set()
    for number, row in enumerate(table.rows):
        name = header[1 + len(settings) + number][0].text
        if not is_metric([name], [row.cells[index] for index in top]):
            facts.add(number)
        else:
            setting = tuple(row.cells[index].text for index in settings)
            by_setting.setdefault(setting, set()).add(number)
    if len(table.rows) > _MAX_METRICS or len(by_setting) > _MAX_SETTINGS:
        limits = f"{_MAX_METRICS:,} metrics or {_MAX_SETTINGS} settings"
        raise NotALeaderboardError(f"it has over {limits} down the side")

    for index, label in enumerate(labels):
        texts = (c.text for c in table.column(index) if not c.links and not is_missing(c.text))
        if index not in side and index not in top and any(texts):
            message = f"column `{label}` describes the rows and holds no scores; it was left out"
            table.issues.append(Issue("cell-not-read", "info", message, table.line))
    rows = []
    for index in top:
        method, group = _method_and_group(table.header[index])
        for setting, numbers in by_setting.items():
            cells = [
                row.cells[index] if number in numbers or number in facts else BLANK
                for number, row in enumerate(table.rows)
            ]
            if any(not is_missing(cells[number].text) for number in numbers):
                rows.append(Row([method, *map(Cell.of, setting), *cells], group))
    return replace(table, header=header, rows=rows)


def _has_datasets_on_top(table: Table, side: list[int]) -> bool:
    """`Dataset` over a column of metrics names the header row."""
    if len(side) != 1 or not words.DATASET.name(table.labels[side[0]]):
        return False
    down = [cell.text.rstrip("@-0123456789") for cell in table.column(side[0])]
    is_metric_name = _share(down, words.MEASURE.name) > 0.5
    return is_metric_name and not any(map(words.MODEL_FAMILY.are_in, table.labels))


def _method_and_group(header: list[Cell]) -> tuple[Cell, str | None]:
    """`Open models` over `Llama 2` is a group; `Llama 2` over `7B` is half of the name."""
    group = None
    if len(header) > 1 and words.METHOD_GROUP.are_in(header[0].text):
        group, header = header[0].text, header[1:]
    links = tuple(link for cell in header for link in cell.links)
    name = Cell.of(" ".join(cell.text for cell in header), header[-1].line)
    return replace(name, links=links), group


def _side_and_top(table: Table) -> tuple[list[int], list[int]]:
    """The columns that label the rows, and the columns of numbers."""
    side: list[int] = []
    top: list[int] = []
    for index, label in enumerate(table.labels):
        is_setting = words.SETTING.name(label) or words.RANK.name(label)
        cells = table.column(index)
        has_digits = bool(top) and any(cell.text[:1].isdigit() for cell in cells)
        if index and label and not is_setting and (has_digits or holds_numbers(cells)):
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


def _is_count_or_measure(text: str) -> bool:
    kinds = (words.MEASURE, words.SPEED, words.COUNT, words.SPLIT, words.VALUE_LABEL, words.SETTING)
    return any(kind.are_in(text) for kind in kinds) and not words.is_model(text)


def _share(texts: list[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, texts)) / len(texts)
