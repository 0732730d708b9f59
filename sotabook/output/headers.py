"""Columns that are named after scraped text."""


def free_header(name: str, kind: str, taken: set[str]) -> str:
    """A metric or key may be called `method`; it then gets its kind added. Updates `taken`."""
    while not name or name in taken:
        name = f"{name} ({kind})"
    taken.add(name)
    return name
