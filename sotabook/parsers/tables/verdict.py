"""Decides whether a table is a leaderboard. In doubt it is not: a skipped table is reported."""

import re

from sotabook.parsers.tables import words
from sotabook.parsers.tables.method_cell import is_citation
from sotabook.parsers.tables.roles import Role, is_measure
from sotabook.parsers.tables.table import NotALeaderboardError, Table, is_numeric

_FRACTION = re.compile(r"\d\.\d|\d,\d\d?(?!\d)|\d ?%")
_NAMES_METHODS = (words.METHOD, words.TOOL, words.NETWORK)


def require_leaderboard(table: Table, roles: list[Role]) -> None:
    """Raise NotALeaderboardError unless methods are compared by something measured."""
    labels = table.labels
    metrics = [index for index, role in enumerate(roles) if role is Role.METRIC]
    if not metrics:
        if any(is_numeric(cell.text) for row in table.rows for cell in row.cells):
            raise NotALeaderboardError("its numbers are sizes, prices or settings, not scores")
        raise NotALeaderboardError("no column holds numbers")
    if Role.METHOD not in roles:
        raise NotALeaderboardError("no column names methods")
    measured = [index for index in metrics if not _is_count(table, index, labels[index])]
    if not measured:
        raise NotALeaderboardError("its numbers are counts, not scores")
    if not _has_evidence(table, roles, measured):
        raise NotALeaderboardError("nothing in or above it says that its numbers are results")


def _has_fractions(table: Table, index: int) -> bool:
    return any(_FRACTION.search(cell.text) for cell in table.column(index))


def _is_count(table: Table, index: int, label: str) -> bool:
    if words.MEASURE.are_in(label) or words.SPEED.are_in(label):
        return False
    if words.COUNT.are_in(label):
        return not (words.SPLIT.name(label) and _has_fractions(table, index))
    return words.SPLIT.name(label) and not _has_fractions(table, index)


def _has_evidence(table: Table, roles: list[Role], measured: list[int]) -> bool:
    labels, around = table.labels, table.around
    method = roles.index(Role.METHOD)
    names = [cell.text for cell in table.column(method)]
    if 2 * sum(map(words.SPLIT.name, names)) > len(names):
        return False
    nearest = [*around.headings[-1:], around.caption or ""]
    above = [*around.headings, around.caption or "", around.page_title or "", *around.prose[-1:]]
    said_results = any(words.RESULTS.are_in(text) or words.MEASURE.are_in(text) for text in above)
    said_otherwise = any(
        words.NOT_RESULTS.are_in(t) and not words.RESULTS.are_in(t) for t in nearest
    )

    has_measure = any(is_measure(labels[index]) for index in measured)
    has_fractions = any(_has_fractions(table, index) for index in measured)
    has_papers = Role.PAPER in roles or Role.CITATION in roles or any(map(is_citation, names))
    known_models = 2 * sum(map(words.MODEL_FAMILY.are_in, names)) >= len(names)
    named = not table.is_turned and any(kind.are_in(labels[method]) for kind in _NAMES_METHODS)

    if named or known_models:
        if has_measure:
            return True
        is_research = has_papers or known_models or words.METHOD.name(labels[method])
        return not said_otherwise and (
            said_results or has_papers or (has_fractions and is_research)
        )
    is_ranked = Role.RANK in roles
    if has_measure:
        is_specific = any(is_measure(labels[i]) and not _is_everyday(labels[i]) for i in measured)
        return not said_otherwise and (is_specific or said_results or has_papers)
    return not said_otherwise and (
        (has_papers and has_fractions) or (said_results and is_ranked and has_fractions)
    )


def _is_everyday(label: str) -> bool:
    return words.EVERYDAY_MEASURE.name(label)
