"""A figure counts only if the work was done right."""


class BenchmarkError(Exception):
    """A process failed, or its output was not exact."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BenchmarkError(otherwise)
