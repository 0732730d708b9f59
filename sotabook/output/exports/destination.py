"""Putting an export in place whole, over nothing but an earlier export."""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sotabook.errors import SotabookError, UsageError

LISTING = ".sotabook-export"  # names all that an export put in its folder, in the order of `_walk`
_LEFT_BY_FILE_BROWSERS = {".DS_Store", "Thumbs.db"}


@contextmanager
def new_file(path: Path, is_earlier_export: Callable[[Path], bool]) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block ends well."""
    target = Path(os.path.realpath(path))

    def check() -> None:
        if not os.path.lexists(target):
            return
        if not target.is_file():
            raise UsageError(f"this format is one file, and {path} is not a file; name one with -o")
        if target.stat().st_size and not is_earlier_export(target):
            raise UsageError(
                f"{path} is not an export in this format as sotabook left it; "
                "remove it, or choose another -o"
            )

    check()
    with _workspace(path, target) as workspace:
        yield workspace / target.name
        check()  # writing may have taken minutes
        (workspace / target.name).replace(target)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which takes the place of `path` if the block ends well."""
    target = Path(os.path.realpath(path))
    _check_folder(path, target)
    with _workspace(path, target) as workspace:
        new, old = workspace / "new", workspace / "old"
        new.mkdir()
        yield new
        with (new / LISTING).open("w", encoding="utf-8") as listing:
            listing.writelines(f"{name}\n" for name in _walk(new))
        _check_folder(path, target)
        try:
            if target.exists():
                shutil.copymode(target, new)
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def _check_folder(path: Path, target: Path) -> None:
    if not os.path.lexists(target):
        return
    if not target.is_dir():
        raise UsageError(f"this format is a folder, and {path} is not one; name a folder with -o")
    if target == Path.cwd() or target.is_mount():
        raise UsageError(
            f"an export replaces its folder whole, which the current folder or a mount point "
            f"cannot be; name one inside it, as in -o {path / 'export'}"
        )
    if (stranger := _first_unlisted(target)) is not None:
        raise UsageError(
            f"{path} holds {stranger}, which no export wrote; name a new or empty folder with -o"
        )


def _first_unlisted(folder: Path) -> str | None:
    if not (folder / LISTING).is_file():
        return next(_walk(folder), None)
    with (folder / LISTING).open(encoding="utf-8", errors="replace") as listing:
        # Both are in one order, so `in` only ever reads on, and millions of names fit.
        return next((name for name in _walk(folder) if f"{name}\n" not in listing), None)


def _walk(folder: Path) -> Iterator[str]:
    """Every file, folder and link below, in a fixed order."""
    for parent, folders, files in os.walk(folder, onerror=_raise):
        folders.sort()
        prefix = Path(parent).relative_to(folder)
        yield from (f"{prefix / name}/" for name in folders)
        ours = set(files) - _LEFT_BY_FILE_BROWSERS - ({LISTING} if not prefix.parts else set())
        yield from (str(prefix / name) for name in sorted(ours))


def _raise(error: OSError) -> None:
    raise error


@contextmanager
def _workspace(path: Path, target: Path) -> Iterator[Path]:
    """An empty folder beside the target. Its name is fixed, so a killed run's is cleared."""
    workspace = target.with_name(f".{target.name}.sotabook-partial")
    try:
        workspace.mkdir(parents=True, exist_ok=True)
        lock = os.open(workspace, os.O_RDONLY | os.O_NOFOLLOW)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            with _emptied(workspace) as inner:
                yield inner
        finally:
            os.close(lock)
    except BlockingIOError as error:
        raise SotabookError(
            f"another export is writing {path}; wait, or choose another -o"
        ) from error
    except OSError as error:
        raise SotabookError(
            f"{path} could not be written, and is as it was: {error.strerror or error}"
        ) from error


@contextmanager
def _emptied(workspace: Path) -> Iterator[Path]:
    inner = workspace / "work"
    shutil.rmtree(inner, ignore_errors=True)
    inner.mkdir()
    try:
        yield inner
    finally:
        shutil.rmtree(workspace, ignore_errors=True)
