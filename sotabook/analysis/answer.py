"""What a question returns, before it is printed or made a DataFrame."""

from dataclasses import dataclass, field
from typing import Any

from sotabook.output.schema import ColumnType


@dataclass(frozen=True)
class Answer:
    columns: dict[str, ColumnType]
    rows: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)  # what a reader must know about all the rows


def free_name(name: str, kind: str, taken: set[str]) -> str:
    """A metric or key may be called `method`; it then gets its kind added. Updates `taken`."""
    while name in taken:
        name = f"{name} ({kind})"
    taken.add(name)
    return name
