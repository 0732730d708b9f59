"""The table of results. It alone has their dates, and it has no IDs."""

from msgspec import Struct

from sotabook.parsers.markdown_blocks import Block, cells
from sotabook.parsers.markdown_inline import unescape
from sotabook.parsers.sota2_markdown.reading import Reading, quoted

_METHOD, _DATE, _PAPER = "Method", "Result date", "Report paper"


class Row(Struct, gc=False):
    line: int
    method: str
    value: str
    date: str
    paper: str


def is_header(row: str) -> bool:
    return any(cell.strip() == _METHOD for cell in cells(row))


def shown_metric(header: str) -> str | None:
    """The first column that is none of the fixed ones."""
    names = (unescape(cell.strip()) for cell in cells(header))
    return next((name for name in names if name not in (_METHOD, _DATE, _PAPER)), None)


def read_rows(table: list[Block], metric: str, reading: Reading) -> list[Row]:
    """`table` starts with its header."""
    line, header = table[0]
    # A pipe that nobody escaped must not split the metric's column.
    names = [
        unescape(cell.strip())
        for cell in cells(
            header.replace(metric, metric.replace("|", "\\|")) if "|" in metric else header
        )
    ]
    width = len(names)
    method = names.index(_METHOD) if _METHOD in names else 0
    # An absent column is read from an empty cell that each row gets at its end.
    date = names.index(_DATE) if _DATE in names else width
    paper = names.index(_PAPER) if _PAPER in names else width
    others = [column for column in range(width) if column not in (method, date, paper)]
    value = next((column for column in others if names[column] == metric), width)
    for column in others:
        if column != value:
            reading.warn("unknown-column", f"did not read the column {quoted(names[column])}", line)
    rows = []
    for line, text in table[1:]:
        row = cells(text)
        if (surplus := len(row) - width) > 0:  # pipes in the method's name
            row[method : method + surplus + 1] = ["|".join(row[method : method + surplus + 1])]
        elif surplus:
            reading.unread(line, text)
            continue
        row.append("")
        name = unescape(row[method].strip())
        rows.append(Row(line, name, row[value].strip(), row[date].strip(), row[paper].strip()))
    return rows
