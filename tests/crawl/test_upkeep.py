import sqlite3
from contextlib import closing

import pytest

from tests.crawl.site import FEBRUARY, MARCH, Reply, board
from tests.support import DEMO_PAGES

TWO_TABLES = """# Results

## Cats

| Model | Accuracy |
| --- | --- |
| A | 91.5 |
| B | 90.1 |

## Dogs

| Model | Accuracy |
| --- | --- |
| A | 81.5 |
| B | 80.1 |
"""


def count(data, table):
    with closing(sqlite3.connect(data.path / "archive.sqlite")) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture
def moving(site, data):
    """A board of two pages that has been crawled in three versions, and one that never changed."""
    added = site.add(board("moving", 4), board("still"))
    data.crawl()
    for updated, value in ((FEBRUARY, 1), (MARCH, 2)):
        added.updated, added.scores["Accuracy"]["moving-r3"] = updated, value
        data.crawl()
    return added


def test_prune_keeps_the_newest_snapshots_and_the_whole_history(data, moving):
    newest, bodies = data.snapshots[-2:], count(data, "bodies")
    assert "Dropped 1 snapshot." in data.run("prune", "--keep", 2).err
    assert data.snapshots == newest
    assert count(data, "bodies") == bodies
    assert len(data.rows("changes")) == 2


def test_prune_drops_superseded_bodies_and_nothing_that_a_build_needs(site, data, moving):
    bodies = count(data, "bodies")
    data.run("prune", "--keep", 1, "--archive-before", "2001-01-01")
    assert count(data, "bodies") == bodies
    data.run("prune", "--keep", 1, "--archive-before", "2999-01-01")
    assert count(data, "bodies") == bodies - 4
    assert "Nothing changed" in data.run("build").err
    assert "Nothing changed" in data.crawl().err


def test_prune_keeps_the_last_good_version_of_a_failing_view(site, data, moving):
    before = data.facts()
    moving.updated = "2026-04-01T00:00:00.000Z"
    site.replies[f"{moving.path}?page=2"] = Reply(500)
    data.crawl(exits=3)
    data.run("prune", "--keep", 1, "--archive-before", "2999-01-01")
    data.run("build")
    assert data.facts() == before


def test_forget_takes_a_board_out_with_its_pages_papers_and_changes(site, data, moving):
    assert "Forgot 127.0.0.1/moving" in data.run("forget", "movi").err
    assert "Nothing changed" in data.run("build").err
    assert data.column("benchmarks", "slug") == ["still"]
    assert data.column("papers", "paper_id") == ["p-still"]
    assert not any("moving" in url for url in data.column("pages", "url"))
    assert data.changes() == []
    assert count(data, "bodies") == 3

    data.crawl()
    assert data.facts() == site.facts()


def test_forget_takes_a_source_out_and_leaves_the_others(data, moving):
    data.run("import", DEMO_PAGES / "sota")
    data.run("forget", "127.0.0.1")
    assert set(data.column("benchmarks", "source")) == {"sota2.com"}
    assert len(data.rows("pages")) == count(data, "bodies") == 4
    assert count(data, "queue") == 0


def test_a_board_forgotten_from_a_page_of_several_stays_out_of_a_rebuild(data, tmp_path):
    (page := tmp_path / "pets.md").write_text(TWO_TABLES)
    data.run("import", page)
    data.run("forget", "Cats")
    data.run("build")
    assert data.column("scores", "value") == [81.5, 80.1]
    data.run("import", page)
    assert len(data.rows("scores")) == 4


def test_an_unknown_name_forgets_nothing(data, moving):
    assert "did you mean" in data.run("forget", "movinq", exits=2).err
    assert len(data.rows("benchmarks")) == 2
