"""Setting up a command's process. None of this is done to a program that imports sotabook."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# pyarrow loads pandas, and httpx its own command line, wherever they are installed. That is a
# third of a second, and no command uses either.
_UNUSED = ("pandas", "httpx._main")
_ALLOCATIONS_A_COLLECTION = 50_000


class _Refuser:
    def find_spec(self, name: str, *_: object) -> None:
        if name in _UNUSED:
            raise ModuleNotFoundError(f"no command needs {name}", name=name)


def open_closed_streams() -> None:
    """A scheduler may close them, as `>&-` does, and Python then sets them to None."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, errors="replace"))


@contextmanager
def lean_process() -> Iterator[None]:
    refuser, thresholds = _Refuser(), gc.get_threshold()
    sys.meta_path.insert(0, refuser)
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    try:
        yield
    finally:
        sys.meta_path.remove(refuser)
        gc.set_threshold(*thresholds)
