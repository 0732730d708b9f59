"""Every board of the stand-in site, in each way that the site can write it."""

import importlib
import json

import pytest

from sotabook.parsers.registry import parse_page
from tests.support import SHARED, needs_shared

pytestmark = needs_shared
ORIGIN = "https://s.test"


@pytest.fixture(scope="module")
def site():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SHARED / "testsite")
        return importlib.import_module("model").load(), importlib.import_module("render")


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"escaped": "", "next_label": None},
        {"escaped": "\\[]()|<>*_#.:-+!&`{}", "escape_config": True, "relative_links": True},
        {"page_size": 10, "page_parameter": "x", "next_label": "Weiter"},
    ],
    ids=["default", "raw", "escaped", "other pager"],
)
def test_every_board_comes_back(site, dialect):
    boards, render = site
    renderer = render.Renderer(ORIGIN, render.Dialect(**dialect))
    assert len(boards) == 897
    for board in boards:
        pages = {ORIGIN + target: body for target, body in renderer.board(board)}
        rows = {row.id: row for row in board.rows}
        found = set()
        for url, body in pages.items():
            page = parse_page(body.encode(), url)
            read = page.boards[0]
            assert not read.issues
            for field in ("slug", "title", "task", "dataset", "description"):
                assert getattr(read, field) == getattr(board, field)
            assert list(map(_metric, read.metrics)) == list(map(_metric, board.metrics))
            assert all(metric.view_url in pages for metric in read.metrics)
            has_next = renderer.dialect.next_label and read.view.page < read.view.page_count
            assert (page.pagination.next_url in pages) == bool(has_next)
            for result in read.results:
                _check(result, rows[result.result_id], read.view.metric, renderer.dialect)
                found.add((result.result_id, read.view.metric))
        assert found == {(row.id, metric) for row in board.rows for metric in row.values}


def _metric(metric):
    return metric.name, metric.unit, metric.higher_is_better


def _check(result, row, metric, dialect):
    # Two backslashes that a site leaves unescaped cannot be told from one that it escaped.
    assert result.method == (row.method if dialect.escaped else row.method.replace("\\\\", "\\"))
    assert [score.value for score in result.scores] == [row.values[metric]]
    assert (result.paper_id, result.origin_paper_id) == (row.paper_id, row.origin_paper_id)
    assert (result.code_url, result.date and str(result.date)) == (row.code_url, row.date)
    assert json.loads(result.config_json or "null") == row.config
