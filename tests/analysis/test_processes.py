"""A command's own process refuses to import pandas, which the tests' process has long loaded."""

import os

import pytest

from tests.support import run_process

FORMATS = ["csv", "jsonl", "xlsx", "pwc", "eee"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["search", "acpl", "--where", "label_percentage=2"], "ACPL"),
        (["show", "RSNA"], "GazeWorld"),
        (["best", "SIIM", "--by", "protocol"], "not recorded"),
        (["sql", "SELECT * FROM leaderboard JOIN pages ON url LIKE '%rsna%'"], "GazeWorld"),
        (["status"], "Incomplete boards: 4"),
        (["diff"], "No changes"),
        (["report", "-o", "out", "--benchmark", "RSNA"], "1 benchmark"),
        *(
            (["export", "--to", to, "-o", "out", "--benchmark", "RSNA"], "6 scores")
            for to in FORMATS
        ),
    ],
)
def test_every_command_runs_in_a_process_of_its_own(demo, tmp_path, arguments, expected):
    outcome = run_process(*arguments, "--data", demo, cwd=tmp_path)
    assert outcome.code == 0, outcome.err
    assert expected in outcome.out + outcome.err


def test_closed_standard_streams_stop_no_command(tmp_path):
    for command in (["demo"], ["show", "RSNA"]):
        outcome = run_process(*command, "--data", tmp_path, preexec_fn=lambda: os.closerange(0, 3))
        assert outcome.code == 0
