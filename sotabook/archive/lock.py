"""One writer a data folder. The system drops the lock with its process, so none goes stale."""

import datetime as dt
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sotabook.errors import DataFolderError


@contextmanager
def exclusive(data: Path, command: str) -> Iterator[None]:
    path = data / ".lock"
    try:
        data.mkdir(parents=True, exist_ok=True)
        file = path.open("ab", buffering=0)
    except OSError as error:
        raise DataFolderError(
            f"{data} cannot be written to ({error.strerror}); mend that, or choose another --data"
        ) from error
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            holder = path.read_text("utf-8", "replace") or "run"
            raise DataFolderError(
                f"{data} is in use by another {holder}; wait, or choose another --data"
            ) from None
        since = f"{dt.datetime.now(dt.UTC):%Y-%m-%d %H:%M} UTC"
        with suppress(OSError):  # `prune` has to start on a full disk
            file.truncate(0)
            file.write(f"{command} (pid {os.getpid()}, since {since})".encode())
        yield
