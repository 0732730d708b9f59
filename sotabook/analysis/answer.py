"""What a question returns, before it is printed or made a DataFrame."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the schema is slow to import
    from sotabook.output.schema import ColumnType

Columns = dict[str, "ColumnType"]


@dataclass(frozen=True)
class Answer:
    columns: Columns
    rows: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)  # what a reader must know about all the rows
