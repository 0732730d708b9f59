"""The `sotabook` command: finds the subcommand, and turns errors into one line and an exit code."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from sotabook.errors import SotabookError, UsageError
from sotabook.text import printable
from sotabook.version import __version__

# Each command's module and function, in the order of `--help`.
_COMMANDS = {
    "crawl": "crawl:crawl",
    "demo": "crawl:demo",
    "probe": "probe:probe",
    "import": "files:import_files",
    "build": "files:build",
    "parse": "files:parse",
    "search": "questions:search",
    "show": "questions:show",
    "best": "questions:best",
    "sql": "questions:sql",
    "export": "export:export",
    "report": "report:report",
    "status": "history:status",
    "diff": "history:diff",
    "prune": "upkeep:prune",
    "forget": "upkeep:forget",
    "fixture": "fixture:fixture",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"sotabook.cli.{module}"), function)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sotabook", message="%(prog)s %(version)s")
def cli() -> None:
    """Turn benchmark leaderboard pages into Parquet that you can trust.

    Start with `sotabook demo`, which needs no network.
    """


def main(arguments: list[str] | None = None) -> None:
    try:
        cli(arguments, prog_name="sotabook")
    except UsageError as error:
        _fail(str(error), 2)
    except SotabookError as error:
        _fail(str(error), 1)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", 1)


def _fail(message: str, exit_code: int) -> NoReturn:
    click.echo(f"error: {printable(message)}", err=True)
    sys.exit(exit_code)
