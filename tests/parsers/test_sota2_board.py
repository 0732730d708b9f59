"""A SOTA2 benchmark page as the site writes it."""

import datetime as dt
import subprocess
import sys

import pytest

from sotabook.records import Metric, Pagination, Paper, Result, Score, View
from tests.parsers.sota2_support import PAGE, URL, board_of, codes, edited, line_of, parse, scores
from tests.sota2_pages import SITE, Entry, Sample, write_page
from tests.support import DEMO_PAGES, SHARED, needs_shared

ADDRESS = URL.removesuffix(".md")


def test_reads_the_head_and_scope():
    board = board_of(PAGE)
    assert (board.benchmark_id, board.url) == ("s.test/parsing-on-trees", ADDRESS)
    assert (board.title, board.task) == ("Parsing on Trees (test)", "Parsing")
    assert (board.dataset, board.dataset_name, board.split) == ("Trees (test)", "Trees", "test")
    assert board.description == "How well parsers do on Trees."
    assert board.data_updated == dt.datetime(2026, 1, 2, 3, 4, 5, 678000, dt.UTC)
    assert (board.results_declared, board.coverage) == (3, "All results")
    assert (board.view, board.primary_metric) == (View("F1 Score", 1, 1, True), "F1 Score")
    assert board.intact
    assert not board.issues


def test_lists_every_metric_and_scores_only_the_shown_one():
    board = board_of(PAGE)
    assert board.metrics == [
        Metric("F1 Score", "PERCENT", True, "stated", f"{URL}?metric=F1%20Score"),
        Metric("Error", "PERCENT", False, "stated", f"{URL}?metric=Error"),
    ]
    assert {score.metric for result in board.results for score in result.scores} == {"F1 Score"}


def test_reads_every_field_of_a_result():
    board = board_of(PAGE)
    assert board.results[0] == Result(
        "r1",
        "Alpha",
        [Score("F1 Score", 91.5, "91.5", None, line_of("F1 Score: 91.5", PAGE))],
        date=dt.date(2024, 3, 9),
        date_precision="day",
        paper_id="p1",
        origin_paper_id="p1",
        config_json='{"Shots":5}',
    )
    assert board.results[1].code_url == "https://code.test/beta"
    assert board.results[1].scores[0].value_text == "78"
    assert (board.results[2].date, board.results[2].config_json) == (None, None)
    assert board.papers == [Paper(name, f"{SITE}/paper/{name}.md") for name in ("p1", "p2")]


def test_lists_links_once_in_page_order():
    page = parse(PAGE)
    assert (page.own_url, page.collection_index) == (ADDRESS, f"{SITE}/llms.txt")
    assert page.links == [
        ADDRESS,
        f"{SITE}/llms.txt",
        f"{URL}?metric=F1%20Score",
        f"{URL}?metric=Error",
        f"{SITE}/paper/p1.md",
        f"{SITE}/paper/p2.md",
        "https://code.test/beta",
    ]
    assert page.pagination == Pagination(1, 1, None)


def test_relative_links_read_like_absolute_ones():
    assert parse(write_page(site="/research")) == parse(PAGE)


def test_a_view_asked_for_by_name_is_not_the_default():
    board = board_of(write_page(shown=1, page=2, pages=3), f"{URL}?metric=Error&page=2")
    assert (board.view, board.primary_metric) == (View("Error", 2, 3, False), None)


@pytest.mark.parametrize(
    ("text", "own_address", "benchmark_id"),
    [
        (PAGE, f"{URL}?metric=F1%20Score", "s.test/parsing-on-trees"),
        (
            write_page(shown=1, page=2, pages=2),
            f"{URL}?metric=Error&page=2",
            "s.test/parsing-on-trees",
        ),
        (
            write_page(site="/research"),
            "file:sota/parsing-on-trees.md?metric=F1%20Score",
            "local/parsing-on-trees",
        ),
        (
            edited("Source: ", "<!-- ").replace(">)", ">) -->", 1),
            "file:sota/parsing-on-trees-test.md?metric=F1%20Score",
            "local/parsing-on-trees-test",
        ),
    ],
    ids=["first page", "later page", "relative links", "no source"],
)
def test_a_saved_page_is_known_by_what_it_shows(text, own_address, benchmark_id):
    page = parse(text, "file:Copy (2).txt")
    assert (page.url, page.boards[0].benchmark_id) == (own_address, benchmark_id)
    assert not page.boards[0].view.is_default


def test_a_copy_on_another_host_belongs_to_that_host():
    board = board_of(PAGE, "http://www.mirror.test:81/sota/parsing-on-trees.md")
    assert board.benchmark_id == "mirror.test/parsing-on-trees"
    assert board.url == "http://www.mirror.test:81/sota/parsing-on-trees"


@pytest.mark.parametrize(
    "name",
    [
        "A|B",
        "A | B | C",
        "[CLS]*",
        "a_b_ <c>",
        r"$\alpha$",
        "R&D",
        "#P: 1.",
        "# x",
        "| y |",
        "- z",
        "f[i](x)",
    ],
)
@pytest.mark.parametrize("escaped", ["", "|", r"\[]|<>*_"])
def test_names_come_back_whether_or_not_they_are_escaped(name, escaped):
    entries = [Entry("r1", name, "5", "2020-02-02")]
    sample = Sample(title=name, task=name, dataset=name, metrics={name: True}, entries=entries)
    page = write_page(sample, escaped=escaped)
    for text in (page, page.replace("\n", " \n")):
        board = board_of(text)
        assert [board.title, board.task, board.dataset, board.view.metric] == [name] * 4
        assert [metric.name for metric in board.metrics] == [name]
        assert scores(board) == [("r1", name, 5)]
        assert board.results[0].date == dt.date(2020, 2, 2)
        assert not board.issues


@pytest.mark.parametrize(
    ("written", "config"),
    [
        (r'{"a":"x\\_y"}', r'{"a":"x\\_y"}'),
        (r'{"a\_b":\[1\],"c":"\\"d\\""}', r'{"a_b":[1],"c":"\"d\""}'),
        (r'{"a\_b":"\"d\""}', r'{"a_b":"\"d\""}'),
        ('{"a":"}. This record is odd"}', '{"a":"}. This record is odd"}'),
    ],
)
def test_a_configuration_is_json_first_and_markdown_second(written, config):
    assert board_of(edited('{"Shots":5}', written)).results[0].config_json == config


def test_reads_forms_that_no_captured_page_shows():
    text = edited("3 of 3", "100 of 1,350").replace("PERCENT", "ms/token")
    text = edited("2023-01-02", "2023-01", edited("2024-03-09", "2024-03-09T10:00:00.000Z", text))
    board = board_of(text.replace("91.5", "91.5 ± 0.2"))
    assert (board.results_declared, board.metrics[0].unit) == (1350, "ms/token")
    assert [(str(r.date), r.date_precision) for r in board.results[:2]] == [
        ("2024-03-09", "day"),
        ("2023-01-01", "month"),
    ]
    assert board.results[0].scores[0].uncertainty == 0.2
    assert not board.issues


def test_a_description_may_have_headings_and_cite_a_paper():
    more = "First.\n\n## About\n\nSee [it](https://arxiv.org/abs/2103.00020v2)."
    page = parse(edited("How well parsers do on Trees.", more))
    assert (page.boards[0].description, codes(page.boards[0])) == (more, [])
    assert page.arxiv_ids == ["2103.00020"]
    assert "https://arxiv.org/abs/2103.00020v2" in page.links


@pytest.mark.parametrize("section", ["task", "dataset"])
def test_a_page_that_quotes_a_board_is_none(section):
    page = parse(edited("/sota/", f"/{section}/"), f"{SITE}/{section}/parsing-on-trees.md")
    assert (page.kind, page.boards) == ("index", [])


def test_a_manual_that_shows_the_format_is_no_board():
    assert not parse(f"# Manual\n\nIt looks so:\n\n```\n{PAGE}```\n", "file:README.md").boards


def test_a_board_needs_no_other_formats_library():
    script = (
        "import sys; from sotabook.parsers.registry import parse_page\n"
        "assert parse_page(sys.stdin.buffer.read(), 'file:a').boards\n"
        "print(*{'bs4', 'lxml', 'markdown_it', 'ijson', 'pandas', 'pyarrow'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=PAGE, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.strip()) == (0, "")


def test_the_demo_pages_hold_44_results():
    boards = [board_of(p.read_text("utf-8"), "file:a") for p in DEMO_PAGES.glob("sota/*.md")]
    assert sorted((b.results_declared, len(b.results)) for b in boards) == [
        (3, 3),
        (6, 6),
        (6, 6),
        (32, 29),
    ]
    assert sum(len(board.metrics) for board in boards) == 22
    assert not any(board.issues for board in boards)


@needs_shared
def test_the_demo_pages_differ_from_the_real_ones_in_prose_only():
    paths = list((SHARED / "pages").glob("*.md"))
    assert len(paths) == 4
    for path in paths:
        real = parse(path.read_text("utf-8"), "file:a")
        demo = parse((DEMO_PAGES / "sota" / path.name).read_text("utf-8"), "file:b")
        assert real.boards[0].description != demo.boards[0].description
        demo.boards[0].description = real.boards[0].description
        assert demo == real
