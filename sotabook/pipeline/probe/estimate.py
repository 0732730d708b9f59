"""The size of a full crawl and of a nightly refresh, and what each figure rests on."""

from statistics import fmean
from typing import Literal, NamedTuple

from sotabook.pipeline.probe.extent import Extent
from sotabook.pipeline.probe.listings import is_board, listings
from sotabook.pipeline.probe.scaling import cited_papers, further_views
from sotabook.pipeline.probe.survey import Survey, sheet_of
from sotabook.settings import CrawlSettings
from sotabook.text import counted

_SUBJECTS = {
    "full-crawl": "A full crawl",
    "without-papers": "A crawl with --no-papers",
    "nightly-refresh": "A nightly refresh",
}


class Estimate(NamedTuple):
    name: str
    word: Literal["about", "at least", "unknown"]
    subject: str
    basis: str
    requests: int | None = None
    low: int | None = None
    high: int | None = None  # None also where the site may be larger by any amount
    hours: float | None = None


def estimate(survey: Survey, settings: CrawlSettings) -> list[Estimate]:
    extent = Extent(survey, listings(survey))
    boards = extent.count(is_board)
    sample = [visit for visit in survey.sample if visit.is_telling]
    if sheet_of(survey.start):
        boards, sample = 1, [survey.start]
    if boards and not any(visit.page for visit in sample):
        reason = f"the indexes list {counted(round(boards), 'board')}, but none could be read"
        return [Estimate(name, "unknown", subject, reason) for name, subject in _SUBJECTS.items()]

    others = extent.other_pages() + 1  # robots.txt
    views = further_views(sample, boards).at_least(len(survey.leads("view")))
    listed_papers = extent.count(lambda lead: lead.role == "paper")
    papers = cited_papers(sample, boards).at_least(listed_papers)
    parts = f"{others:,.0f} for indexes, other pages and robots.txt"
    if boards:  # a leaderboard that is not laid out as SOTA2's counts among the other pages
        further = f"{views.middle:,.0f} for their further views and pages"
        parts = f"{counted(round(boards), 'board')}, {further}, {parts}"
    with_papers = f"{parts}, and {counted(round(papers.middle), 'paper')}"
    if len(sample) < boards:
        drawn = f"scaled up from {counted(len(sample), 'board')} drawn by lot"
        parts += f"; views are {drawn}"
        with_papers += f"; views and papers are {drawn}, which cannot show how many share a paper"
    nightly = (
        "one request for each board, index and other page, and for each further view and paper "
        f"once in {settings.max_age:g} days; a board that changed adds its views"
    )
    # What each kind of run asks for: a share of the views, and a share of the papers.
    runs = (with_papers, 1, 1), (parts, 1, 0), (nightly, 1 / settings.max_age, 1 / settings.max_age)
    gaps, (seconds, pace) = extent.gaps(), _pace(survey, settings)
    estimates = []
    for (name, subject), (basis, of_views, of_papers) in zip(_SUBJECTS.items(), runs, strict=True):
        low, middle, high = (
            round(others + boards + of_views * view + of_papers * paper)
            for view, paper in zip(views, papers, strict=True)
        )
        requests = low if gaps else middle
        estimates.append(
            Estimate(
                name,
                "at least" if gaps else "about",
                subject,
                "; ".join([basis, *gaps, pace]),
                requests,
                low,
                None if gaps else high,
                round(requests * seconds / 3600, 4),
            )
        )
    return estimates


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
