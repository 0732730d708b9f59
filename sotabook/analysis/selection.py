"""The benchmarks that the filters of an export or a report choose."""

from collections.abc import Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from sotabook.analysis.database import select
from sotabook.analysis.lookup import find_benchmark
from sotabook.errors import UsageError
from sotabook.output.snapshots import SnapshotFolder
from sotabook.urls import is_web_url, source_of


def selected_benchmarks(
    folder: SnapshotFolder,
    benchmarks: Sequence[str],
    include: Sequence[str],
    exclude: Sequence[str],
    sources: Sequence[str],
) -> list[str] | None:
    """The sorted IDs that the filters choose, or None for all.

    `benchmarks` and `include` add up; `sources` and `exclude` then narrow what they chose.
    """
    if not (benchmarks or include or exclude or sources):
        return None
    boards = select(folder, "SELECT benchmark_id, slug, source FROM {benchmarks}")
    slugs = {benchmark_id: slug for benchmark_id, slug, _ in boards}
    chosen = {find_benchmark(folder, name) for name in benchmarks}
    for glob in include:
        chosen |= _included(slugs, glob)
    if not (benchmarks or include):
        chosen = set(slugs)
    if sources:
        known = {source for _, _, source in boards}
        hosts = {_known_source(name, known) for name in sources}
        chosen &= {benchmark_id for benchmark_id, _, source in boards if source in hosts}
    for glob in exclude:
        chosen -= _matching(slugs, glob)
    if not chosen:
        raise UsageError("the filters together leave no benchmark; `sotabook search` finds names")
    return sorted(chosen)


def _matching(slugs: dict[str, str], glob: str) -> set[str]:
    return {benchmark_id for benchmark_id, slug in slugs.items() if fnmatchcase(slug, glob)}


def _included(slugs: dict[str, str], glob: str) -> set[str]:
    if found := _matching(slugs, glob):
        return found
    looser = f"*{glob.strip('*').lower()}*"
    hint = f"try '{looser}'" if _matching(slugs, looser) else "`sotabook search` finds names"
    raise UsageError(f"--include '{glob}' matches no benchmark's slug; {hint}")


def _known_source(name: str, known: set[str]) -> str:
    host = name if name in known else source_of(name if is_web_url(name) else f"https://{name}")
    if host in known and (host != "local" or name.lower() == "local"):
        return host
    closest = get_close_matches(name, sorted(known), n=5, cutoff=0)
    raise UsageError(f"no benchmark is from {name}; sources here: {', '.join(closest) or 'none'}")
