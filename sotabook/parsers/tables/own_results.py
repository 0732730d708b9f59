"""A model's own page lists its results without naming it: `Dataset | Accuracy | F1`."""

import re
from dataclasses import replace

from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import Cell
from sotabook.parsers.tables.naming import clean_heading
from sotabook.parsers.tables.roles import Role
from sotabook.parsers.tables.table import Row, Table
from sotabook.records import Issue

_NAME_IN_TITLE = re.compile(r"(?i)(?:model card(?: for|:) )?([^\s:]++(?: [^\s:]++){0,2}+)(?::|$)")


def with_method_from_title(table: Table, roles: list[Role]) -> Table | None:
    """The table with a method column in front, if the page is plainly about one method."""
    headings = table.around.headings
    if (
        Role.METHOD in roles
        or not headings
        or not any(map(words.RESULTS.are_in, headings[1:] + tuple(table.around.nearest)))
    ):
        return None
    metrics = [
        label for label, role in zip(table.labels, roles, strict=True) if role is Role.METRIC
    ]
    if not any(words.MEASURE.are_in(m) and not words.EVERYDAY_MEASURE.are_in(m) for m in metrics):
        return None
    # Rows that are not datasets would be classes, languages or the steps of a training log.
    if Role.DATASET not in roles and len(table.rows) > 1:
        return None
    found = _NAME_IN_TITLE.match(clean_heading(headings[0]))
    if not found or not _may_be_method(name := found[1]):
        return None
    message = f"the table names no method; took `{name}` from the page's title"
    return replace(
        table,
        header=[[Cell.of("Model")], *table.header],
        rows=[Row([Cell.of(name, row.line), *row.cells], row.group) for row in table.rows],
        issues=[*table.issues, Issue("method-from-title", "warning", message, table.line)],
    )


def _may_be_method(name: str) -> bool:
    kinds = (words.RESULTS, words.TASK, words.DATASET, words.BENCHMARK)
    if any(kind.are_in(name) for kind in kinds) or words.GENERIC.name(name):
        return False
    return " " not in name or words.is_model(name)
