"""The closing summary of a run that published, and its exit."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import msgspec

from sotabook.cli.logs import logger, logs_json
from sotabook.output.last_run import LastRun
from sotabook.output.snapshots import open_snapshot
from sotabook.text import counted

_HOSTS_NAMED = 5


def finish(run: LastRun, data: Path, *next_steps: str) -> NoReturn:
    if logs_json():
        fields = {"event": "summary", **msgspec.to_builtins(run), "output": str(data / "latest")}
        fields["stopped"] = fields.pop("message")
        logger.info("finished", extra={"fields": fields})
    else:
        for line in (*_lines(run, data), *next_steps):
            logger.info("%s", line)
    sys.exit(run.exit_code)


def _lines(run: LastRun, data: Path) -> Iterator[str]:
    if run.command in ("crawl", "import"):
        yield _pages_line(run)
    if run.message:
        yield f"Stopped early: {run.message}. The next run goes on from here."
    if run.forbidden:
        yield f"robots.txt rules out {counted(run.forbidden, 'page')}."
    if run.left_out:
        yield _left_out_line(run.left_out)
    tables = open_snapshot(data, run.snapshot).manifest.tables
    nouns = ("benchmark", "result", "score", "issue")
    yield "Tables: " + ", ".join(counted(tables[f"{noun}s"].rows, noun) for noun in nouns) + "."
    if run.changes:
        yield f"{counted(run.changes, 'change')}; `sotabook diff` shows them."
    latest = data / "latest"
    yield f"Published {latest}" if run.published else f"Nothing changed; {latest} stands"


def _pages_line(run: LastRun) -> str:
    counts = {"unchanged": run.unchanged, "failed": run.failed, "gone": run.gone}
    counts["pending"] = run.pending
    parts = [f"{run.fetched:,} new or changed"]
    parts += [f"{count:,} {name}" for name, count in counts.items() if count]
    requests = f", in {counted(run.requests, 'request')}" if run.requests else ""
    return f"Pages: {', '.join(parts)}{requests}."


def _left_out_line(left_out: dict[str, int]) -> str:
    hosts = sorted(left_out, key=lambda host: (-left_out[host], host))
    named = ", ".join(f"{left_out[host]:,} to {host}" for host in hosts[:_HOSTS_NAMED])
    others = len(hosts) - _HOSTS_NAMED
    more = f", and some to {counted(others, 'other host')}" if others > 0 else ""
    return f"Links left out of scope: {named}{more}. --allow URL_PREFIX widens it."
