"""Why a fetch gave no page. The class says what to do next."""

from sotabook.errors import SotabookError


class FetchError(SotabookError):
    """The page failed; the next run tries again."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class PassingError(FetchError):
    """Worth another try after a wait."""


class ForbiddenError(FetchError):
    """robots.txt rules the page out. That is no failure."""


class HostDownError(FetchError):
    """The host gets no more requests in this run; the page stays pending."""
