"""The docs page of the tables: `python -m sotabook.output.reference > docs/tables.md`."""

import sys

from sotabook.output.schema import TABLES, Column, ColumnType, Table

_TYPES: dict[ColumnType, str] = {
    "string": "UTF-8 text",
    "int": "64-bit integer",
    "float": "64-bit floating point, always finite",
    "bool": "True or false",
    "date": "A day, with no time or zone",
    "time": "A UTC timestamp in milliseconds",
    "list": "A list of strings",
}

_INTRODUCTION = """\
# Tables

<!-- Generated: python -m sotabook.output.reference > docs/tables.md -->

A snapshot holds one Parquet file for each table, as in `data/latest/scores.parquet`. Start with
[`leaderboard`](#leaderboard), which joins the others; [recipes](recipes.md) has examples.

The columns of a table's key are in bold. A missing value is null. An empty table keeps its types.
"""


def reference() -> str:
    types = ["| Type | Holds |", "| --- | --- |"]
    types += [f"| {name} | {meaning} |" for name, meaning in _TYPES.items()]
    return "\n".join([_INTRODUCTION, *types, "", *map(_section, TABLES.values())])


def _section(table: Table) -> str:
    head = [f"## {table.name}", "", table.description, ""]
    head += ["| Column | Type | Meaning |", "| --- | --- | --- |"]
    return "\n".join([*head, *map(_row, table.columns), ""])


def _row(column: Column) -> str:
    name = f"**`{column.name}`**" if column.is_key else f"`{column.name}`"
    description = column.description.replace("|", r"\|")
    return f"| {name} | {column.type} | {description} |"


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
