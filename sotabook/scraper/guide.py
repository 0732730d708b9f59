"""What the crawl needs to know about pages. It is handed this, and knows no format itself."""

from typing import Protocol

from sotabook.archive.queue import Lead, Task
from sotabook.errors import UnreadablePageError
from sotabook.records import Page


class Guide(Protocol):
    def lead(self, url: str) -> Lead:
        """What to ask for, given a start URL."""

    def read(self, body: bytes, url: str, charset: str | None) -> Page | UnreadablePageError: ...

    def objection(self, task: Task, page: Page, earlier_kind: str | None) -> str | None:
        """Why this is not the page that was asked for, if it is not."""

    def scope_pages(self, page: Page) -> list[str]:
        """The pages whose folders make up the scope of a crawl that starts at this one."""

    def leads(self, task: Task, page: Page, *, is_start: bool) -> list[Lead]:
        """The links to follow from a page."""
