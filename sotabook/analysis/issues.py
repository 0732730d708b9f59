"""The snapshot's issues, found by the board or page that they concern."""

from collections import defaultdict
from collections.abc import Iterable

from sotabook.output.tables import IssueRow

_SEVERITIES = ("error", "warning", "info")


class Issues:
    def __init__(self, rows: Iterable[IssueRow]) -> None:
        self.gravest_first = sorted(rows, key=_gravity)
        self._of_board: defaultdict[str, list[IssueRow]] = defaultdict(list)
        self._of_page: defaultdict[str, list[IssueRow]] = defaultdict(list)
        for issue in self.gravest_first:
            if issue.benchmark_id:
                self._of_board[issue.benchmark_id].append(issue)
            elif issue.url and is_doubt(issue):
                self._of_page[issue.url].append(issue)

    def concerning(self, benchmark_id: str, page_urls: Iterable[str]) -> list[IssueRow]:
        """A board's own issues, and the doubts about the pages that hold its scores."""
        of_pages = [issue for url in page_urls for issue in self._of_page.get(url, ())]
        return sorted([*self._of_board.get(benchmark_id, ()), *of_pages], key=_gravity)


def _gravity(issue: IssueRow) -> int:
    return _SEVERITIES.index(issue.severity)


def is_doubt(issue: IssueRow) -> bool:
    return issue.severity != "info"
