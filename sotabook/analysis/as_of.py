"""From what a person types to one snapshot."""

import datetime as dt
import re
from pathlib import Path

from sotabook.errors import UsageError
from sotabook.output.snapshots import SnapshotFolder, open_snapshot, snapshot_names

_TIME = re.compile(r"[0-9]{4}[-0-9T:Z._ ]*")
_WHOLE_NAME = re.compile(r"[-0-9]{10}T[0-9]{6}\.[0-9]{3}Z")
_FULL_TIME = "%Y%m%d%H%M%S"


def find_snapshot(data: Path, when: str | None) -> SnapshotFolder:
    """The latest snapshot, or the kept one that a name or a date means."""
    if when is None:
        return open_snapshot(data)
    latest = open_snapshot(data)
    names = [*(name for name in snapshot_names(data) if name < latest.name), latest.name]
    name = name_as_of(when, names)
    given = Path(when).name
    if _WHOLE_NAME.fullmatch(given) and name != given:  # a name promises those very tables
        raise UsageError(f"{data} has no snapshot {given}; the newest are {', '.join(names[-3:])}")
    if name is None:
        raise UsageError(f"no snapshot in {data} is as old as {when}; the oldest is {names[0]}")
    return latest if name == latest.name else open_snapshot(data, name)


def name_as_of(given: str, names: list[str]) -> str | None:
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
