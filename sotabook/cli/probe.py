"""`probe`."""

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sotabook.cli.crawl_options import request_options
from sotabook.cli.logs import log_format_option
from sotabook.cli.options import config_option, format_option, options_file
from sotabook.cli.printing import print_lines, print_notes, print_rows
from sotabook.errors import SotabookError
from sotabook.settings import CrawlSettings
from sotabook.text import counted

if TYPE_CHECKING:
    from sotabook.pipeline.probe.saving import Saved

_VERDICTS = ("holds", "does not hold", "not tested")
_INDENT = " " * 15

Row = dict[str, Any]


@click.command()
@click.argument("url")
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    default="probe-pages",
    show_default=True,
    metavar="DIR",
    help="Where to save the pages that were not understood.",
)
@format_option
@request_options
@log_format_option
@config_option
def probe(url: str, folder: Path, output_format: str, **options: Any) -> None:
    """Test what a crawl assumes about a site, in at most 25 requests.

    URL is an llms.txt, an index or one leaderboard. Says of each assumption whether it holds, and
    estimates the size of a crawl. No data folder is touched.

    Exits 0 whatever it finds, and 1 when the start URL or robots.txt failed.
    """
    from sotabook.pipeline.probe.report import report_rows
    from sotabook.pipeline.probe.saving import save_puzzles
    from sotabook.pipeline.probe.tour import survey_site

    settings = CrawlSettings(**options, tables=options_file().tables)
    survey = survey_site(url, settings)
    if not survey.failure:
        rows = report_rows(survey, settings)
        if output_format == "table":
            print_lines(line for row in rows for line in _entry(row))
        else:
            print_rows(rows, output_format)
        print_notes([_tally(rows, survey.wire.sent)], output_format)
    if saved := save_puzzles(survey, folder):
        _print_saved(saved, output_format)
    if survey.failure:
        raise SotabookError(survey.failure)


def _entry(row: Row) -> Iterator[str]:
    """A row on several lines, since columns would break its URL."""
    if row["requests"] is None:
        yield f"{row['verdict']:{len(_INDENT)}}{row['check']}: {row['assumption']}"
    else:
        size = f"{row['verdict']} {counted(row['requests'], 'request')}"
        if row["requests_high"] not in (None, row["requests_low"]):
            size += f" ({row['requests_low']:,} to {row['requests_high']:,})"
        size += f", {_duration(row['hours'])}"
        yield f"{'estimate':{len(_INDENT)}}{row['check']}: {row['assumption']} takes {size}"
    yield from (f"{_INDENT}  {text}" for text in (row["evidence"], row["url"]) if text)


def _duration(hours: float) -> str:
    if hours >= 1:
        return f"{hours:,.1f} hours"
    return counted(round(hours * 60), "minute") if hours >= 1 / 60 else "under a minute"


def _tally(rows: list[Row], requests: int) -> str:
    verdicts = Counter(row["verdict"] for row in rows)
    counts = ", ".join(f"{verdict}: {verdicts[verdict]}" for verdict in _VERDICTS)
    return f"Sent {counted(requests, 'request')}; {counts}."


def _print_saved(saved: "list[Saved]", output_format: str) -> None:
    """As a shell script, so that it can be pasted whole."""
    lines = [
        f"# Saved {counted(len(saved), 'page')} that sotabook did not understand. `fixture add` "
        "refuses an unreadable one until a parser reads it."
    ]
    for path, reason in saved:
        argument = f"./{path}" if str(path).startswith("-") else str(path)
        lines += [f"# {reason}", f"sotabook fixture add {shlex.quote(argument)}"]
    if output_format == "table":
        print_lines(["", *lines], wrapped=False)
    else:
        print_notes(lines, output_format)
