"""The rows below a header: their groups, and columns that only the layout made."""

from collections.abc import Iterator
from dataclasses import replace

from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import BLANK, Cell
from sotabook.parsers.tables.table import MAX_LABEL_CHARS, Row, Table, is_missing, is_numeric


def with_body(table: Table, rows: list[list[Cell]]) -> Table:
    filled = replace(table, rows=list(_rows(rows, len(table.header))))
    return _unfolded(_without_unused_columns(filled))


def _rows(rows: list[list[Cell]], width: int) -> Iterator[Row]:
    group = outer = inner = None
    is_below_group = False
    for cells in rows:
        label = only_text(cells)
        if label and width > 1 and _is_group_row(cells, label, width):
            # Of two group rows in succession, the first also covers the later groups.
            outer = inner if is_below_group else outer
            inner, is_below_group = label, True
            group = (f"{outer} / {inner}" if outer else inner)[:MAX_LABEL_CHARS]
        else:
            is_below_group = False
            surplus = [cell for cell in cells[width:] if cell is not cells[width - 1]]
            lacking = max(width - len(cells), 0)
            yield Row(cells[:width] + [BLANK] * lacking, group, surplus, lacking)


def only_text(row: list[Cell]) -> str | None:
    filled = {cell for cell in row if cell.text}
    return filled.pop().text if len(filled) == 1 else None


def _is_group_row(cells: list[Cell], label: str, width: int) -> bool:
    """A lone name may also be a method that has no scores yet, so a group needs a sign."""
    filled = [cell for cell in cells if cell.text]
    if len(filled) > 1 or filled[0].is_header:
        return True
    if is_numeric(label) or is_missing(label):
        return False
    is_set_apart = filled[0].is_emphasized or len(cells) < width or not cells[0].text
    says_so = label.endswith((":", "：")) or words.METHOD_GROUP.are_in(label)
    return (is_set_apart or says_so) and not filled[0].links


def _unfolded(table: Table) -> Table:
    """`Model | F1 | Model | F1` is one long table, folded to save room."""
    labels = table.labels
    if not labels[0] or labels[0] not in labels[2:]:
        return table
    step = labels.index(labels[0], 2)
    starts = range(0, len(labels), step)
    width = len(labels) - starts[-1]  # less than the step where a blank column parts the halves
    if width < 2 or any(labels[start : start + width] != labels[:width] for start in starts):
        return table
    if any(labels[width:step]):
        return table
    rows = [Row(row.cells[at : at + width], row.group) for at in starts for row in table.rows]
    return replace(table, header=table.header[:width], rows=rows)


def _without_unused_columns(table: Table) -> Table:
    """Drop the columns that only a span or a spacer made."""
    used = [
        index
        for index, header in enumerate(table.header)
        if not (
            index
            and header == table.header[index - 1]
            and all(row.cells[index] in (row.cells[index - 1], BLANK) for row in table.rows)
        )
    ]
    if len(used) < len(table.header):
        table.header = [table.header[index] for index in used]
        for row in table.rows:
            row.cells = [row.cells[index] for index in used]
    return table
