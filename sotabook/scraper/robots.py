"""What one origin's robots.txt allows, by RFC 9309."""

import math

from protego import Protego

from sotabook.scraper.client import Reply
from sotabook.scraper.failures import FetchError


class Robots:
    def __init__(self, reply: Reply, user_agent: str) -> None:
        """A missing file allows everything. Fetching has already failed for 429 and 5xx."""
        if reply.status != 200 and not 400 <= reply.status < 500:
            raise FetchError(f"HTTP {reply.status}", reply.status)
        self._rules = Protego.parse(reply.body.decode("utf-8-sig", "replace"))
        self._agent = user_agent

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._agent)

    @property
    def delay(self) -> float:
        """The seconds between requests that the site asks for."""
        seconds = self._rules.crawl_delay(self._agent) or 0
        return seconds if math.isfinite(seconds) else 0
