"""From `diff`'s arguments to the two snapshots that it compares."""

from dataclasses import dataclass
from pathlib import Path

from sotabook.analysis.as_of import name_as_of
from sotabook.analysis.database import select
from sotabook.errors import UsageError
from sotabook.output.snapshots import SnapshotFolder, open_snapshot, snapshot_names


@dataclass(frozen=True)
class Span:
    old: str | None  # None: from the first snapshot, whose name may be lost
    new: SnapshotFolder
    old_folder: SnapshotFolder | None  # None where it was pruned

    def __str__(self) -> str:
        return f"from {self.old or 'the first snapshot'} to {self.new.name}"


def find_span(data: Path, old: str | None, new: str | None) -> Span:
    latest = open_snapshot(data)
    kept = set(snapshot_names(data))
    # A pruned snapshot lives on in the changes that it brought.
    recorded = {name for (name,) in select(latest, "SELECT DISTINCT snapshot FROM {changes}")}
    names = sorted(name for name in kept | recorded | {latest.name} if name <= latest.name)

    new_name = name_as_of(new or "latest", names)
    if new_name is None:
        raise UsageError(f"no snapshot is as old as {new}; the oldest known is {names[0]}")
    if new_name != latest.name and new_name not in kept:
        raise UsageError(f"snapshot {new_name} was pruned; only OLD may be a pruned one")
    if old is None:
        old_name = max((name for name in names if name < new_name), default=None)
    else:
        old_name = name_as_of(old, names)
    if old_name and old_name > new_name:
        raise UsageError(f"OLD ({old_name}) is later than NEW ({new_name}); swap them")
    return Span(
        old_name,
        latest if new_name == latest.name else open_snapshot(data, new_name),
        open_snapshot(data, old_name) if old_name in kept else None,
    )
