"""From `diff`'s arguments to the two snapshots that it compares."""

import datetime as dt
import re
from dataclasses import dataclass
from pathlib import Path

from sotabook.analysis.database import select
from sotabook.errors import UsageError
from sotabook.output.snapshots import SnapshotFolder, open_snapshot, snapshot_names

_TIME = re.compile(r"[0-9]{4}[-0-9T:Z._ ]*")
_FULL_TIME = "%Y%m%d%H%M%S"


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

    new_name = _resolve(new or "latest", names)
    if new_name is None:
        raise UsageError(f"no snapshot is as old as {new}; the oldest known is {names[0]}")
    if new_name != latest.name and new_name not in kept:
        raise UsageError(f"snapshot {new_name} was pruned; only OLD may be a pruned one")
    if old is None:
        old_name = max((name for name in names if name < new_name), default=None)
    else:
        old_name = _resolve(old, names)
    if old_name and old_name > new_name:
        raise UsageError(f"OLD ({old_name}) is later than NEW ({new_name}); swap them")
    return Span(
        old_name,
        latest if new_name == latest.name else open_snapshot(data, new_name),
        open_snapshot(data, old_name) if old_name in kept else None,
    )


def _resolve(given: str, names: list[str]) -> str | None:
    """A name, or the newest snapshot by the end of a date or of the start of a name."""
    name = Path(given).name  # as a shell completes it: data/snapshots/NAME/
    if name == "latest":
        return names[-1]
    if name in names:
        return name
    digits = _digits(name)
    if not (_TIME.fullmatch(name) and _is_time(digits)):
        raise UsageError(
            f"`{given}` is no snapshot and no date such as 2026-04-08; "
            f"the newest snapshots are {', '.join(names[-3:])}"
        )
    return max((each for each in names if _digits(each)[: len(digits)] <= digits), default=None)


def _digits(name: str) -> str:
    return re.sub("[^0-9]", "", name)


def _is_time(digits: str) -> bool:
    earliest = "00000101000000"
    whole_fields = digits[: min(len(digits) // 2 * 2, len(earliest))]
    try:
        dt.datetime.strptime(f"{whole_fields}{earliest[len(whole_fields) :]}Z", f"{_FULL_TIME}%z")
    except ValueError:
        return False
    return True
