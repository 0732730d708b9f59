"""Which URLs a crawl may ask for."""

import re
from collections.abc import Sequence

from sotabook.scraper.addresses import normalize, origin_of, site_of, start_url

_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*+)++", re.ASCII)


class Scope:
    """A start URL's site below some folders, and the prefixes that the user allows."""

    def __init__(self, url: str, folders_of: Sequence[str], allow: Sequence[str]) -> None:
        self._origin, self._site = origin_of(url), site_of(url)
        pages = (normalize(page) for page in folders_of)
        self._folders = tuple(_folder(p) for p in pages if p and site_of(p) == self._site)
        self._allow = tuple(start_url(prefix) for prefix in allow)

    @classmethod
    def whole_site(cls, url: str, allow: Sequence[str]) -> "Scope":
        return cls(url, [f"{origin_of(url)}/"], allow)

    def resolve(self, link: str, *, keep_page: bool = False) -> str | None:
        """A link in scope, spelled with the start URL's host so that it is asked for once."""
        path = link.removeprefix(self._origin)
        if _PLAIN_PATH.fullmatch(path) and path.startswith(self._folders):
            return self._origin + path
        url = normalize(link, keep_page=keep_page)
        if url is None:
            return None
        if site_of(url) == self._site:
            respelled = self._origin + url[len(origin_of(url)) :]
            if self.contains(respelled):
                return respelled
        return url if url.startswith(self._allow) else None

    def contains(self, url: str) -> bool:
        """Whether a normalized URL may be asked for as it is spelled."""
        is_downgrade = self._origin.startswith("https:") and url.startswith("http:")
        if site_of(url) == self._site and not is_downgrade:
            return url.startswith(self._folders, len(origin_of(url))) or url.startswith(self._allow)
        return url.startswith(self._allow)


def _folder(url: str) -> str:
    path = url[len(origin_of(url)) :].partition("?")[0]
    return path[: path.rindex("/") + 1]
