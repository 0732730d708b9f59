"""Errors whose message says what happened, where, and what to do."""

import os
import signal


class SotabookError(Exception):
    """The root of every error that sotabook raises on purpose."""


class UsageError(SotabookError):
    """The request cannot be answered as asked; change the arguments."""


class DataFolderError(SotabookError):
    """The data folder is missing, damaged or in use."""


class NewerFormatError(DataFolderError):
    """An archive or snapshot was written by a later release; upgrade to open it."""

    def __init__(self, path: object, found: int, known: int) -> None:
        super().__init__(
            f"{path} has format version {found}, and this sotabook reads up to {known}; "
            "upgrade sotabook"
        )


class RunFailedError(SotabookError):
    """A crawl, import or build ended without publishing; the earlier snapshot stands."""


class UnreadablePageError(SotabookError):
    """A page is empty, binary or cut off, so that none of it can be trusted."""

    def __init__(self, reason: str, line: int | None = None, place: str | None = None) -> None:
        super().__init__(reason, line, place)
        self.reason = reason
        self.line = line
        self.place = place

    def __str__(self) -> str:
        if self.place:
            return self.at(self.place)
        return self.reason if self.line is None else f"line {self.line}: {self.reason}"

    def found_in(self, place: str) -> "UnreadablePageError":
        return UnreadablePageError(self.reason, self.line, place)

    def at(self, place: str) -> str:
        """The message with a file or URL in front, as in `page.md:41: …`."""
        line = "" if self.line is None else f":{self.line}"
        return f"{place}{line}: {self.reason}"


class Interrupted(KeyboardInterrupt):
    """The signal given as its argument asked the run to stop. It unwinds as Ctrl-C does."""


def signal_of(stop: KeyboardInterrupt) -> signal.Signals:
    return signal.Signals(stop.args[0]) if isinstance(stop, Interrupted) else signal.SIGINT


def describe(error: Exception) -> str:
    """An error as one line, with the file in front where the system names one."""
    if isinstance(error, OSError):
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return f"{place}{error.strerror or error}"
    return str(error) if isinstance(error, SotabookError) else repr(error)
