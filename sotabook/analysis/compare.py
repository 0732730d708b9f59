"""Results side by side, and the best of those that are alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sotabook.analysis.answer import Answer, free_name
from sotabook.analysis.board import Board, Entry, Issue, Metric
from sotabook.analysis.lookup import listing
from sotabook.errors import UsageError
from sotabook.output.schema import ColumnType
from sotabook.text import counted

# Numbers that read back as they are written: not `007`, `1.10` or `20%`.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.0|\.[0-9]{0,14}[1-9])?")

_DETAILS: dict[str, ColumnType] = {
    "result_date": "date",
    "from_origin_paper": "bool",
    "paper_id": "string",
    "paper_title": "string",
    "paper_url": "string",
    "code_url": "string",
    "result_id": "string",
}
_CONTEXT: dict[str, ColumnType] = {
    "benchmark_id": "string",
    "warnings": "string",
    "board_notes": "string",
}
_WINNER: dict[str, ColumnType] = {
    "method": "string",
    "metric": "string",
    "value": "float",
    "uncertainty": "float",
    "tied": "bool",
    "group_size": "int",
    "differing_keys": "list",
}


@dataclass(frozen=True)
class Comparison:
    """An answer about one board, with what a printed table needs beyond its rows."""

    answer: Answer
    entries: list[Entry]  # one for each row
    metric: Metric | None  # the one that orders the rows, with the direction that was used
    metric_columns: dict[str, str]  # column name to metric
    group_columns: list[str] | None = None  # None: the rows are all results, not winners


def side_by_side(
    board: Board, entries: list[Entry], metric_name: str | None, higher_is_better: bool | None
) -> Comparison:
    """A row a result, a column a loaded metric and configuration key; the best first."""
    loaded = [metric for metric in board.metrics if metric.loaded]
    if metric_name is None and loaded and board.primary_metric not in [m.name for m in loaded]:
        metric_name = loaded[0].name
    metric = None
    ranks: dict[str, int] = {}
    notes: list[str] = []
    if loaded or metric_name is not None:
        metric, notes = _directed(board.find_metric(metric_name), higher_is_better)
        if metric.higher_is_better is None:
            notes.append(f"not ranked: {_direction_request(metric)}")
        else:
            ranks = _ranks(entries, metric)
    entries = sorted(entries, key=lambda entry: ranks.get(entry.result_id, len(entries) + 1))
    notes += _board_notes(board, loaded, entries)

    taken = {"rank", "method", *_DETAILS, *_CONTEXT}
    metrics = {free_name(each.name, "metric", taken): each.name for each in loaded}
    keys = {free_name(label, "key", taken): key for key, label in board.key_labels().items()}
    key_types, key_cells = _key_columns(board, keys)
    rows = [
        {"rank": ranks.get(entry.result_id), "method": entry.method}
        | {column: _value(entry, name) for column, name in metrics.items()}
        | key_cells(entry)
        | _details(board, entry, notes)
        for entry in entries
    ]
    columns: dict[str, ColumnType] = {"rank": "int", "method": "string"}
    columns |= dict.fromkeys(metrics, "float")
    columns |= key_types | _DETAILS | _CONTEXT
    return Comparison(Answer(columns, rows, notes), entries, metric, metrics)


def best_of(
    board: Board,
    entries: list[Entry],
    metric_name: str | None,
    higher_is_better: bool | None,
    by: Sequence[str],
) -> Comparison:
    """The winner of each group of results that agree on the keys `by`; all of them in a tie."""
    metric, notes = _directed(board.find_metric(metric_name), higher_is_better)
    if metric.higher_is_better is None:
        raise UsageError(_direction_request(metric))
    taken = {*_WINNER, *_DETAILS, *_CONTEXT}
    asked = {board.find_key(key): key for key in by}
    keys = {free_name(name, "key", taken): key for key, name in asked.items()}
    key_types, key_cells = _key_columns(board, keys)
    scored = [entry for entry in entries if _value(entry, metric.name) is not None]
    if left_out := len(entries) - len(scored):
        notes.append(f"left out: {counted(left_out, 'result')} with no number for `{metric.name}`")
    groups = _groups(scored, keys.values())
    ranks = {key: rank for group in groups for key, rank in _ranks(group, metric).items()}
    # A loser with a doubtful number, such as 0.95 among percentages, may be the true winner.
    losers = [entry for entry in entries if ranks.get(entry.result_id) != 1]
    notes += [f"on other results, {line}" for line in warnings_of(losers)]
    notes += _board_notes(board, [metric], entries)

    labels = board.key_labels()
    rows, winners = [], []
    for group in groups:
        leaders = [entry for entry in group if ranks[entry.result_id] == 1]
        differing = [
            label
            for key, label in labels.items()
            if len({entry.setting_identity(key) for entry in group}) > 1
        ]
        for entry in leaders:
            score = entry.scores[metric.name]
            winner = {
                "method": entry.method,
                "metric": metric.name,
                "value": score.value,
                "uncertainty": score.uncertainty,
                "tied": len(leaders) > 1,
                "group_size": len(group),
                "differing_keys": differing,
            }
            rows.append(key_cells(entry) | winner | _details(board, entry, notes))
        winners += leaders
    answer = Answer(key_types | _WINNER | _DETAILS | _CONTEXT, rows, notes)
    return Comparison(answer, winners, metric, {"value": metric.name}, list(keys))


def warnings_of(entries: Iterable[Entry]) -> list[str]:
    """For a place below the rows, where each message must name its method."""
    return _summarize(
        Issue(code, message if entry.method in message else f"{entry.method}: {message}")
        for entry in entries
        for code, message in entry.warnings
    )


def _summarize(issues: Iterable[Issue]) -> list[str]:
    """One line a code, so that a hundred issues of one kind do not bury the others."""
    messages: dict[str, dict[str, None]] = {}
    for code, message in issues:
        messages.setdefault(code, {})[message] = None
    return [
        f"{code}: {'; '.join(list(texts)[:3])}"
        + (f"; and {len(texts) - 3:,} more in the `issues` table" if len(texts) > 3 else "")
        for code, texts in messages.items()
    ]


def _value(entry: Entry, metric: str) -> float | None:
    return entry.scores[metric].value if metric in entry.scores else None


def _directed(metric: Metric, higher_is_better: bool | None) -> tuple[Metric, list[str]]:
    if higher_is_better is None:
        return metric, []
    notes = []
    if metric.higher_is_better == (not higher_is_better):
        stated = "higher" if metric.higher_is_better else "lower"
        notes.append(
            f"direction reversed as asked: the data has {stated} `{metric.name}` as better"
        )
    return metric._replace(higher_is_better=higher_is_better), notes


def _direction_request(metric: Metric) -> str:
    return (
        f"the direction of `{metric.name}` is unknown; give --higher-is-better or "
        "--lower-is-better (in Python, higher_is_better=True or False)"
    )


def _ranks(entries: list[Entry], metric: Metric) -> dict[str, int]:
    """Among these entries only. Ties share a rank: 1, 2, 2, 4."""
    values = {
        entry.result_id: value
        for entry in entries
        if (value := _value(entry, metric.name)) is not None
    }
    places: dict[float, int] = {}
    for place, value in enumerate(sorted(values.values(), reverse=bool(metric.higher_is_better))):
        places.setdefault(value, place + 1)
    return {result_id: places[value] for result_id, value in values.items()}


def _groups(entries: list[Entry], keys: Iterable[str]) -> list[list[Entry]]:
    """Numbers in their order, then text, then the results that lack the key."""
    groups: dict[tuple[Any, ...], list[Entry]] = {}
    for entry in entries:
        identity = tuple((key not in entry.settings, entry.setting_identity(key)) for key in keys)
        groups.setdefault(identity, []).append(entry)
    return [groups[identity] for identity in sorted(groups)]


def _key_columns(
    board: Board, keys: dict[str, str]
) -> tuple[dict[str, ColumnType], Callable[[Entry], dict[str, Any]]]:
    """A key's column holds numbers if all its values on the board are plain numbers, else text."""
    types: dict[str, ColumnType] = {}
    for column, key in keys.items():
        texts = [text for entry in board.entries if (text := entry.setting_text(key)) is not None]
        if not all(map(_PLAIN_NUMBER.fullmatch, texts)):
            types[column] = "string"
        else:
            types[column] = "float" if any("." in text for text in texts) else "int"
    readers: dict[str, Callable[[str], object]] = {"string": str, "float": float, "int": int}

    def cells(entry: Entry) -> dict[str, Any]:
        texts = {column: entry.setting_text(key) for column, key in keys.items()}
        return {
            column: None if text is None else readers[types[column]](text)
            for column, text in texts.items()
        }

    return types, cells


def _details(board: Board, entry: Entry, notes: list[str]) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in _DETAILS} | {
        "benchmark_id": board.benchmark_id,
        "warnings": " | ".join(_summarize(entry.warnings)) or None,
        "board_notes": " | ".join(notes) or None,
    }


def _board_notes(board: Board, used: list[Metric], entries: list[Entry]) -> list[str]:
    notes = []
    if not entries:
        notes.append("no result fits the filters" if board.entries else "the board has no results")
    if partial := [metric.name for metric in used if not metric.complete]:
        notes.append(
            f"incomplete: not all of {listing(partial)} was read, so the best may be missing"
        )
    if missing := [metric.name for metric in board.metrics if not metric.loaded]:
        notes.append(f"incomplete: the scores of {listing(missing)} are not loaded")
    if not (board.complete or partial or missing):
        notes.append("incomplete: some pages of this board are missing or out of date")
    return notes + _summarize(board.issues)
