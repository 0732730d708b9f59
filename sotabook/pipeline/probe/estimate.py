"""The size of a full crawl and of a nightly refresh, scaled up from the pages that were read."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from sotabook.archive.queue import Lead
from sotabook.pipeline.probe.listings import Listing, family_of, is_board, listings, next_page
from sotabook.pipeline.probe.survey import Survey, Visit, sheet_of
from sotabook.settings import CrawlSettings
from sotabook.text import counted


class Estimate(NamedTuple):
    name: str
    subject: str
    word: Literal["about", "at least", "unknown"]
    basis: str
    requests: int | None = None
    hours: float | None = None


_SUBJECTS = {"full-crawl": "A full crawl", "nightly-refresh": "A nightly refresh"}


def estimate(survey: Survey, settings: CrawlSettings) -> list[Estimate]:
    site = _Site(survey, listings(survey))
    boards = site.count(is_board)
    sample = [visit for visit in survey.sample if visit.is_telling]
    if sheet_of(survey.start):
        boards, sample = 1, [survey.start]
    if boards and not any(visit.page for visit in sample):
        reason = f"some {boards:,.0f} boards are linked, but none was read to learn their size"
        return [Estimate(name, subject, "unknown", reason) for name, subject in _SUBJECTS.items()]

    others = site.other_pages() + 1  # robots.txt
    views = boards * fmean(map(_further_pages, sample)) if sample else 0
    cited = boards * _papers_cited(sample) / len(sample) if sample else 0
    papers = max(cited, site.count(lambda lead: lead.role == "paper"))
    basis = [
        f"{counted(round(boards), 'board')}, {views:,.0f} further views and pages, "
        f"{counted(round(papers), 'paper')}, {others:,.0f} indexes and other pages"
    ]
    if len(sample) < boards:
        basis.append(
            f"views and papers are scaled up from {counted(len(sample), 'board')}, so a rare large "
            "board or papers that boards share can put this out by a factor of two"
        )
    gaps = site.gaps()
    nightly = (
        "one request for each board, index and other page, and each further view and paper once "
        f"in {settings.max_age:g} days; a board that changed adds its views"
    )
    seconds, pace = _pace(survey, settings)
    totals = {
        "full-crawl": (others + boards + views + papers, basis),
        "nightly-refresh": (others + boards + (views + papers) / settings.max_age, [nightly]),
    }
    return [
        Estimate(
            name,
            _SUBJECTS[name],
            "at least" if gaps else "about",
            "; ".join([*reasons, *gaps, pace]),
            round(requests),
            round(requests * seconds / 3600, 4),
        )
        for name, (requests, reasons) in totals.items()
    ]


@dataclass
class _Site:
    survey: Survey
    listings: list[Listing]

    def count(self, wanted: Callable[[Lead], bool]) -> float:
        """Indexes may list the same pages, by name and by task, so the largest family counts."""
        seen = {lead.url for visit in self.survey.visits for lead in visit.leads if wanted(lead)}
        return max(len(seen), *self._sizes(wanted).values(), 0)

    def other_pages(self) -> float:
        """The indexes' pages, and all that they link that is no board or paper."""
        read = self._read()
        return sum(
            members * fmean([one.length for one in read.get(family, [])] or [1])
            for family, members in self._members().items()
        )

    def gaps(self) -> list[str]:
        """Why the site may be larger than it was counted."""
        read, gaps = self._read(), []
        unread = {lead.url for lead in self.survey.unvisited("link") if lead.page == 1}
        unread |= {visit.url for visit in self.survey.visits if _may_hide_links(visit)}
        if unknown := [url for url in unread if family_of(url) not in read]:
            gaps.append(f"{counted(len(unknown), 'unread link')} may lead to more")
        if unbounded := [one.url for one in self.listings if one.is_open]:
            gaps.append(f"{unbounded[0]} does not say how many pages it has")
        partly_read = [one for one in self.listings if len(one.pages) < one.length]
        if len({family_of(one.url) for one in partly_read if one.size(is_board)}) > 1:
            gaps.append("several indexes list boards, and only the largest is counted")
        return gaps

    def _read(self) -> dict[str, list[Listing]]:
        families: dict[str, list[Listing]] = {}
        for listing in self.listings:
            families.setdefault(family_of(listing.url), []).append(listing)
        return families

    def _members(self) -> dict[str, float]:
        """How many addresses each family has, with those on an index's unread pages."""
        urls = {lead.url for lead in self.survey.leads("link") if lead.page == 1}
        if not sheet_of(self.survey.start):
            urls.add(self.survey.start.url)
        members: dict[str, float] = dict(Counter(map(family_of, urls)))
        for listing in self.listings:
            links = [one for page in listing.pages for one in page.leads if _is_entry(one)]
            if links and len(listing.pages) < listing.length:
                scale = listing.size(_is_entry) / len({lead.url for lead in links})
                for family, count in Counter(map(family_of, {one.url for one in links})).items():
                    members[family] = max(members[family], count * scale)
        return members

    def _sizes(self, wanted: Callable[[Lead], bool]) -> dict[str, float]:
        members = self._members()
        return {
            family: members.get(family, 0) * fmean(listing.size(wanted) for listing in read)
            for family, read in self._read().items()
        }


def _is_entry(lead: Lead) -> bool:
    return lead.role == "link" and lead.page == 1


def _may_hide_links(visit: Visit) -> bool:
    return visit.task.role == "link" and visit.task.page == 1 and not visit.is_telling


def _further_pages(visit: Visit) -> float:
    """A board's requests after its first, if each view has as many pages as the one read."""
    is_stand_in = visit.task.head is not None  # its Markdown form was asked for first
    sheet = sheet_of(visit)
    if sheet is None:
        return is_stand_in
    pages = sheet.view.page_count if next_page(visit) else sheet.view.page
    other_views = sum(lead.role == "view" and lead.page == 1 for lead in visit.leads)
    return is_stand_in + pages - sheet.view.page + other_views * pages


def _papers_cited(sample: list[Visit]) -> float:
    """The papers that these boards cite, with those of the results that no page read shows."""
    seen: set[str] = set()
    total = 0.0
    for visit in sample:
        new = {lead.url for lead in visit.leads if lead.role == "paper"} - seen
        if new and visit.page and visit.page.boards:
            board = visit.page.boards[0]
            total += len(new) * max(1, (board.results_declared or 0) / max(1, len(board.results)))
        seen |= new
    return total


def _pace(survey: Survey, settings: CrawlSettings) -> tuple[float, str]:
    """The seconds a request, by whichever limit is the slowest, and that limit in words."""
    reply = fmean(answer.seconds for answer in survey.wire.answers)
    return max(
        (1 / settings.rate if settings.rate else 0, f"timed at --rate {settings.rate:g}"),
        (survey.crawl_delay, f"timed at the Crawl-delay of {survey.crawl_delay:g} s"),
        (
            reply / settings.concurrency,
            f"timed at {settings.concurrency} requests in flight and {reply:.2g} s a reply",
        ),
    )
