import importlib
from types import SimpleNamespace

import pytest

from tests.support import SHARED, needs_shared, run

pytestmark = needs_shared


@pytest.fixture(scope="module")
def kit():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SHARED / "testsite")
        model, server = map(importlib.import_module, ("model", "server"))
    return SimpleNamespace(boards=model.load(), Site=server.Site, Dialect=server.Dialect)


def probe(site, folder, *options):
    outcome = run("probe", site.url, "--rate", 0, "--format", "json", "-o", folder, *options)
    assert len(site.hits) <= 25
    assert not site.strays
    assert not any("/private/" in hit.target for hit in site.hits)
    return {row["check"]: row for row in outcome.json()}


def failing(rows):
    """The site has no HTML pages, and its papers have no identifiers."""
    names = {name for name, row in rows.items() if row["verdict"] == "does not hold"}
    return names - {"html-form", "paper-ids"}


def test_the_true_size_lies_in_the_estimated_range(kit, tmp_path):
    site = kit.Site(kit.boards)
    rows = probe(site, tmp_path)
    # A crawl asks for every page but those that name a board's first metric.
    firsts = {f"/research/sota/{board.slug}.md": board.metrics[0].name for board in kit.boards}
    pages = [path for path, *query in site.pages if ("metric", firsts.get(path)) not in query]
    without_papers = [path for path in pages if "/paper/" not in path]
    for name, truth in (("full-crawl", pages), ("without-papers", without_papers)):
        assert rows[name]["requests_low"] <= len(truth) <= rows[name]["requests_high"]
    assert rows["full-crawl"]["evidence"].startswith(f"{len(kit.boards)} boards")


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"escaped": "", "next_label": None},
        {"escaped": "\\[]()|<>*_#.:-+!&`{}", "escape_config": True, "relative_links": True},
        {"page_parameter": "x", "next_label": "Weiter"},
    ],
    ids=["default", "raw", "escaped", "other pager"],
)
def test_every_dialect_is_understood(kit, tmp_path, dialect):
    site = kit.Site(kit.boards[:120], kit.Dialect(page_size=10, **dialect))
    rows = probe(site, tmp_path / "pages")
    assert failing(rows) == set()
    for name in ("index-pages", "board-pages", "metric-views", "conditional-requests"):
        assert rows[name]["verdict"] == "holds"
    assert rows["full-crawl"]["evidence"].startswith("120 boards")
    assert not (tmp_path / "pages").exists()


def test_pages_that_cannot_be_reached_and_missing_etags_are_reported(kit, tmp_path):
    dialect = kit.Dialect(page_size=10, page_parameter="x", next_label=None)
    rows = probe(kit.Site(kit.boards[:120], dialect, etags=False), tmp_path)
    assert failing(rows) == {"index-pages", "board-pages", "pages", "conditional-requests"}


def test_passing_faults_cost_requests_and_change_no_verdict(kit, tmp_path):
    site = kit.Site(kit.boards[:120])
    faults = {3: "500", 7: "reset", 11: "truncated"}
    site.fault = lambda _target: faults.get(len(site.hits))
    assert failing(probe(site, tmp_path)) == set()
    assert set(faults.values()) <= {hit.outcome for hit in site.hits}


@pytest.mark.parametrize(("fault", "saves"), [("error-page", True), ("redirect", False)])
def test_boards_that_never_come_give_no_estimate(kit, tmp_path, fault, saves):
    site = kit.Site(kit.boards[:30])
    site.fault = lambda target: fault if "/sota/" in target else None
    rows = probe(site, tmp_path)
    assert {"index", "pages"} <= failing(rows)
    assert (rows["full-crawl"]["verdict"], rows["full-crawl"]["requests"]) == ("unknown", None)
    assert any(tmp_path.iterdir()) == saves
