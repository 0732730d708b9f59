"""The declarations of `tables`, as plain data that Arrow, the docs and the exports can walk."""

import datetime as dt
from dataclasses import dataclass, replace
from types import NoneType, UnionType
from typing import Literal, get_args, get_type_hints

from sotabook.output.tables import KEY, LEADERBOARD_COLUMNS, LEADERBOARD_DESCRIPTION, ROW_TYPES, Row

ColumnType = Literal["string", "int", "float", "bool", "date", "time", "list"]

_COLUMN_TYPES: dict[object, ColumnType] = {
    str: "string",
    int: "int",
    float: "float",
    bool: "bool",
    dt.date: "date",
    dt.datetime: "time",
    list[str]: "list",
}


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    description: str
    is_key: bool


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]

    @property
    def key(self) -> list[str]:
        return [column.name for column in self.columns if column.is_key]

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)


def _column(name: str, annotation: object) -> Column:
    declared, description, *marks = get_args(annotation)
    if isinstance(declared, UnionType):
        (declared,) = (member for member in get_args(declared) if member is not NoneType)
    return Column(name, _COLUMN_TYPES[declared], description, KEY in marks)


def _table(name: str, row_type: type[Row]) -> Table:
    hints = get_type_hints(row_type, include_extras=True)
    columns = tuple(_column(field, hints[field]) for field in row_type.__struct_fields__)
    return Table(name, row_type.__doc__ or "", columns)


def _leaderboard(tables: dict[str, Table]) -> Table:
    columns = tuple(
        replace(tables[table].column(column), name=name)
        for name, (table, column) in LEADERBOARD_COLUMNS.items()
    )
    return Table("leaderboard", LEADERBOARD_DESCRIPTION, columns)


TABLES: dict[str, Table] = {name: _table(name, row_type) for name, row_type in ROW_TYPES.items()}
TABLES["leaderboard"] = _leaderboard(TABLES)
