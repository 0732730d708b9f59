"""Tables that name the metric in each row, not in the header, get a column for each metric."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import BLANK, Cell
from sotabook.parsers.tables.table import (
    NotALeaderboardError,
    Row,
    Table,
    holds_numbers,
    is_missing,
)
from sotabook.records import Issue

_MAX_METRICS = 100
_LABELLED_SCORE = re.compile(
    r" ?([^\W\d][^:：()]{0,40}+)[:：] ?([-−]?\d[\d.,]*+ ?%?(?: ?± ?[\d.]++)?)(?= |$)[,;]?"
)

_SCORE_THEN_NAME = re.compile(r"(?P<score>\d++\.\d++%?) (?P<name>[A-Za-z][\w @-]{0,40}+)")
_NAME_THEN_SCORE = re.compile(r"(?P<name>[A-Za-z][\w @-]{0,40}) (?P<score>\d++\.\d++%?)")

Entry = tuple[Row, str, Cell]  # a row without its score, the metric's name, and the score


def widen(table: Table) -> Table:
    """`Metric | Value` columns, or cells such as `BLEU: 28.4`; other tables stay as they are."""
    labels = table.labels
    names = _find(labels, words.METRIC_LABEL)
    values = _find(labels, words.VALUE_LABEL)
    if names is not None and values is not None and holds_numbers(table.column(values)):
        entries = [(row, row.cells[names].text, row.cells[values]) for row in table.rows]
        if all(name for _, name, _ in entries):
            return _pivot(table, entries, {names, values})
    for index in (names, values):
        if index is not None and _has_labelled_scores(table.column(index)):
            dataset = _find(labels, words.DATASET)
            entries = [e for row in table.rows for e in _unpack(row, index, dataset, table.issues)]
            return _pivot(table, entries, {index})
    return table


def _find(labels: list[str], kind: words.Words) -> int | None:
    return next((index for index, label in enumerate(labels) if kind.name(label)), None)


def _labelled_scores(text: str) -> list[tuple[str, str]]:
    """Every `name: number` of a text that holds nothing else; one metric needs no colon."""
    scores, position = [], 0
    while found := _LABELLED_SCORE.match(text, position):
        scores.append((found[1].strip(), found[2].strip()))
        position = found.end()
    if position == len(text):
        return scores
    found = _SCORE_THEN_NAME.fullmatch(text) or _NAME_THEN_SCORE.fullmatch(text)
    return (
        [(found["name"], found["score"])] if found and words.MEASURE.are_in(found["name"]) else []
    )


def _has_labelled_scores(cells: list[Cell]) -> bool:
    return 2 * sum(any(_labelled_scores(p.text) for p in cell.parts) for cell in cells) >= len(
        cells
    )


def _items(cell: Cell) -> list[str]:
    return [part.text for part in cell.parts if part.text.strip(".…")]


def _unpack(row: Row, column: int, dataset: int | None, issues: list[Issue]) -> Iterator[Entry]:
    """A cell may list scores for several datasets: in their order, or each below its name."""
    cell = row.cells[column]
    datasets = _items(row.cells[dataset]) if dataset is not None else []
    lines = _items(cell)
    in_order = len(lines) == len(datasets) and not set(lines) & set(datasets)
    current = datasets[0] if len(datasets) == 1 else None
    for number, text in enumerate(lines):
        if text in datasets or is_missing(text):
            current = text if text in datasets else current
            continue
        current = datasets[number] if in_order else current
        scores = _labelled_scores(text) if current or not datasets else []
        if not scores:
            message = f"`{text}` does not tell its metric, value and dataset; it was left out"
            issues.append(Issue("cell-not-read", "warning", message, cell.line))
        cells = list(row.cells)
        if dataset is not None and current:
            cells[dataset] = Cell.of(current, cell.line)
        for name, value in scores:
            yield Row(cells, row.group), name, Cell.of(value, cell.line)


def _pivot(table: Table, entries: list[Entry], used: set[int]) -> Table:
    kept = [index for index in range(len(table.header)) if index not in used]
    metrics = list(dict.fromkeys(name for _, name, _ in entries))
    merged: list[tuple[Row, dict[str, Cell]]] = []
    latest: dict[tuple[str | None, ...], dict[str, Cell]] = {}
    for row, name, score in entries:
        key = (row.group, *(row.cells[index].text for index in kept))
        if key not in latest or name in latest[key]:
            latest[key] = {}
            merged.append((row, latest[key]))
        latest[key][name] = score
    if len(metrics) > _MAX_METRICS:
        raise NotALeaderboardError(f"its rows name over {_MAX_METRICS} different metrics")
    header = [table.header[index] for index in kept] + [[Cell.of(name)] for name in metrics]
    rows = [
        Row([row.cells[i] for i in kept] + [scores.get(m, BLANK) for m in metrics], row.group)
        for row, scores in merged
    ]
    return replace(table, header=header, rows=rows)
