"""The snapshot's issues, found by the board and result that they concern."""

from collections import defaultdict
from collections.abc import Iterable

from sotabook.output.joined import JoinedBoard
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

    def placed(self, board: JoinedBoard) -> list[tuple[str | None, IssueRow]]:
        """A board's issues and the doubts about its pages, each with the result that it concerns.

        A board's issue that names no result concerns the one that is alone on its line.
        """
        own = self._of_board.get(board.benchmark.benchmark_id, [])
        on_line = _sole_results(board) if any(one.line and not one.result_id for one in own) else {}
        found = [(issue.result_id or on_line.get((issue.url, issue.line)), issue) for issue in own]
        found += [(None, one) for url in board.page_urls() for one in self._of_page.get(url, ())]
        return sorted(found, key=lambda pair: _gravity(pair[1]))


def _sole_results(board: JoinedBoard) -> dict[tuple[str | None, int | None], str]:
    results = defaultdict(set)
    for entry in board.entries:
        for score in entry.scores.values():
            if score.line:
                results[score.page_url, score.line].add(score.result_id)
    return {place: ids.pop() for place, ids in results.items() if len(ids) == 1}


def _gravity(issue: IssueRow) -> int:
    return _SEVERITIES.index(issue.severity)


def is_doubt(issue: IssueRow) -> bool:
    return issue.severity != "info"
