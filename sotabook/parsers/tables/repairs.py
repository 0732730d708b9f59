"""Mends rows as a reader would: cells left blank to mean "as above", and pipes inside a name."""

from dataclasses import replace

from sotabook.parsers.tables.grid import BLANK, Cell
from sotabook.parsers.tables.roles import Role
from sotabook.parsers.tables.table import Row, Table, is_missing, is_numeric
from sotabook.records import Issue

_DITTO_MARKS = ("", '"', "〃", "''", "同上")


def repair_rows(table: Table, roles: list[Role]) -> None:
    method = roles.index(Role.METHOD)
    telling = [i for i, role in enumerate(roles) if role in (Role.SETTING, Role.DATASET)]
    above: Row | None = None
    for row in table.rows:
        _mend_early_paper(row, roles, table.issues)
        if any(cell.text and not cell.links for cell in row.surplus):
            _mend_surplus(row, roles, table.issues)
        if above is not None:
            # Without a setting of its own, a nameless row could be a total or anything else.
            inherits = [method] if any(row.cells[index].text for index in telling) else []
            for index in inherits + [i for i in telling if roles[i] is Role.DATASET]:
                if row.cells[index].text in _DITTO_MARKS:
                    row.cells[index] = above.cells[index]
        above = row


def _mend_early_paper(row: Row, roles: list[Role], issues: list[Issue]) -> None:
    """A paper's link under a metric means that the row's author left a cell out."""
    if Role.PAPER not in roles:
        return
    paper = roles.index(Role.PAPER)
    for index, cell in enumerate(row.cells[:paper]):
        if roles[index] is Role.METRIC and cell.links and cell.text[:1].isalpha():
            cells = [*row.cells[:index], *[BLANK] * (paper - index), *row.cells[index:]]
            row.cells, row.surplus = cells[: len(roles)], cells[len(roles) :] + row.surplus
            message = "the row lacks a cell before its paper; its scores were read from the left"
            issues.append(Issue("row-too-short", "warning", message, row.line))
            return


def _mend_surplus(row: Row, roles: list[Role], issues: list[Issue]) -> None:
    method, count = roles.index(Role.METHOD), len(row.surplus)
    cells = row.cells + row.surplus
    joined = replace(
        Cell.of("|".join(cell.text for cell in cells[method : method + count + 1]), row.line),
        links=cells[method].links,
    )
    mended = [*cells[:method], joined, *cells[method + count + 1 :]]
    if _misfits(mended, roles) < _misfits(row.cells, roles):
        message = f"the row has more cells than the header; read `{joined.text}` as one name"
        row.cells, row.surplus = mended, []
    else:
        left_out = " | ".join(cell.text for cell in row.surplus)[:200]
        message = f"the row has more cells than the header; `{left_out}` was left out"
    issues.append(Issue("row-too-long", "warning", message, row.line))


def _misfits(cells: list[Cell], roles: list[Role]) -> int:
    return sum(
        role is Role.METRIC and not is_numeric(cell.text) and not is_missing(cell.text)
        for cell, role in zip(cells, roles, strict=True)
    )
