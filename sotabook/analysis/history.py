"""What changed between two snapshots, with new best results first."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from sotabook.analysis.answer import Answer
from sotabook.analysis.database import select
from sotabook.analysis.netting import Change, net
from sotabook.analysis.span import Span
from sotabook.output.schema import ColumnType
from sotabook.output.snapshots import SnapshotFolder
from sotabook.parsers.values import read_value
from sotabook.text import counted

_COLUMNS: dict[str, ColumnType] = {
    "new_best": "bool",
    "cause": "string",
    "entity": "string",
    "change": "string",
    "title": "string",
    "method": "string",
    "metric": "string",
    "field": "string",
    "old": "string",
    "new": "string",
    "best": "string",
    "previous_best": "string",
    "previous_best_method": "string",
    "tied": "bool",
    "benchmark_id": "string",
    "result_id": "string",
    "snapshot": "string",
}
_ENTITIES = ["benchmark", "result", "score"]


class _Ranked(NamedTuple):
    benchmark_id: str
    metric: str
    result_id: str
    method: str
    text: str
    merit: float  # the value, negated where lower is better
    sign: int


def changes_in(span: Span) -> Answer:
    query = (
        f"SELECT {', '.join(Change._fields)} FROM {{changes}} "
        "WHERE snapshot > $old ORDER BY snapshot"
    )
    changes, returned = net(Change(*row) for row in select(span.new, query, old=span.old or ""))
    notes = []
    if returned and span.old_folder:
        changes = _with_changes_while_away(changes, returned, span.old_folder, span.new)
    elif returned:
        notes.append(
            f"{counted(len(returned), 'result or benchmark')} went and came back; the older "
            "snapshot is pruned, so scores that changed while they were away are not shown"
        )
    changes.sort(key=_order)
    titles, methods = _names(span.new, changes)
    bests = list(_new_bests(span.new, changes))
    told = {change for change, _ in bests}
    rows = [
        dict.fromkeys(_COLUMNS)
        | change._asdict()
        | {
            "new_best": bool(details),
            "title": titles.get(change.benchmark_id),
            "method": methods.get((change.benchmark_id, change.result_id)),
        }
        | details
        for change, details in [*bests, *((each, {}) for each in changes if each not in told)]
    ]
    return Answer(_COLUMNS, rows, notes)


def _order(change: Change) -> tuple[object, ...]:
    return (
        change.cause != "site",
        change.benchmark_id,
        _ENTITIES.index(change.entity),
        change.change,
        *(part or "" for part in change.subject),
    )


def _on_boards(
    folder: SnapshotFolder, columns: str, table: str, changes: Iterable[Change], more: str = ""
) -> list[tuple[Any, ...]]:
    """Rows of the boards that `changes` concern. JSON binds far faster than a long list."""
    boards = json.dumps(list({change.benchmark_id for change in changes}))
    query = (
        f"SELECT {columns} FROM {{{table}}} "
        f"WHERE benchmark_id IN (SELECT unnest(from_json($boards, '[\"VARCHAR\"]'))) {more}"
    )
    return select(folder, query, boards=boards)


def _names(
    folder: SnapshotFolder, changes: list[Change]
) -> tuple[dict[str, str | None], dict[tuple[str, str | None], str | None]]:
    """Titles and methods: today's, or for what is gone the one that its removal recorded."""
    gone = [change for change in changes if change.change == "removed"]
    titles = {each.benchmark_id: each.old for each in gone if each.entity == "benchmark"}
    methods = {
        (each.benchmark_id, each.result_id): each.old for each in gone if each.entity == "result"
    }
    titles.update(_on_boards(folder, "benchmark_id, title", "benchmarks", changes))
    of_results = (change for change in changes if change.result_id)
    for board, result, method in _on_boards(
        folder, "benchmark_id, result_id, method", "results", of_results
    ):
        methods[board, result] = method
    return titles, methods


def _new_bests(
    folder: SnapshotFolder, changes: list[Change]
) -> Iterator[tuple[Change, dict[str, object]]]:
    """Scores that the site added or improved and that now lead their metric."""
    reread = {change.subject for change in changes if change.cause != "site"}
    news = {
        (change.benchmark_id, change.result_id, change.metric): change
        for change in changes
        if change.subject not in reread
        and change.change != "removed"
        and change.result_id
        and change.subject[-1] is None
    }
    sign = "(CASE WHEN higher_is_better THEN 1 ELSE -1 END)"
    ranked = _on_boards(
        folder,
        f"benchmark_id, metric, result_id, method, value_text, value * {sign} AS merit, {sign}",
        "leaderboard",
        news.values(),
        "AND metric_rank IS NOT NULL ORDER BY benchmark_id, metric, merit DESC, result_id",
    )
    for (board, metric), group in groupby(ranked, key=lambda row: row[:2]):
        scores = [
            (
                score,
                news.get((board, score.result_id, None))
                or news.get((board, score.result_id, metric)),
            )
            for score in map(_Ranked._make, group)
        ]
        leaders = [(score, change) for score, change in scores if score.merit == scores[0][0].merit]
        earlier = [before for score, change in scores if (before := _before(score, change))]
        if not earlier:
            continue  # a metric's first scores beat nothing
        previous = max(earlier, key=lambda score: score.merit)
        for score, change in leaders:
            before = _before(score, change)
            improved = before is None or before.merit < score.merit
            if change and improved and score.merit >= previous.merit:
                yield (
                    change,
                    {
                        "metric": metric,
                        "best": score.text,
                        "previous_best": previous.text,
                        "previous_best_method": previous.method,
                        "tied": len(leaders) > 1,
                    },
                )


def _before(score: _Ranked, change: Change | None) -> _Ranked | None:
    """The score as it stood before the site changed it."""
    if change is None:
        return score
    old = read_value(change.old) if change.old and change.change == "changed" else None
    if old is None or old.number is None:
        return None
    return score._replace(text=str(change.old), merit=old.number * score.sign)


def _with_changes_while_away(
    changes: list[Change], returned: list[Change], old: SnapshotFolder, new: SnapshotFolder
) -> list[Change]:
    """For what was removed and added again, results and scores come from the snapshots."""
    returns = {(change.benchmark_id, change.result_id): change for change in returned}

    def return_of(board: str, result: str | None) -> Change | None:
        return returns.get((board, None)) or returns.get((board, result))

    def contents(folder: SnapshotFolder) -> dict[tuple[Any, ...], str]:
        rows = _on_boards(folder, "benchmark_id, result_id, NULL, method", "results", returned)
        rows += _on_boards(
            folder, "benchmark_id, result_id, metric, value_text", "scores", returned
        )
        return {row[:3]: row[3] for row in rows if return_of(*row[:2])}

    before, after = contents(old), contents(new)
    kept = [
        change
        for change in changes
        if not (change.result_id and change.subject[-1] is None)
        or not return_of(change.benchmark_id, change.result_id)
    ]
    for key in before | after:
        board, result, metric = key
        was, now = before.get(key), after.get(key)
        in_both = (board, result, None) in before and (board, result, None) in after
        if was != now and in_both == (metric is not None) and (back := return_of(board, result)):
            kind = "added" if was is None else "removed" if now is None else "changed"
            entity, field = "score" if metric else "result", "value" if kind == "changed" else None
            kept.append(
                Change(
                    back.snapshot, back.cause, entity, kind, board, result, metric, field, was, now
                )
            )
    return kept
