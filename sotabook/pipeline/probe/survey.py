"""What a probe saw. Verdicts and estimates are drawn from this alone, with no more requests."""

from dataclasses import dataclass, field

from sotabook.archive.queue import Lead, Task
from sotabook.parsers.sota2_urls import record_of
from sotabook.pipeline.probe.wire import SpentError, Wire
from sotabook.records import Board, Issue, Page, View
from sotabook.scraper.client import Reply
from sotabook.scraper.failures import FetchError, ForbiddenError, HostDownError, PassingError


@dataclass(eq=False)
class Visit:
    task: Task
    reply: Reply | None = None
    page: Page | None = None  # set only if a crawl would accept it
    problem: str | None = None  # set exactly when `page` is not
    error: FetchError | None = None  # why there is no reply
    leads: list[Lead] = field(default_factory=list)  # those that a crawl would follow
    forbidden: list[Lead] = field(default_factory=list)
    outside: list[Lead] = field(default_factory=list)

    @property
    def url(self) -> str:
        return self.task.url

    @property
    def was_tried(self) -> bool:
        """False where robots.txt or the probe's own limit stood in the way."""
        return not isinstance(self.error, ForbiddenError | SpentError)

    @property
    def is_telling(self) -> bool:
        """Whether the site would give the same answer again."""
        return self.was_tried and not isinstance(self.error, PassingError | HostDownError)

    @property
    def body(self) -> bytes:
        return self.reply.body if self.reply else b""

    @property
    def section(self) -> str | None:
        return record_of(self.url)[0]

    @property
    def issues(self) -> list[Issue]:
        if self.page is None:
            return []
        return [*self.page.issues, *(one for board in self.page.boards for one in board.issues)]


@dataclass(frozen=True)
class Sheet:
    """A visit that brought one page of one view of a SOTA2 board."""

    visit: Visit
    board: Board
    view: View

    @property
    def url(self) -> str:
        return self.visit.url

    @property
    def result_ids(self) -> set[str]:
        return {result.result_id for result in self.board.results}

    @property
    def lacks_results(self) -> bool:
        """Whether this is a whole view, and yet holds fewer results than it declares."""
        declared = self.board.results_declared or 0
        return self.view.page_count == 1 and len(self.board.results) < declared


def sheet_of(visit: Visit) -> Sheet | None:
    board = visit.page.boards[0] if visit.page and visit.page.boards else None
    return Sheet(visit, board, board.view) if board and board.view else None


@dataclass
class Survey:
    wire: Wire = field(default_factory=Wire)
    visits: list[Visit] = field(default_factory=list)  # pages asked for as a crawl would
    sample: list[Visit] = field(default_factory=list)  # the boards among them drawn by lot
    html: tuple[Sheet, Visit] | None = None  # a board, and its browser address
    repeat: tuple[Visit, Visit] | None = None  # a page, and a conditional request for it
    crawl_delay: float = 0
    failure: str | None = None  # why the start URL gave nothing to go on

    @property
    def start(self) -> Visit:
        return self.visits[0]

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for visit in self.visits if (sheet := sheet_of(visit))]

    @property
    def first_sheets(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.visit.task.role != "view"]

    @property
    def typical(self) -> Visit:
        """A page of the kind that a refresh asks for most: a board, if one was read."""
        return next((one for one in self.visits if one.page and one.page.boards), self.start)

    def leads(self, role: str) -> list[Lead]:
        """Each address once, in the order in which they were met."""
        found = (lead for visit in self.visits for lead in visit.leads if lead.role == role)
        return list({lead.url: lead for lead in found}.values())

    def unvisited(self, role: str) -> list[Lead]:
        asked = {visit.task.head for visit in self.visits if visit.task.role != "view"}
        asked |= {visit.url for visit in self.visits}
        return [lead for lead in self.leads(role) if lead.url not in asked]
