"""Cells that hold more than one number, or a number and words."""

import pytest

from tests.tables.pages import board, codes, pipes, scores


def score_of(cell, header="FooQA"):
    found = board(pipes(f"Model | {header}", f"A | {cell}", "B | 1.5"))
    (score,) = found.results[0].scores
    return score, codes(found)


def first_row(page):
    return {score.metric: score.value for score in board(page).results[0].scores}


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("33.3 (uncased)", 33.3),
        ("71.2 (5-shot)", 71.2),
        ("45.2（CoT）", 45.2),
        ("78.4% 5-shot", 78.4),
        ("90.5%<br>32 votes", 90.5),
        ("89.4 (88.4)", 89.4),
        ("89.4 (88.4 on dev)", 89.4),
        ("125 (113)", 125),
        ("77.7% [77.0, 78.5]", 77.7),
        ("61.5 (123/200)", 61.5),
        ("45/50 (90%)", 90),
        ("87,1 (5-shot)", 87.1),
    ],
)
def test_a_remark_leaves_the_number_and_is_reported(cell, value):
    score, issues = score_of(cell)
    assert (score.metric, score.value, issues) == ("FooQA", value, ["value-with-remark"])
    assert score.value_text == cell.replace("<br>", " ")


@pytest.mark.parametrize(
    "cell",
    [
        *("45 (90.0%)", "1 (85.2)", "45/50 (70%)", "1.2 (M)", "34 (m)", "2.5 (×10^-3)"),
        *("90.0 (target)", "90.2/83.2", "84.3 85.9", "0.94 → 0.87", "85.2 (84.1) 83.0", "3 layers"),
        "12 (ms) 14 (ms)",
    ],
)
def test_a_cell_that_leaves_its_score_in_doubt_gets_no_number(cell):
    score, issues = score_of(cell)
    assert (score.value, score.value_text, issues) == (None, cell, ["bad-value"])


@pytest.mark.parametrize(
    ("header", "cell", "metric", "value"),
    [
        ("FooQA", "78.5 (acc)", "FooQA (acc)", 78.5),
        ("FooQA", "78.5 % F1", "FooQA (F1)", 78.5),
        ("Accuracy", "78.5 (acc)", "Accuracy", 78.5),
        ("Accuracy", "78.5 (dev)", "Accuracy (dev)", 78.5),
        ("Accuracy", "78.5 (WER)", "Accuracy", None),
        ("Test F1", "78.5 (dev)", "Test F1", None),
    ],
)
def test_another_metric_or_split_is_never_ranked_with_the_column(header, cell, metric, value):
    score, _ = score_of(cell, header)
    assert (score.metric, score.value) == (metric, value)


def test_brackets_are_the_uncertainty_where_the_header_says_so():
    score, issues = score_of("68.3 (4.3)", "Accuracy (std)")
    assert (score.value, score.uncertainty, issues) == (68.3, 4.3, [])


def test_a_gain_among_scores_is_no_score():
    found = board(pipes("Model | F1 | ΔF1", "A | 76.1 | 0.5", "B | +1.2 | +1.2", "C | -0.3 | -0.3"))
    assert [[s.value for s in r.scores] for r in found.results] == [
        [76.1, 0.5],
        [None, 1.2],
        [None, -0.3],
    ]


@pytest.mark.parametrize(
    ("header", "cell", "names"),
    [
        ("EM/F1", "1.5 (1.0) / 2.5 (2.0)", ["EM", "F1"]),
        ("EM/F1", "1.5<br>2.5", ["EM", "F1"]),
        ("EM, F1", "1.5, 2.5", ["EM", "F1"]),
        ("Dev (Test)", "1.5 (2.5)", ["Dev", "Test"]),
        ("Top-1 (Top-5)", "1.5 (2.5)", ["Top-1", "Top-5"]),
        ("FooQA 2.0 F1/EM", "1.5/2.5", ["FooQA 2.0 F1", "FooQA 2.0 EM"]),
        ("Macro F1/Acc", "1.5/2.5", ["Macro F1", "Acc"]),
        ("FooQA", "1.5(f1) 2.5(acc)", ["FooQA (f1)", "FooQA (acc)"]),
        ("FooQA", "1.5 (cased) / 2.5 (uncased)", ["FooQA (cased)", "FooQA (uncased)"]),
    ],
)
def test_several_numbers_get_the_names_that_header_or_cell_give(header, cell, names):
    page = pipes(f"Model | {header}", f"A | {cell}")
    assert first_row(page) == dict(zip(names, (1.5, 2.5), strict=True))


def test_a_cell_may_label_its_scores():
    page = pipes("Model | FooQA", "A | EM: 1.5, F1: 2.5", "B | 3.5")
    assert first_row(page) == {"FooQA (EM)": 1.5, "FooQA (F1)": 2.5}


PAIRS = pipes("Model | Oak | Elm | Time", "A | 31.5 / 0.91 | 28.5 / 0.82 | 1.5")


def test_a_sentence_above_may_name_the_numbers():
    found = board("Scores are PSNR / SSIM.\n\n" + PAIRS)
    assert scores(found) == {
        ("A", "Oak PSNR"): 31.5,
        ("A", "Oak SSIM"): 0.91,
        ("A", "Elm PSNR"): 28.5,
        ("A", "Elm SSIM"): 0.82,
        ("A", "Time"): 1.5,
    }
    assert codes(found) == ["metrics-from-text"]


def test_a_sentence_about_one_column_names_no_other():
    assert first_row("For Oak we give EM/F1.\n\n" + PAIRS)["Elm"] is None


@pytest.mark.parametrize(
    "text",
    ["We give EM/F1 and P/R.", "We give EM/F1. Or F1/EM.", "On CPU/GPU.", "We give EM/F1/BLEU."],
)
def test_a_sentence_that_leaves_doubt_names_nothing(text):
    assert first_row(f"{text}\n\n{PAIRS}") == {"Oak": None, "Elm": None, "Time": 1.5}


def test_a_sentence_does_not_count_where_only_some_columns_fit():
    page = "We give EM/F1.\n\n" + pipes("Model | MNLI | RTE", "A | 84.5/84.1 | 66.5")
    assert first_row(page) == {"MNLI": None, "RTE": 66.5}


def test_a_total_that_the_column_shares_leaves_the_count():
    found = board(pipes("Model | Score | F1", "A | 8 / 25 | 8/25", "B | 11 / 25 | 11/30"))
    assert [[s.value for s in r.scores] for r in found.results] == [[8, None], [11, None]]


def test_two_metrics_down_the_side_both_keep_their_task():
    page = pipes("Task | Metric | BERT | Ours", "Oak | F1 / kappa | 1.5 / 2.5 | 3.5 / 4.5")
    assert first_row(page) == {"Oak F1": 1.5, "Oak kappa": 2.5}


def test_failed_runs_do_not_make_a_setting_of_a_column():
    found = board(pipes("Model | Oak", "A | 0.5", "B | OOM", "C | OOM"))
    assert scores(found) == {("A", "Oak"): 0.5, ("B", "Oak"): None, ("C", "Oak"): None}
