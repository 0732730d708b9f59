"""From the boards that were drawn to all boards: their further views, and their papers."""

import math
from collections import Counter
from statistics import fmean, stdev
from typing import NamedTuple

from sotabook.pipeline.probe.listings import next_page
from sotabook.pipeline.probe.survey import Visit, sheet_of


class Span(NamedTuple):
    low: float = 0
    middle: float = 0
    high: float = 0

    def at_least(self, known: float) -> "Span":
        return Span(*(max(value, known) for value in self))


def further_views(sample: list[Visit], boards: float) -> Span:
    if not sample:
        return Span()
    pages = [1 + _further_pages(visit) for visit in sample]
    total, error = boards * fmean(pages), _error(pages, boards)
    return Span(total / error - boards, total - boards, total * error - boards).at_least(0)


def cited_papers(sample: list[Visit], boards: float) -> Span:
    """A few boards cannot show how many papers they share with the rest, so both ends are taken."""
    cited = [{lead.url for lead in visit.leads if lead.role == "paper"} for visit in sample]
    citations = Counter(url for urls in cited for url in urls)
    if not citations:
        return Span()
    counts = [
        len(urls) * _declared_per_shown(visit) for urls, visit in zip(cited, sample, strict=True)
    ]
    growth = sum(counts) / citations.total()
    unshared = growth * len(citations) * boards / len(sample)
    shared = min(unshared, growth * _distinct(citations, len(sample), boards))
    return Span(shared, math.sqrt(shared * unshared), unshared * _error(counts, boards))


def _distinct(citations: Counter[str], drawn: int, boards: float) -> float:
    """Chao's estimate of the distinct papers, from those seen once and twice. It errs low."""
    frequencies = Counter(citations.values())
    once, twice = frequencies[1], frequencies[2]
    unseen = (drawn - 1) / drawn * once * (once - 1) / (2 * (twice + 1))
    if not unseen:
        return len(citations)
    still_unseen = math.pow(1 - once / (drawn * unseen + once), max(0, boards - drawn))
    return len(citations) + unseen * (1 - still_unseen)


def _error(sizes: list[float], boards: float) -> float:
    """Two standard errors of the mean, as a factor, since sizes are skewed towards the large."""
    undrawn = max(0, 1 - len(sizes) / boards)
    spread = stdev(sizes) / fmean(sizes) if len(sizes) > 1 else 1
    return math.exp(2 * spread * math.sqrt(undrawn / len(sizes)))


def _declared_per_shown(visit: Visit) -> float:
    board = visit.page.boards[0] if visit.page and visit.page.boards else None
    return max(1, (board.results_declared or 0) / max(1, len(board.results))) if board else 1


def _further_pages(visit: Visit) -> float:
    """A board's requests after its first, if each view has as many pages as the one read."""
    is_stand_in = visit.task.head is not None  # its Markdown form was asked for first
    sheet = sheet_of(visit)
    if sheet is None:
        return is_stand_in
    pages = sheet.view.page_count if next_page(visit) else sheet.view.page
    other_views = sum(lead.role == "view" and lead.page == 1 for lead in visit.leads)
    return is_stand_in + pages - sheet.view.page + other_views * pages
