"""Decides what each column of a table is for."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from sotabook.parsers.dates import read_date
from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import Cell
from sotabook.parsers.tables.method_cell import is_citation
from sotabook.parsers.tables.table import Table, holds_numbers, is_missing, is_numeric

_MONEY = re.compile(r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹元]")
_SIZE = re.compile(r"[\d.,]++ ?(?:[KMGT]i?B|[kKMGBT]|x|×|万|亿)")
_MEDALS = "🥇🥈🥉🏆🏅"


class Role(Enum):
    METHOD = auto()
    METRIC = auto()
    SETTING = auto()
    DATASET = auto()
    RANK = auto()
    DATE = auto()
    PAPER = auto()
    CODE = auto()
    CITATION = auto()
    AFFILIATION = auto()
    LINKS = auto()  # downloads, logs and the like
    EMPTY = auto()


def find_roles(table: Table, method: int | None = None) -> list[Role]:
    """A role for each column; `method` is the method's column where the user has named it."""
    labels = table.labels
    roles = [_role(table, index, label) for index, label in enumerate(labels)]
    if method is None:
        method = 0 if table.is_turned else _method_column(table, roles)
    if method is not None:
        roles[method] = Role.METHOD
    for extra in [index for index, role in enumerate(roles) if role is Role.DATASET][:-1]:
        roles[extra] = Role.SETTING
    return roles


def is_measure(label: str) -> bool:
    return words.MEASURE.are_in(label) or words.BENCHMARK.are_in(label)


def _role(table: Table, index: int, label: str) -> Role:
    cells = [cell for cell in table.column(index) if cell.links or not is_missing(cell.text)]
    if not cells:
        return Role.EMPTY
    if _is_rank(label, cells, index):
        return Role.RANK
    if _is_date(label, cells):
        return Role.DATE
    is_linked = _mostly(bool(cell.links) or cell.text.startswith("http") for cell in cells)
    if holds_numbers(cells) and not (is_linked and words.PAPER.name(label)):
        return Role.METRIC if _is_metric(table.header[index], label, cells) else Role.SETTING
    if words.MEASURE.name(label) and any(cell.text[:1].isdigit() for cell in cells):
        return Role.METRIC
    return _text_role(label, cells, is_linked)


def _text_role(label: str, cells: list[Cell], is_linked: bool) -> Role:
    if words.CODE.name(label) and not words.PAPER.name(label):
        return Role.CODE if any(c.links or "http" in c.text for c in cells) else Role.SETTING
    if words.PAPER.name(label) or (is_linked and words.PAPER.are_in(label)):
        return Role.PAPER
    if words.AUTHORS.name(label):
        return Role.CITATION
    if words.AFFILIATION.name(label):
        return Role.AFFILIATION
    if words.DATASET.name(label):
        return Role.DATASET
    says_nothing = len(cells) > 1 and len({cell.text for cell in cells}) == 1
    if is_linked and (says_nothing or words.FILES.are_in(label) or _repeats_label(label, cells)):
        return Role.LINKS
    return Role.SETTING


def _repeats_label(label: str, cells: list[Cell]) -> bool:
    return all(cell.text.casefold() in label.casefold() for cell in cells)


def _mostly(flags: Iterable[bool]) -> bool:
    listed = list(flags)
    return 2 * sum(listed) > len(listed)


def _is_rank(label: str, cells: list[Cell], index: int) -> bool:
    places = [cell.parts[0].text.strip(f"#=.{_MEDALS} ") if cell.parts else "" for cell in cells]
    if words.RANK.name(label) or label in ("#", "№"):
        return index == 0 or not any("." in place for place in places)  # `POS` is also a metric
    return index == 0 and not label and all(not place or place.isdigit() for place in places)


def _is_date(label: str, cells: list[Cell]) -> bool:
    if words.DATE.name(label):
        return _mostly(read_date(cell.text) is not None for cell in cells)
    may_be_date = words.DATE.are_in(label) or label.casefold() in ("time", "时间")
    return may_be_date and all(not is_numeric(c.text) and read_date(c.text) for c in cells)


def _is_metric(header: list[Cell], label: str, cells: list[Cell]) -> bool:
    if not label or _mostly(_MONEY.search(cell.text) is not None for cell in cells):
        return False
    if words.SETTING.name(header[-1].text) and not is_measure(label):
        return False
    if words.MEASURE.are_in(label) or words.SPEED.are_in(words.without_asides(label)):
        return not words.SETTING.name(header[-1].text) or len(header) > 1
    if _mostly(_SIZE.fullmatch(cell.text) is not None for cell in cells):
        return False
    if words.BENCHMARK.are_in(label) or words.SPEED.are_in(label):
        return True
    # `ARC (25-shot)` and `Zero-shot` head scores; `Shots` and `Size (M)` do not.
    named = re.sub(r"(?i)\w++[- ]shot\b", "", words.without_asides(label))
    return not words.SETTING.are_in(named)


def _method_column(table: Table, roles: list[Role]) -> int | None:
    labels = [header[-1].text if header else "" for header in table.header]
    texts = [
        index
        for index, role in enumerate(roles)
        if role not in (Role.METRIC, Role.RANK, Role.DATE, Role.EMPTY, Role.DATASET)
        and not holds_numbers(table.column(index))
        and any(cell.text for cell in table.column(index))
    ]
    first_metric = roles.index(Role.METRIC) if Role.METRIC in roles else len(roles)
    leading = [index for index in texts if index < first_metric]
    named = [index for index in texts if roles[index] is not Role.LINKS or index in leading]

    def headed(kind: words.Words) -> list[int]:
        return [index for index in named if kind.name(labels[index])]

    tools = [index for index in headed(words.TOOL) if index in leading]
    if methods := headed(words.METHOD):
        # `Framework | Model` with a different framework in every row compares frameworks.
        if tools and tools[0] < methods[0] and _all_differ(table.column(tools[0])):
            return tools[0]
        return methods[0]
    described = [i for i in leading if words.METHOD.are_in(labels[i]) and not _is_fact(labels[i])]
    candidates = described + headed(words.ENTRANT) + tools + headed(words.NETWORK)
    if candidates:
        return candidates[0]
    others = [index for index in leading if not words.NOT_METHOD.name(labels[index])]
    others = [index for index in others if not _is_fact(labels[index])] or others
    cited = [i for i in others if _mostly(is_citation(c.text) for c in table.column(i))]
    return max(cited or others, key=lambda index: _filled(table.column(index)), default=None)


def _is_fact(label: str) -> bool:
    return words.SETTING.are_in(label) or words.CATEGORY.are_in(label)


def _filled(cells: list[Cell]) -> int:
    return len({cell for cell in cells if cell.text})


def _all_differ(cells: list[Cell]) -> bool:
    return len({cell.text for cell in cells}) == len(cells) > 1
