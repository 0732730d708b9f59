"""A data folder written by any release must open, whole, in this one."""

import shutil
from pathlib import Path

import pytest

import sotabook
from sotabook.archive.database import ARCHIVE_FORMAT
from tests.folders.scenario import crawl, second_week
from tests.support import rows, run

HERE = Path(__file__).parent
FORMATS = range(1, ARCHIVE_FORMAT + 1)


@pytest.fixture(params=FORMATS)
def data(request, tmp_path):
    return shutil.copytree(HERE / f"format-{request.param}", tmp_path / "data", symlinks=True)


def values(data):
    return {
        (row["benchmark_id"], row["method"], row["metric"]): row["value"]
        for row in rows(data, "leaderboard")
    }


def site_changes(data):
    found = rows(data, "changes")
    return [
        (row["entity"], row["change"], row["benchmark_id"])
        for row in found
        if row["cause"] == "site"
    ]


def test_it_answers_questions_as_it_stands(data):
    assert len(sotabook.load(data).scores) == 20
    (best,) = run("best", "long", "--metric", "F1", "--data", data, "--format", "json").json()
    assert (best["method"], best["value"]) == ("Method long-r4", 99.5)
    assert "metric=F1" in run("status", "--data", data).out
    assert "Pets" in run("diff", "--data", data).out


def test_its_archive_alone_gives_the_same_scores_and_history(data):
    before = values(data), site_changes(data)
    assert len(before[1]) == 4
    shutil.rmtree(data / "snapshots")
    assert run("build", "--data", data).code == 0
    assert (values(data), site_changes(data)) == before


def test_a_crawl_goes_on_where_it_left_off(data):
    before, history = values(data), site_changes(data)
    assert crawl(second_week(), data).exit_code == 0
    assert before.items() < values(data).items()
    assert site_changes(data) == [*history, *[("score", "added", "s.test/late")] * 2]
    assert all(row["complete"] for row in rows(data, "benchmarks"))
