"""Finding and opening published snapshots."""

import datetime as dt
import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from sotabook.errors import DataFolderError, NewerFormatError

SNAPSHOT_FORMAT = 1
MANIFEST = "manifest.json"


class TableFile(msgspec.Struct):
    file: str
    rows: int
    sha256: str


class Manifest(msgspec.Struct):
    format_version: int
    snapshot: str
    created_at: dt.datetime
    sotabook_version: str
    sources: list[str]
    tables: dict[str, TableFile]


class _Versioned(msgspec.Struct):
    format_version: int


@dataclass(frozen=True)
class SnapshotFolder:
    """One snapshot, by its real path: a later publish does not move it."""

    path: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.manifest.snapshot

    def file(self, table: str) -> Path:
        return self.path / f"{table}.parquet"

    def is_intact(self) -> bool:
        return all(
            self.file(table).is_file() and file_sha256(self.file(table)) == entry.sha256
            for table, entry in self.manifest.tables.items()
        )


def snapshot_names(data: Path) -> list[str]:
    """The published snapshots, oldest first."""
    return sorted(found.parent.name for found in data.glob(f"snapshots/[!.]*/{MANIFEST}"))


def open_snapshot(data: Path, name: str | None = None) -> SnapshotFolder:
    """Open the latest or the named snapshot. `data` may also be a snapshot's own folder."""
    names = snapshot_names(data)
    if name not in (None, "latest"):
        if name not in names:
            known = ", ".join(names[-5:]) or "none"
            raise DataFolderError(f"{data} has no snapshot {name}; the newest are: {known}")
        return _read(data / "snapshots" / name)
    for folder in (data / "latest", data):
        if (folder / MANIFEST).is_file():
            return _read(folder)
    if names:  # zip files and object stores drop the link
        return _read(data / "snapshots" / names[-1])
    raise DataFolderError(
        f"{data} holds no snapshot; run `sotabook crawl URL` or `sotabook import PATH`, "
        "or name another folder with --data (the demo's is demo-data)"
    )


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(folder: Path) -> SnapshotFolder:
    folder = folder.resolve()
    try:
        text = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > SNAPSHOT_FORMAT:
            raise NewerFormatError(folder, version, SNAPSHOT_FORMAT)
        return SnapshotFolder(folder, msgspec.json.decode(text, type=Manifest))
    except (OSError, msgspec.DecodeError) as error:
        raise DataFolderError(
            f"{folder / MANIFEST} cannot be read ({error}); `sotabook build` makes a new snapshot"
        ) from error
