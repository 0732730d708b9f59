"""Ways to run sotabook as a user does, shared by all tests."""

import contextlib
import io
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from sotabook.cli.main import main

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
DEMO_PAGES = ROOT / "sotabook" / "demo_site"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no sample folder at ../shared")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def run(*arguments):
    """Run a command in this process. An unexpected exception fails the test."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="") for _ in range(2))
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main([str(argument) for argument in arguments])
    return Outcome(stop.value.code, *(stream.detach().getvalue().decode() for stream in (out, err)))


def command_line(*arguments):
    return [sys.executable, "-m", "sotabook", *map(str, arguments)]


def run_process(*arguments, **options):
    done = subprocess.run(command_line(*arguments), capture_output=True, text=True, **options)
    return Outcome(done.returncode, done.stdout, done.stderr)


def rows(data, table):
    return pq.read_table(Path(data) / "latest" / f"{table}.parquet").to_pylist()
