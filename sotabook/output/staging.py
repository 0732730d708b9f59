"""Making a snapshot visible in one step.

A snapshot is written to a hidden folder and sealed there. Once the archive has recorded it, the
folder is renamed and `latest` is replaced; a run that dies in between is finished by the next.
"""

import datetime as dt
import os
import shutil
from pathlib import Path

import msgspec

from sotabook.errors import DataFolderError
from sotabook.output.snapshots import MANIFEST, Manifest, snapshot_names

_NAME_FORMAT = "%Y-%m-%dT%H%M%S.%f"


def new_name(data: Path, moment: dt.datetime, previous: str | None) -> str:
    """A name from the time, which sorts after every earlier one even if the clock was set back."""
    for name in (*snapshot_names(data), previous or ""):
        try:
            earlier = dt.datetime.strptime(name, f"{_NAME_FORMAT}%z")
        except ValueError:
            continue
        moment = max(moment, earlier + dt.timedelta(milliseconds=1))
    return f"{moment:{_NAME_FORMAT}}"[:-3] + "Z"


def hidden_folder(data: Path, name: str) -> Path:
    return data / "snapshots" / f".{name}"


def seal(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    for path in (*folder.iterdir(), folder, folder.parent):
        _flush(path)


def settle(data: Path, name: str | None) -> None:
    """Show the snapshot that the archive names, and clear away what dead runs left half-made."""
    if name:
        _reveal(data, name)
    for leftover in data.glob("snapshots/.[0-9]*Z"):
        shutil.rmtree(leftover)


def remove(data: Path, name: str) -> None:
    """Hide a snapshot before deleting it, so that no reader finds half of one."""
    shutil.rmtree((data / "snapshots" / name).rename(hidden_folder(data, name)))


def _reveal(data: Path, name: str) -> None:
    target, latest = Path("snapshots", name), data / "latest"
    if hidden_folder(data, name).is_dir():
        hidden_folder(data, name).rename(data / target)
        _flush(data / "snapshots")
    if not (data / target).is_dir() or (latest.is_symlink() and latest.readlink() == target):
        return
    if latest.is_dir() and not latest.is_symlink():
        raise DataFolderError(
            f"{latest} should be a link, and is a folder, as after a copy that followed links; "
            "delete it, and the next run makes the link again"
        )
    draft = data / ".latest"
    draft.unlink(missing_ok=True)
    draft.symlink_to(target, target_is_directory=True)
    draft.replace(latest)
    _flush(data)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
