"""How a result or benchmark changed between its removal and its return."""

from typing import Any

from sotabook.analysis.database import select_on_boards
from sotabook.analysis.netting import Change
from sotabook.output.snapshots import SnapshotFolder


def with_changes_while_away(
    changes: list[Change], returned: list[Change], old: SnapshotFolder, new: SnapshotFolder
) -> list[Change]:
    """For what was removed and added again, results and scores come from the snapshots."""
    returns = {(change.benchmark_id, change.result_id): change for change in returned}
    boards = [change.benchmark_id for change in returned]

    def return_of(board: str, result: str | None) -> Change | None:
        return returns.get((board, None)) or returns.get((board, result))

    def contents(folder: SnapshotFolder) -> dict[tuple[Any, ...], str]:
        rows = select_on_boards(folder, "benchmark_id, result_id, NULL, method", "results", boards)
        rows += select_on_boards(
            folder, "benchmark_id, result_id, metric, value_text", "scores", boards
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
