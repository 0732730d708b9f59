"""Reads the metric columns of a table into metrics and scores."""

import re
from collections import Counter

from sotabook.parsers.directions import read_direction
from sotabook.parsers.tables.grid import Cell
from sotabook.parsers.tables.table import Table
from sotabook.parsers.values import read_value, split_values, uses_decimal_comma
from sotabook.records import Issue, Metric, Score

_STATED_DIRECTION = re.compile(r"(?i)\b(?:(lower|smaller)|higher|larger)\b[\w ,]{0,30}? better\b")
_SENTENCE_END = re.compile(r"(?<=[.;!?]) ")
_UNIT_IN_HEADER = re.compile(r"[(\[](%|ms|s|sec|fps|dB|ms/im|img/s|tokens/s)[)\]]", re.I)


class ScoreReader:
    """The scores of one board; `metrics` holds those that have had a score so far."""

    def __init__(self, table: Table, columns: list[int], issues: list[Issue]) -> None:
        prose = [*table.around.prose, table.around.caption or ""]
        sentences = (s for text in prose if "better" in text for s in _SENTENCE_END.split(text))
        self._hints = [(s, not m[1]) for s in sentences for m in _STATED_DIRECTION.finditer(s)][:20]
        self._issues = issues
        self._headers = {index: [cell.text for cell in table.header[index]] for index in columns}
        self._labels = _distinct(table, columns, issues)
        self._commas = {i: uses_decimal_comma([c.text for c in table.column(i)]) for i in columns}
        self._metrics: dict[tuple[int, str], Metric] = {}
        self._units: dict[str, set[str]] = {}

    @property
    def metrics(self) -> list[Metric]:
        metrics = [self._metrics[key] for key in sorted(self._metrics, key=lambda key: key[0])]
        for metric in metrics:
            if len(units := self._units[metric.name]) == 1:
                (metric.unit,) = units
            if metric.direction_source not in ("stated", "arrow"):
                self._direct_from_prose(metric, is_alone=len(metrics) == 1)
        return metrics

    def read(self, cells: list[Cell]) -> list[Score]:
        scores = []
        for index, label in self._labels.items():
            cell = cells[index]
            for name, text in _split(self._headers[index], cell.text) or [(label, cell.text)]:
                if score := self._score(index, name, text, cell):
                    scores.append(score)
        return scores

    def _score(self, index: int, label: str, text: str, cell: Cell) -> Score | None:
        value = read_value(text, decimal_comma=self._commas[index])
        if value is None:
            return None
        metric = self._metrics.get((index, label)) or self._add_metric(index, label)
        if value.unit:
            self._units[metric.name].add(value.unit)
        # Two lines of a cell are two values, though `84 300` on one line is one.
        is_stacked = sum(part.text[0].isdigit() for part in cell.parts) > 1 and text == cell.text
        if value.number is None or is_stacked:
            message = f"`{text}` under `{metric.name}` is no single number; kept its text"
            self._issues.append(Issue("bad-value", "warning", message, cell.line))
            return Score(metric.name, None, text, line=cell.line)
        return Score(metric.name, value.number, text, value.uncertainty, cell.line)

    def _add_metric(self, index: int, label: str) -> Metric:
        name, higher_is_better, source = read_direction(label)
        name = base = name or label
        ordinal = 1
        while name in self._units:
            ordinal += 1
            name = f"{base} ({ordinal})"
        unit = _UNIT_IN_HEADER.search(label)
        self._units[name] = set()
        metric = Metric(name, unit[1] if unit else None, higher_is_better, source)
        self._metrics[index, label] = metric
        return metric

    def _direct_from_prose(self, metric: Metric, is_alone: bool) -> None:
        """`Lower is better` above a table counts for its only metric, or for those it names."""
        stated = {
            higher_is_better
            for sentence, higher_is_better in self._hints
            if (is_alone and metric.higher_is_better is None)
            or re.search(rf"(?i)(?<!\w){re.escape(metric.name)}(?!\w)", sentence)
        }
        if len(stated) == 1:
            metric.higher_is_better, metric.direction_source = stated.pop(), "stated"


def _split(header: list[str], text: str) -> list[tuple[str, str]]:
    """`85.2/90.1` below `Test` and `EM/F1` is `Test EM` and `Test F1`."""
    *upper, names = header or [""]
    if "&" in text:
        names, text = names.replace("&", "/"), text.replace("&", "/")
    return [(" ".join([*upper, name]), part) for name, part in split_values(names, text) or []]


def _distinct(table: Table, columns: list[int], issues: list[Issue]) -> dict[int, str]:
    labels = table.labels
    for label, count in Counter(labels[index] for index in columns).items():
        if count > 1:
            message = f"{count} columns are headed `{label}`; the later ones got a number"
            issues.append(Issue("metric-name-repeated", "warning", message, table.line))
    return {index: labels[index] or f"Column {index + 1}" for index in columns}
