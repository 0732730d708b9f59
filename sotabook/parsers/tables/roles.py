"""Decides what each column of a table is for."""

import re
from enum import Enum, auto

from sotabook.parsers.dates import read_date
from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import Cell
from sotabook.parsers.tables.measured import is_metric
from sotabook.parsers.tables.table import (
    Table,
    has_fractions,
    holds_numbers,
    is_missing,
    is_numeric,
    mostly,
)

_STARTS_AS_NUMBER = re.compile(r"[<>~]?\d(?!\d*+-?bit)")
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
    roles = [
        _role([cell.text for cell in header], table.column(index), index)
        for index, header in enumerate(table.header)
    ]
    if roles[:1] == [Role.DATASET] and _has_benchmarks_on_top(table, roles):
        roles[0] = Role.SETTING  # `Dataset` names the header row
    if method is None:
        method = _method_column(table, roles)
    if method is not None:
        roles[method] = Role.METHOD
    metrics = [index for index, role in enumerate(roles) if role is Role.METRIC]
    labels = table.labels
    # Where all scores are whole numbers, being whole says nothing.
    for index in metrics if any(has_fractions(table.column(i)) for i in metrics) else ():
        if _is_fixed(table, index, labels[index], method):
            roles[index] = Role.SETTING
    for extra in [index for index, role in enumerate(roles) if role is Role.DATASET][:-1]:
        roles[extra] = Role.SETTING
    return roles


def _is_fixed(table: Table, index: int, label: str, method: int | None) -> bool:
    """Whole numbers of no known kind, before the method or the same for all, were not measured."""
    cells = table.column(index)
    kinds = (words.MEASURE, words.BENCHMARK, words.SPEED, words.VALUE_LABEL, words.SPLIT)
    if not all(cell.text.isdigit() for cell in cells) or any(k.are_in(label) for k in kinds):
        return False
    return (_all_alike(cells) and cells[0].text not in ("0", "100")) or index < (method or 0)


def _has_benchmarks_on_top(table: Table, roles: list[Role]) -> bool:
    labels = [label for label, role in zip(table.labels, roles, strict=True) if role is Role.METRIC]
    are_below = mostly(words.is_measure(cell.text) for cell in table.column(0))
    return mostly(map(words.BENCHMARK.are_in, labels)) and not are_below


def _role(header: list[str], column: list[Cell], index: int) -> Role:
    label = " ".join(header)
    cells = [cell for cell in column if cell.links or not is_missing(cell.text)]
    if not cells:
        return Role.EMPTY
    if _is_rank(label, cells, index):
        return Role.RANK
    if _is_date(label, cells):
        return Role.DATE
    is_linked = mostly(cell.links or cell.text.startswith("http") for cell in cells)
    if holds_numbers(cells) and not (is_linked and words.PAPER.name(label)):
        is_name = index == 0 and words.METHOD.name(label)  # models may be called `7B` and `13B`
        return Role.METRIC if not is_name and is_metric(header, cells) else Role.SETTING
    # Were these taken for settings, a changed score would change its result's ID.
    if words.is_measure(label) and any(is_numeric(cell.text) for cell in cells) and not is_linked:
        return Role.METRIC
    is_measured = words.MEASURE.name(label) or words.SPEED.name(label)
    if is_measured and mostly(_STARTS_AS_NUMBER.match(cell.text) for cell in cells):
        return Role.METRIC
    return _text_role(label, cells, is_linked)


def _text_role(label: str, cells: list[Cell], is_linked: bool) -> Role:
    if words.CODE.name(label) and not words.PAPER.name(label):
        return Role.SETTING if words.TOOL.name(label) and not is_linked else Role.CODE
    if words.PAPER.name(label) or (is_linked and words.PAPER.are_in(label)):
        return Role.PAPER
    if words.AUTHORS.name(label):
        return Role.CITATION
    if words.AFFILIATION.name(label):
        return Role.AFFILIATION
    if words.DATASET.name(label) and not _are_models(cells):  # else it names the header row
        return Role.DATASET
    says_nothing = mostly(_says_only_what_is_linked(label, cell) for cell in cells)
    if is_linked and (says_nothing or words.FILES.are_in(label)):
        return Role.LINKS
    return Role.SETTING


def _says_only_what_is_linked(label: str, cell: Cell) -> bool:
    """`model | log`, as opposed to the name of a configuration that is also a link."""
    kinds = (words.FILES, words.CODE, words.PAPER)
    return cell.text.casefold() in label.casefold() or any(k.are_in(cell.text) for k in kinds)


def _is_rank(label: str, cells: list[Cell], index: int) -> bool:
    places = [cell.parts[0].text.strip(f"#=.{_MEDALS} ") if cell.parts else "" for cell in cells]
    if words.RANK.name(label) or label in ("#", "№"):
        # Further right, `POS` may be a metric and `Rank` that of a matrix.
        is_first = index == 0 and mostly(not place[:2].isalpha() for place in places)
        return is_first or (not has_fractions(cells) and bool({"", "1"} & set(places)))
    return index == 0 and not label and all(not place or place.isdigit() for place in places)


def _is_date(label: str, cells: list[Cell]) -> bool:
    if words.DATE.name(label):
        return mostly(read_date(cell.text) is not None for cell in cells)
    may_be_date = words.DATE.are_in(label) or label.casefold() in ("time", "时间")
    return may_be_date and all(not is_numeric(c.text) and read_date(c.text) for c in cells)


def _method_column(table: Table, roles: list[Role]) -> int | None:
    labels = [header[-1].text if header else "" for header in table.header]
    first_metric = roles.index(Role.METRIC) if Role.METRIC in roles else len(roles)
    texts = [
        index
        for index, role in enumerate(roles)
        if role not in (Role.METRIC, Role.RANK, Role.DATE, Role.EMPTY, Role.DATASET)
        and (role is not Role.LINKS or index < first_metric)
        and (
            not holds_numbers(table.column(index)) or (index == 0 and words.METHOD.name(labels[0]))
        )
        and mostly(_could_be_name(cell.text) for cell in table.column(index) if cell.text)
    ]
    leading = [index for index in texts if index < first_metric]

    def headed(kind: words.Words, among: list[int]) -> list[int]:
        return [index for index in among if kind.name(labels[index])]

    tools = headed(words.TOOL, leading)
    if methods := headed(words.METHOD, texts):
        # `Framework | Model` with a different framework in every row compares frameworks.
        compares_tools = tools and tools[0] < methods[0] and _all_differ(table.column(tools[0]))
        if compares_tools:
            return tools[0]
        # One header may span a family's name and the method's.
        spanned = [index for index in methods if labels[index] == labels[methods[0]]]
        if len(spanned) > 1:
            return max(spanned, key=lambda index: _distinct(table.column(index)))
        # `Name | Baseline` says what each entry started from.
        is_origin = labels[methods[0]].casefold() == "baseline"
        return [*headed(words.ENTRANT, leading if is_origin else []), *methods][0]
    described = [i for i in leading if words.METHOD.are_in(labels[i]) and not _is_fact(labels[i])]
    if named := described + headed(words.ENTRANT, texts) + tools + headed(words.NETWORK, texts):
        return named[0]
    others = []
    is_labelled = False
    for index in range(first_metric):
        cells = table.column(index)
        is_ruled_out = roles[index] is Role.DATASET or _names_no_methods(labels[index])
        if index in leading and (
            _are_models(cells) or not (is_ruled_out or is_labelled or _all_alike(cells))
        ):
            others.append(index)
        # Where each row is another dataset or operation, later columns only describe that.
        is_labelled |= is_ruled_out and _all_differ(cells)
    others = [index for index in others if not _is_fact(labels[index])] or others
    unlinked = [index for index in texts if not any(cell.links for cell in table.column(index))]
    others = others or headed(words.VARIANT, unlinked)
    cited = [index for index in texts if roles[index] in (Role.PAPER, Role.CITATION)]
    return max(others or cited[:1], key=lambda index: _distinct(table.column(index)), default=None)


def _names_no_methods(label: str) -> bool:
    return words.NOT_METHOD.name(label) or words.METRIC_LABEL.are_in(label)


def _could_be_name(text: str) -> bool:
    return not is_missing(text) and any(character.isalpha() for character in text)


def _are_models(cells: list[Cell]) -> bool:
    return mostly(words.MODEL_FAMILY.are_in(c.text) and words.is_model(c.text) for c in cells)


def _is_fact(label: str) -> bool:
    return words.is_setting(label) or words.CATEGORY.are_in(label)


def _distinct(cells: list[Cell]) -> int:
    return len({cell for cell in cells if cell.text})


def _all_alike(cells: list[Cell]) -> bool:
    return len(cells) > 2 and len({cell.text for cell in cells}) == 1


def _all_differ(cells: list[Cell]) -> bool:
    return len({cell.text for cell in cells}) == len(cells) > 1
