"""One page from the network, as politely as a crawl would ask for it."""

from sotabook.errors import SotabookError
from sotabook.parsers.sota2_urls import markdown_url
from sotabook.scraper.addresses import start_url
from sotabook.scraper.client import Clients, Reply
from sotabook.scraper.failures import FetchError
from sotabook.scraper.fetcher import Fetcher
from sotabook.scraper.loop import run_blocking
from sotabook.scraper.scope import Scope
from sotabook.settings import CrawlSettings


def fetch_one(url: str) -> tuple[bytes, str]:
    """The body and the final URL. A board's browser address gives its Markdown, if it has any."""
    try:
        reply = run_blocking(_fetch(start_url(url), CrawlSettings()))
    except FetchError as error:
        raise SotabookError(f"{url}: {error}") from error
    if reply.status != 200:
        raise SotabookError(f"{url}: HTTP {reply.status}")
    return reply.body, reply.url


async def _fetch(url: str, settings: CrawlSettings) -> Reply:
    fetcher, scope = Fetcher(settings), Scope.whole_site(url, ())
    async with Clients(settings, None).new() as client:
        reply = await fetcher.fetch(client, markdown_url(url), scope, {})
        if reply.status != 200 and markdown_url(url) != url:
            return await fetcher.fetch(client, url, scope, {})
        return reply
