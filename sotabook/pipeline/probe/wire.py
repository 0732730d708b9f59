"""Every request of a probe as it leaves, so that retries and redirects count against the limit."""

import time
from dataclasses import dataclass, field

import httpx

from sotabook.scraper.failures import FetchError

MAX_REQUESTS = 25


class SpentError(FetchError):
    """The page was cut short by the probe's own limit, which says nothing about the site."""


@dataclass
class Answer:
    url: str
    status: int
    headers: dict[str, str]
    seconds: float  # until the headers came

    @property
    def is_final(self) -> bool:
        return self.status < 500 and self.status not in (408, 429)


@dataclass
class Wire:
    sent: int = 0
    answers: list[Answer] = field(default_factory=list)
    _sent_at: float = 0  # a probe has one request in flight

    @property
    def left(self) -> int:
        return MAX_REQUESTS - self.sent

    @property
    def setbacks(self) -> int:
        """The requests that got no answer, or one that asks for another try."""
        return self.sent - sum(answer.is_final for answer in self.answers)

    def watch(self, client: httpx.AsyncClient) -> None:
        client.event_hooks["request"].append(self._count)
        client.event_hooks["response"].append(self._note)

    async def _count(self, _request: httpx.Request) -> None:
        if not self.left:
            raise SpentError(f"the probe's {MAX_REQUESTS} requests were spent")
        self.sent += 1
        self._sent_at = time.monotonic()

    async def _note(self, response: httpx.Response) -> None:
        seconds, headers = time.monotonic() - self._sent_at, dict(response.headers.items())
        self.answers.append(Answer(str(response.url), response.status_code, headers, seconds))
