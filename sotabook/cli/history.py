"""`status` and `diff`."""

import datetime as dt
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from sotabook.cli.options import config_option, data_option, format_option
from sotabook.cli.printing import print_lines, print_notes, print_rows
from sotabook.errors import DataFolderError
from sotabook.output.last_run import LastRun, read_last_run
from sotabook.text import counted

if TYPE_CHECKING:
    from sotabook.analysis.status import Contents

_LISTED = 10
_OUTCOMES = {0: "done", 1: "failed, nothing published", 3: "some pages failed"}


@click.command()
@data_option
@format_option
@config_option
def status(data: Path, output_format: str) -> None:
    """Show the last run, and how whole the data is.

    CSV and JSON give one row, with every incomplete board and failed page.
    """
    from sotabook.analysis.status import Contents, read_status

    run, contents = read_status(data)
    if output_format == "table":
        print_lines([*_run_lines(run), "", *_contents_lines(contents)])
        return
    # Both name a snapshot; the latest one counts.
    row = msgspec.to_builtins(run or {}) | msgspec.to_builtins(contents or {})
    columns = dict.fromkeys([*LastRun.__struct_fields__, *Contents.__struct_fields__])
    print_rows([row], output_format, list(columns))


@click.command()
@click.argument("old", required=False)
@click.argument("new", required=False)
@data_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json", "markdown"]),
    default="table",
    show_default=True,
    help="How to print the changes. Markdown is cut to the size of a notification.",
)
@config_option
def diff(old: str | None, new: str | None, data: Path, output_format: str) -> None:
    """Show what changed, new best results first.

    OLD and NEW are snapshots (by default the one before the latest, and the latest). A date or
    the start of a name means the newest snapshot by the end of that time. OLD may be pruned.
    """
    from sotabook.analysis.history import changes_in
    from sotabook.analysis.span import find_span
    from sotabook.cli.changes import markdown_lines, print_changes

    span = find_span(data, old, new)
    answer = changes_in(span)
    heading = f"{'Changes' if answer.rows else 'No changes'} {span}"
    if old is None and span.old is None and not answer.rows:
        heading = f"No changes: nothing earlier than {span.new.name} to compare it with"
    notes = answer.notes + ([] if new else _last_run_notes(data))
    if output_format == "markdown":
        print_lines(markdown_lines(heading, answer.rows, notes), wrapped=False)
    elif output_format == "table":
        print_changes(heading, answer.rows)
        print_notes(notes, output_format)
    else:
        print_rows(answer.rows, output_format, list(answer.columns))
        print_notes([heading, *notes], output_format)


def _last_run_notes(data: Path) -> list[str]:
    """Without this, a quiet night would pass off the last change as today's."""
    try:
        run = read_last_run(data)
    except DataFolderError as error:
        return [str(error)]
    if run is None:
        return []
    if run.published:
        outcome = f"published {run.snapshot}"
    elif run.exit_code == 1:
        outcome = "failed; any changes shown are older"
    else:
        outcome = "added no snapshot; any changes shown are older"
    return [f"The last run ({run.command}, {_time(run.started_at)}) {outcome}."]


def _time(time: dt.datetime) -> str:
    return f"{time.astimezone(dt.UTC):%Y-%m-%d %H:%M} UTC"


def _run_lines(run: LastRun | None) -> Iterator[str]:
    if run is None:
        yield "Last run: none recorded"
        return
    yield f"Last run: {run.command}, started {_time(run.started_at)}"
    if run.finished_at is None:
        yield "  not finished: it is still running, or was killed"
    else:
        took = dt.timedelta(seconds=round((run.finished_at - run.started_at).total_seconds()))
        yield f"  exit {run.exit_code} ({_OUTCOMES.get(run.exit_code, 'interrupted')}) after {took}"
    if run.message:
        yield f"  {run.message}"
    pages = {name: getattr(run, name) for name in ("fetched", "unchanged", "failed", "pending")}
    pages |= {name: count for name in ("gone", "forbidden") if (count := getattr(run, name))}
    yield f"  pages: {_counts(pages)}; {counted(run.requests, 'request')}"
    if run.left_out:
        yield f"  links outside the scope: {sum(run.left_out.values()):,}"
    if run.published:
        yield f"  published {run.snapshot} with {counted(run.changes, 'change')}"
    else:
        yield "  added no snapshot"


def _contents_lines(contents: "Contents | None") -> Iterator[str]:
    if contents is None:
        yield "Snapshot: none yet"
        return
    yield f"Snapshot: {contents.snapshot} ({contents.snapshots_kept:,} kept)"
    yield f"  rows: {_counts(contents.rows)}"
    yield from _section("Sources", contents.sources)
    yield from _section("Incomplete boards", contents.incomplete_boards)
    yield from _section("Failed pages", [f"{p.url}: {p.error}" for p in contents.failed_pages])
    yield ""
    yield f"Issues: {sum(issue.count for issue in contents.issues):,}"
    yield from (f"  {each.severity} {each.code}: {each.count:,}" for each in contents.issues)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    yield ""
    yield f"{title}: {len(items):,}"
    yield from (f"  {item}" for item in items[:_LISTED])
    if len(items) > _LISTED:
        yield f"  and {len(items) - _LISTED:,} more; `--format json` lists all"
