"""The options that become `CrawlSettings`. Their defaults and limits are declared there."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from sotabook.records import ParseOptions
from sotabook.settings import CrawlSettings

Command = TypeVar("Command", bound=Callable[..., Any])


def _setting(
    flag: str, kind: type, metavar: str, about: str, **more: Any
) -> Callable[[Command], Command]:
    default = getattr(CrawlSettings, flag.removeprefix("--").replace("-", "_"))
    more.setdefault("show_default", bool(default))
    return click.option(flag, type=kind, metavar=metavar, default=default, help=about, **more)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


allow_shrink_option = click.option(
    "--allow-shrink", is_flag=True, help="Publish although over 20% of the results vanished."
)
page_size_option = _setting("--max-page-size", float, "MIB", "The largest page, once decoded.")
json_depth_option = click.option(
    "--max-json-depth",
    type=click.IntRange(min=1),
    metavar="N",
    help="The deepest nesting read in a page's JSON. A data folder remembers it.  "
    f"[default: {ParseOptions().max_json_depth}]",
)

request_options = _together(
    _setting("--rate", float, "N", "Requests a second to one host; 0 is no limit."),
    _setting("--timeout", float, "SECONDS", "For one whole request, body included."),
    _setting("--retries", int, "N", "Further tries after a timeout, reset, 408, 429 or 5xx."),
    _setting(
        "--user-agent",
        str,
        "TEXT",
        "Say who you are, and how to reach you.",
        envvar="SOTABOOK_USER_AGENT",
        show_envvar=True,
    ),
    _setting("--allow", str, "URL_PREFIX", "Widen the scope; may be repeated.", multiple=True),
)

crawl_options = _together(
    request_options,
    _setting("--concurrency", int, "N", "Requests in flight."),
    _setting(
        "--include", str, "GLOB", "Only these benchmark slugs; may be repeated.", multiple=True
    ),
    _setting(
        "--exclude", str, "GLOB", "Not these benchmark slugs; may be repeated.", multiple=True
    ),
    click.option(
        "--metrics",
        type=click.Choice(["all", "primary"]),
        default=CrawlSettings.metrics,
        show_default=True,
        help="Which views of each benchmark to fetch.",
    ),
    click.option(
        "--papers/--no-papers",
        default=CrawlSettings.papers,
        show_default=True,
        help="Fetch the papers' pages, for their titles and arXiv IDs.",
    ),
    _setting("--max-pages", int, "N", "Stop and publish after this many; the next run goes on."),
    _setting("--max-time", float, "SECONDS", "Stop and publish then; the next run goes on."),
    click.option("--full", is_flag=True, help="Revalidate every page now."),
    _setting("--max-age", float, "DAYS", "Revalidate the pages that a refresh skips this often."),
    allow_shrink_option,
    page_size_option,
    json_depth_option,
    _setting("--max-depth", int, "N", "The most indexes on the way to a page."),
    _setting("--max-view-pages", int, "N", "The most pages of one metric."),
    _setting("--max-index-pages", int, "N", "The most pages of one index."),
    _setting("--max-retry-after", float, "SECONDS", "A longer Retry-After ends the host's run."),
)
