"""How far a site extends, judged by the indexes that were read."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from sotabook.archive.queue import Lead
from sotabook.pipeline.probe.listings import Listing, family_of, is_board
from sotabook.pipeline.probe.survey import Survey, Visit, sheet_of
from sotabook.text import counted


@dataclass
class Extent:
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
