"""A benchmark page with something new, wrong or missing."""

import re

import pytest

from sotabook.errors import UnreadablePageError
from tests.parsers.sota2_support import PAGE, URL, board_of, codes, edited, line_of, parse, scores
from tests.sota2_pages import Entry, Sample, write_page

ALL = [("r1", "Alpha", 91.5), ("r2", "Beta", 78), ("r3", "Beta", 60.25)]
DATES = ["2024-03-09", "2023-01-02", "None"]
SECOND_ROW = "| Beta | 78 | 2023-01-02 | p2 |\n"
SECOND_SECTION = PAGE[PAGE.index("### Beta") : PAGE.rindex("### Beta")]
RESULTS = PAGE[PAGE.index("| Method") : PAGE.index("Page 1")]


def dates(board):
    return [str(result.date) for result in board.results]


@pytest.mark.parametrize(
    ("before", "new", "code"),
    [
        ("How well", "License: CC BY\n\n", "unknown-line"),
        ("| Coverage", "| Language | English |\n", "unknown-scope-row"),
        ("| Coverage", "| Task | Another |\n", "unknown-scope-row"),
        ("## Metrics", "A new caveat.\n\n", "unknown-line"),
        ("## Metrics", "## Summary\n\n", "unknown-line"),
        ("## Recorded", "Two more are hidden.\n\n", "unknown-line"),
        ("### Alpha", "Sorted by score.\n\n", "unknown-line"),
        ("[Implementation]", "[Weights](<https://w.test/a>)\n\n", "unknown-link"),
        ("[Implementation]", "Hardware: one GPU.\n\n", "unknown-line"),
        ("Page 1", "### Related boards\n\n", "unknown-line"),
        ("Page 1", "## Notes\n\n", "unknown-line"),
    ],
)
def test_what_is_new_is_reported_with_its_line(before, new, code):
    text = edited(before, new + before)
    board = board_of(text)
    assert [(issue.code, issue.line) for issue in board.issues] == [(code, line_of(new, text))]
    assert new.strip() in board.issues[0].message
    assert (scores(board), dates(board), board.task, board.intact) == (ALL, DATES, "Parsing", True)


def test_a_flood_of_unread_lines_is_cut_short():
    board = board_of(edited("Page 1", "Noise.\n\n" * 1000 + "Page 1"))
    assert len(board.issues) == 200
    assert "later ones are not listed" in board.issues[-1].message


def test_a_new_column_is_reported_and_shifts_nothing():
    text = re.sub(r"(?m)^\| (Method|Alpha|Beta) ", r"| Rank | \1 ", PAGE)
    board = board_of(edited("| --- | --- | --- | --- |", "| --- " * 5 + "|", text))
    assert (codes(board), scores(board), dates(board)) == (["unknown-column"], ALL, DATES)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("2026-01-02T03:04:05.678Z", "yesterday", "bad-date"),
        ("2024-03-09", "2024-13-45", "bad-date"),
        ("3 of 3", "several", "bad-count"),
        ("Lower is better", "Closer to one is better", "unknown-direction"),
        ("| Higher is better", "| Lower is better", "metric-disagrees"),
        ("| PERCENT", "| SCORE", "metric-disagrees"),
        ("- [F1 Score]", "- [F2]", "metric-not-listed"),
        ("- [Error]", "- [F1 Score]", "metric-listed-twice"),
        ("| Alpha |", "| Alfa |", "table-disagrees"),
        ("| p2 |", "| p9 |", "table-disagrees"),
    ],
)
def test_a_bad_field_costs_no_score(old, new, code):
    board = board_of(edited(old, new))
    assert (codes(board), scores(board), board.intact) == ([code], ALL, True)
    assert "F1 Score" in [metric.name for metric in board.metrics]


@pytest.mark.parametrize("config", ['{"Shots":', "[1]", '{"a":NaN}', '{"a":' * 99 + "1" + "}" * 99])
def test_a_bad_configuration_keeps_its_text(config):
    text = edited('{"Shots":5}', config)
    board = board_of(text)
    assert (board.results[0].config_json, board.results[0].config_text) == (None, config)
    (issue,) = board.issues
    assert (issue.code, issue.result_id, issue.line) == (
        "bad-config",
        "r1",
        line_of("Recorded eval", text),
    )
    assert scores(board) == ALL


@pytest.mark.parametrize("value", ["high", "NaN", "1e999", "80-90"])
def test_a_bad_value_keeps_its_text(value):
    board = board_of(PAGE.replace("91.5", value))
    (score,) = board.results[0].scores
    assert (score.value, score.value_text, codes(board)) == (None, value, ["bad-value"])


def test_a_value_that_is_not_recorded_is_no_score():
    board = board_of(PAGE.replace("91.5", "Not recorded"))
    assert (scores(board), codes(board)) == ([("r1", "Alpha"), *ALL[1:]], [])


def test_two_values_for_one_result_are_both_named():
    board = board_of(edited("| 78 |", "| 87 |"))
    (issue,) = board.issues
    assert (issue.code, issue.result_id) == ("table-disagrees", "r2")
    assert "`78`" in issue.message
    assert "`87`" in issue.message
    assert (scores(board), dates(board)) == (ALL, DATES)


def test_one_value_in_two_spellings_is_no_disagreement():
    assert not board_of(edited("| 78 |", "| 78.0 |")).issues


def test_a_score_of_another_metric_is_not_taken():
    board = board_of(edited("F1 Score: 78", "Error: 78"))
    assert (codes(board), scores(board)[1], board.intact) == (
        ["wrong-metric"],
        ("r2", "Beta"),
        False,
    )


def test_dates_follow_their_results_when_the_table_is_sorted_otherwise():
    board = board_of(edited("| Alpha", SECOND_ROW + "| Alpha", edited(SECOND_ROW, "")))
    assert (scores(board), dates(board), codes(board)) == (ALL, DATES, [])


def test_a_missing_row_costs_one_date():
    board = board_of(edited(SECOND_ROW, ""))
    assert (scores(board), dates(board)) == (ALL, ["2024-03-09", "None", "None"])
    assert (codes(board), board.intact) == (["section-without-row"], True)


def test_a_short_table_on_a_page_that_declares_more_is_not_whole():
    board = board_of(edited("3 of 3", "4 of 4", edited(SECOND_ROW, "")))
    assert (codes(board), board.intact) == (["section-without-row", "results-missing"], False)


def test_a_row_that_an_editor_cut_at_a_pipe_is_recovered_from_its_section():
    text = edited("| Alpha | 91.5 | 2024-03-09 | p1 |", "| A | B | 91.5 | 2024-03-09 |")
    board = board_of(edited("### Alpha", "### A|B", text))
    assert (scores(board), board.intact) == ([("r1", "A|B", 91.5), *ALL[1:]], True)
    assert "table-disagrees" in codes(board)


def test_a_value_that_only_the_table_has_is_reported():
    assert codes(board_of(edited("F1 Score: 78.", "F1 Score: ."))) == ["table-disagrees"]


def test_a_row_without_a_section_is_kept_and_the_page_is_not_whole():
    board = board_of(edited(SECOND_SECTION, ""))
    assert scores(board)[:2] == [ALL[0], ALL[2]]
    kept = board.results[2]
    assert (kept.method, kept.scores[0].value, kept.id_derived) == ("Beta", 78, True)
    assert [(issue.code, issue.severity) for issue in board.issues] == [
        ("row-without-section", "error")
    ]
    assert not board.intact
    assert kept.paper_id in [paper.paper_id for paper in board.papers]


def test_a_section_without_its_heading_is_not_taken_for_the_one_above():
    board = board_of(edited("### Beta\n\n", ""))
    assert scores(board) == ALL
    assert [result.code_url for result in board.results] == [None, "https://code.test/beta", None]


def test_a_result_without_an_id_gets_a_derived_one():
    board = board_of(edited(" Result ID: r2.", ""))
    assert [result.id_derived for result in board.results] == [False, True, False]
    assert (board.results[1].scores[0].value, codes(board)) == (78, ["result-without-id"])


def test_one_id_twice_is_kept_once_and_flagged():
    board = board_of(edited("ID: r3", "ID: r2"))
    assert (scores(board), codes(board)) == (ALL[:2], ["duplicate-result-id"])
    assert "60.25" in board.issues[0].message


def test_equal_results_with_different_ids_are_both_kept():
    twins = [Entry("r1", "A", "5"), Entry("r2", "A", "5")]
    assert scores(board_of(write_page(Sample(entries=twins)))) == [("r1", "A", 5), ("r2", "A", 5)]


@pytest.mark.parametrize("instead", ["", "No results are recorded.\n\n"])
def test_a_board_may_have_no_results(instead):
    board = board_of(edited("3 of 3", "0 of 0", edited(RESULTS, instead)))
    assert (board.results, board.issues, board.intact) == ([], [], True)


def test_declared_results_that_are_absent_are_an_error():
    no_table = edited(RESULTS, "")
    empty_table = edited("0 of 0", "3 of 3", write_page(Sample(entries=[])))
    for board in map(board_of, (no_table, empty_table)):
        assert [(issue.code, issue.severity) for issue in board.issues] == [
            ("results-missing", "error")
        ]
        assert not board.intact


def test_the_view_of_a_later_metric_may_be_empty():
    board = board_of(edited("0 of 0", "3 of 3", write_page(Sample(entries=[]), shown=1)))
    assert (board.issues, board.intact) == ([], True)


@pytest.mark.parametrize("url", [URL, "file:saved.md"])
def test_a_page_cut_anywhere_is_refused(url):
    text = write_page(pages=12, after=[f"[Next page](<{URL}?page=2>)"])
    footer = text.index("Page 1 of 12.")
    # After either of the footer's sentences, no one can tell that more was to come.
    whole = {text[: footer + len("Page 1 of 12.")], text[: text.index("[Next")].rstrip()}
    first = 1 if url == URL else text.index("/sota/") + len("/sota/")
    for end in range(first, len(text) - 1):
        part = text[:end]
        if part.rstrip() not in whole:
            with pytest.raises(UnreadablePageError, match="cut off") as refusal:
                parse(part, url)
            assert refusal.value.line == len(part.rstrip().splitlines())


def test_a_pager_above_the_results_is_no_footer():
    with pytest.raises(UnreadablePageError, match="cut off"):
        parse(edited("### Alpha", "Page 1 of 1.\n\n### Alpha", PAGE[: PAGE.index("Page 1")]))


def test_two_pages_in_one_file_are_refused():
    with pytest.raises(UnreadablePageError, match="second page") as refusal:
        parse(PAGE + write_page(Sample(slug="other")))
    assert refusal.value.line == PAGE.count("\n") + 1
