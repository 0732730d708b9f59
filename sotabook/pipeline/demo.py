"""The real crawl, on the pages that come with the package."""

from importlib.resources import files
from pathlib import Path

import httpx

from sotabook.output.last_run import LastRun
from sotabook.pipeline.crawling import run_crawl
from sotabook.settings import CrawlSettings

_SITE = "https://www.sota2.com/research/"


def run_demo(data: Path) -> LastRun:
    settings = CrawlSettings(rate=0, metrics="primary", papers=False)
    return run_crawl([f"{_SITE}llms.txt"], data, settings, transport=httpx.MockTransport(_serve))


def _serve(request: httpx.Request) -> httpx.Response:
    """Answer from the bundled files; no request leaves the process."""
    url = str(request.url)
    page = files("sotabook") / "demo_site" / url.removeprefix(_SITE)
    if url.startswith(_SITE) and page.is_file():
        return httpx.Response(200, content=page.read_bytes())
    return httpx.Response(404)
