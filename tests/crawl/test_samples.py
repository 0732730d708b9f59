"""The whole product against the real sample pages and the stand-in site, where they are at hand."""

import importlib
import sys
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.support import SHARED, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def testsite():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SHARED / "testsite")
        patch.setattr(sys, "dont_write_bytecode", True)
        names = ("model", "render", "server", "compare")
        return SimpleNamespace(**{name: importlib.import_module(name) for name in names})


def test_the_real_pages_give_their_known_counts(data):
    data.run("import", SHARED / "pages")
    counts = [len(data.rows(name)) for name in ("benchmarks", "metrics", "results", "configs")]
    assert counts == [4, 22, 44, 107]
    assert sum(data.column("metrics", "loaded")) == 4
    assert Counter(data.column("results", "from_origin_paper")) == {True: 10, False: 28, None: 6}
    (mismatch,) = (row for row in data.rows("issues") if row["code"] == "count-mismatch")
    assert "declares 32 results, and 29 are present" in mismatch["message"]
    chest = [row for row in data.rows("scores") if row["benchmark_id"] == mismatch["benchmark_id"]]
    assert [row["metric_rank"] for row in chest[:4]] == [1, 2, 2, 4]
    (digest,) = (row for row in data.rows("pages") if row["url"] == "file:paper-digest.txt")
    assert (digest["kind"], len(digest["arxiv_ids"])) == ("other", 6)


@pytest.mark.parametrize("etags", [True, False])
def test_the_whole_site_is_read_exactly_and_a_week_later_cheaply(testsite, data, etags):
    boards = testsite.model.load()
    dialect = testsite.render.Dialect(next_label="Next page" if etags else None)
    site = testsite.server.Site(boards, dialect, etags=etags)
    data.crawl(url=site.url)
    assert testsite.compare.differences(data.path, boards) == []
    assert len({hit.target for hit in site.hits}) == len(site.hits)
    assert all(data.column("benchmarks", "complete"))

    site.publish(testsite.model.next_week(boards))
    site.hits.clear()
    data.crawl(url=site.url)
    assert testsite.compare.differences(data.path, site.boards) == []
    assert len(site.hits) <= 1.25 * len(boards)
    assert sorted(data.changes()) == [
        ("result", "added"),
        ("result", "removed"),
        ("score", "changed"),
    ]
    assert site.strays == []


@pytest.mark.parametrize(
    "dialect",
    [
        {"page_parameter": "p", "next_label": "Older »", "relative_links": True},
        {"escaped": "", "next_label": None},
        {"escaped": r"\[]|<>*_#+-.!()`&{}\"", "escape_config": True, "next_label": "Previous"},
    ],
)
def test_other_dialects_are_read_exactly(testsite, data, dialect):
    boards = testsite.model.load(80)
    site = testsite.server.Site(boards, testsite.render.Dialect(page_size=7, **dialect))
    data.crawl("--no-papers", url=site.url)
    assert testsite.compare.differences(data.path, boards) == []


def test_with_neither_a_link_nor_a_page_parameter_boards_are_incomplete(testsite, data):
    boards = testsite.model.load(10)
    dialect = testsite.render.Dialect(page_size=10, page_parameter="p", next_label=None)
    data.crawl(url=testsite.server.Site(boards, dialect).url, exits=3)
    longer = {
        board.slug
        for board in boards
        if max(Counter(metric for row in board.rows for metric in row.values).values()) > 10
    }
    assert longer
    assert {row["slug"] for row in data.rows("benchmarks") if not row["complete"]} == longer


def test_passing_faults_change_nothing(testsite, data):
    site = testsite.server.Site(testsite.model.load(30))
    site.fault = testsite.server.flaky(0.1)
    data.crawl(url=site.url)
    assert {"500", "reset"} & {hit.outcome for hit in site.hits}
    assert testsite.compare.differences(data.path, site.boards) == []
