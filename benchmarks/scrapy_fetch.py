"""Scrapy's side: fetch the URLs that a file lists, and print how many pages and bytes came."""

import json
import sys
from collections.abc import AsyncIterator
from pathlib import Path

import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response


def main(url_list: Path, concurrency: int, settings: dict[str, object]) -> None:
    sizes: list[int] = []

    class Fetch(scrapy.Spider):
        name = "fetch"

        async def start(self) -> AsyncIterator[scrapy.Request]:
            for url in url_list.read_text("utf-8").split():
                yield scrapy.Request(url, self.count, dont_filter=True)

        def count(self, response: Response) -> None:
            sizes.append(len(response.body))

    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": concurrency,
            "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency,
            "AUTOTHROTTLE_ENABLED": False,
            "COOKIES_ENABLED": False,
            "DOWNLOAD_DELAY": 0,
            "LOG_LEVEL": "ERROR",
            "ROBOTSTXT_OBEY": False,
            "TELNETCONSOLE_ENABLED": False,
            **settings,
        }
    )
    process.crawl(Fetch)
    process.start()
    print(len(sizes), sum(sizes))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3]))
