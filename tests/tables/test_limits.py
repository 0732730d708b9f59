"""Hostile pages cost bounded work, and say what was left unread."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import ROOT
from tests.tables.pages import board, codes, html_table, pipes, read, scores

TABLE = pipes("Model | F1", "A | 1.5")
HTML = html_table("Model|F1", "A|1.5")


def test_a_huge_span_is_an_ordinary_group_row():
    page = HTML.replace("<tr><td>", f"<tr><td colspan={'9' * 5000}>Small</td></tr><tr><td>")
    assert scores(board(page, is_html=True)) == {("A", "F1"): 1.5}


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("<tr>" + "<td colspan=99>x" * 99, "columns"),
        ("<tr>" + "<td colspan=99 rowspan=999999>x" * 4 + "<tr><td>y" * 2000, "cells"),
    ],
)
def test_a_table_that_spans_would_blow_up_costs_only_itself(rows, reason):
    page = read(f"<table>{rows}</table>{HTML}", is_html=True)
    assert len(page.boards) == 1
    assert reason in page.issues[0].message


@pytest.mark.parametrize(
    "tail", ["<div>" * 100_000, "<table><tr><td>" * 30_000, "<table></table>" * 2001], ids=len
)
def test_reading_stops_with_a_warning_and_keeps_what_came_before(tail):
    page = read(HTML + tail, is_html=True)
    assert len(page.boards) == 1
    assert codes(page)[-1] == "tables-over-limit"


def test_a_huge_line_of_markdown_costs_only_itself():
    page = read("x" * 30_000_000 + "\n\n" + TABLE)
    assert page.boards[0].results[0].scores[0].line == 5
    assert [(issue.code, issue.line) for issue in page.issues] == [("tables-over-limit", 1)]


def test_markdown_beyond_the_limit_is_reported():
    page = read(TABLE + "\n" * 200_000 + TABLE)
    assert (len(page.boards), codes(page)) == (1, ["tables-over-limit"])


@pytest.mark.parametrize("sign", "[(<*`")
def test_unclosed_brackets_stay_text(sign):
    found = board(
        f"x{sign * 100_000}\n\n" + pipes("Model | F1", f"B{sign * 100_000} | 2.5", "A | 1.5")
    )
    assert [result.scores[0].value for result in found.results] == [2.5, 1.5]


def test_a_page_without_a_table_loads_no_markup_library():
    program = (
        "import sys; from tests.tables.pages import read;"
        "read('# Hi'); read('<p>Hi', is_html=True);"
        "print([name for name in ('lxml', 'markdown_it') if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT)
    assert done.stdout == "[]\n", done.stderr


CELLS = [
    "",
    "-",
    "Model",
    "Dataset",
    "Metric",
    "Value",
    "Paper",
    "Rank",
    "F1",
    "EM/F1",
    "MMLU",
    "Shots",
    "BERT",
    "1",
    "2.5",
    "1/2",
    "7B",
    "2020",
    "F1: 3.5",
    "**x**",
    "[p](http://[)",
    "a<br>b",
    "<sup>",
    "</table>",
    "<td colspan=2 rowspan=2>",
    "<h2>",
    "(Kim et al., 2018)",
    "†",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=5), min_size=2, max_size=5),
    st.booleans(),
)
def test_any_table_gives_sound_boards_or_a_reason(cells, is_html):
    write = html_table if is_html else pipes
    page = read(write(*(" | ".join(row) for row in cells)), is_html=is_html)
    assert page.boards or page.issues
    assert len({found.slug for found in page.boards}) == len(page.boards)
    for found in page.boards:
        metrics = [metric.name for metric in found.metrics]
        assert len(set(metrics)) == len(metrics)
        assert len({result.result_id for result in found.results}) == len(found.results)
        for result in found.results:
            named = [score.metric for score in result.scores]
            assert result.method
            assert len(set(named)) == len(named)
            assert set(named) <= set(metrics)
