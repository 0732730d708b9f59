"""No number under the wrong method or metric, and no size or setting as a score."""

import pytest

from tests.tables.pages import board, codes, configs, pipes, read, scores


@pytest.mark.parametrize(
    ("label", "text"),
    [
        *(("COCO GFLOPs", "4.5"), ("Peak RSS", "105"), ("Index (MiB)", "1.5"), ("Samples", "1000")),
        *(("n", "5,768"), ("Threshold", "0.5"), ("λ", "0.3"), ("Eval seq len", "576")),
        *(("Labelled", "10 hours"), ("Weights kept", "66,955,010"), ("Rank", "8")),
        ("Frames per video", "16"),
    ],
)
def test_sizes_and_settings_are_configuration(label, text):
    found = board(pipes(f"Model | F1 | {label}", f"A | 1.5 | {text}"))
    assert (scores(found), configs(found)) == ({("A", "F1"): 1.5}, [{label: text}])


@pytest.mark.parametrize(
    "label", ["Total", "Memory accuracy", "Speed (TFLOP/s)", "Shots 5", "$mAP$"]
)
def test_a_score_may_have_a_word_of_a_size(label):
    assert scores(board(pipes(f"Model | F1 | {label}", "A | 1.5 | 940")))["A", label] == 940


@pytest.mark.parametrize("name", ["Delta", "Rel. improvement", "Δ vs Ash", "提升"])
def test_a_difference_or_fact_is_no_method(name):
    down = pipes("Model | MMLU", "Ash-7B | 61.5", f"{name} | 2.5")
    across = pipes(f"Benchmark | Ash-7B | {name}", "MMLU | 61.5 | 2.5")
    for found in (board(down), board(across)):
        assert (scores(found), codes(found)) == ({("Ash-7B", "MMLU"): 61.5}, ["cell-not-read"])


def test_whole_numbers_before_the_method_or_alike_in_all_rows_are_settings():
    rows = [f"{n}00 | M{n} | 5 | 1.5" for n in (1, 2, 3)]
    found = board(pipes("Fuel | Model | Repeats | F1", *rows))
    assert configs(found)[0] == {"Fuel": "100", "Repeats": "5"}


@pytest.mark.parametrize(
    ("table", "key"),
    [
        (("Operation | oak | elm | Size delta", "Pack | 1.5 s | 2.5 s | -4"), ("oak", "Pack")),
        (("Scenario | Control | Treated", "Login | 1.5 | 2"), ("Control", "Login")),
        (
            ("Operation | Size | oak | elm | Savings", "Add | 10M items | 1.5 | 3 | 50%"),
            ("oak", "Add"),
        ),
        (("Metric | iter-3 | iter-4 | Change", "Wins | 1.5 | 2.5 | +1"), ("iter-3", "Wins")),
        (("Methods | Metric | Oak | Autoformer", "Year | MASE | 1.5 | 2.5"), ("Oak", "Year MASE")),
        (("Model | Accuracy", "A | ~1.5"), ("A", "Accuracy")),
        (("Rank | Team | Total points", "1 | Oak | 🟢 1.5"), ("Oak", "Total points")),
        (("Configuration | Latency", "Plain | 1.5 ms"), ("Plain", "Latency")),
        (("Fuel | Strategy | PSNR", "2000 | oak | 1.5"), ("oak", "PSNR")),
    ],
)
def test_unknown_methods_are_found_under_a_heading_of_results(table, key):
    assert scores(board("## Results\n" + pipes(*table)))[key] == 1.5


def test_a_tie_among_whole_scores_is_still_a_score():
    found = board(
        "## Results\n" + pipes("Model | Oak | Elm", "A | 10 | 7", "B | 10 | 8", "C | 10 | 9")
    )
    assert scores(found)["A", "Oak"] == 10


def test_a_link_to_a_configuration_is_no_method():
    assert read(pipes("Test set | MPJPE | Config", "Oak | 1.5 | [cfg](a.yml)")).boards == []


def test_a_row_of_epochs_is_no_method():
    assert scores(board(pipes("Model | RTE", "Ash | 61.5", "Best epoch | 12"))) == {
        ("Ash", "RTE"): 61.5
    }


def test_an_error_in_dollars_is_no_price():
    assert scores(board(pipes("Model | MAE ($)", "A | $1,632"))) == {("A", "MAE ($)"): 1632}


def test_rows_of_different_metrics_are_not_ranked_together():
    found = board(pipes("Model | Metric | Oak | Elm", "A | EM | 1.5 | 2.5", " | F1 | 3.5 | 4.5"))
    assert [[(s.metric, s.value) for s in r.scores] for r in found.results] == [
        [("Oak EM", 1.5), ("Elm EM", 2.5), ("Oak F1", 3.5), ("Elm F1", 4.5)]
    ]


def test_group_rows_that_name_datasets_part_the_boards():
    page = read(pipes("Model | F1", "**CIFAR-10** | ", "A | 1.5", "**SVHN** | ", "A | 2.5"))
    assert {found.dataset: scores(found) for found in page.boards} == {
        "CIFAR-10": {("A", "F1"): 1.5},
        "SVHN": {("A", "F1"): 2.5},
    }


def test_a_group_row_above_another_covers_the_later_ones():
    rows = ("**Hard** | ", "**Oak** | ", "A | 1.5", "**Elm** | ", "A | 2.5")
    assert configs(board(pipes("Model | F1", *rows))) == [
        {"Group": "Hard / Oak"},
        {"Group": "Hard / Elm"},
    ]


def test_a_method_may_be_called_like_a_difference():
    assert len(board(pipes("Model | F1", "GAIN | 1.5", "Delta-LoRA | 2.5")).results) == 2


def test_a_count_beside_methods_across_the_top_is_no_method():
    found = board(pipes("Benchmark | Questions | Ash-7B", "MMLU | 14,042 | 61.5"))
    assert (scores(found), codes(found)) == ({("Ash-7B", "MMLU"): 61.5}, ["cell-not-read"])


def test_one_benchmark_at_two_settings_is_one_metric():
    found = board(pipes("Benchmark | Shots | Ash-7B", "MMLU | 0 | 51.5", "MMLU | 5 | 61.5"))
    assert [[(s.metric, s.value) for s in r.scores] for r in found.results] == [
        [("MMLU", 51.5)],
        [("MMLU", 61.5)],
    ]


@pytest.mark.parametrize(
    "header",
    [
        ("Benchmark | BERT | | Ours | ", " | EM | F1 | EM | F1", "SQuAD | 1.5 | 2.5 | 3.5 | 4.5"),
        (
            "Benchmark | EM | | F1 | ",
            " | BERT | Ours | BERT | Ours",
            "SQuAD | 1.5 | 3.5 | 2.5 | 4.5",
        ),
    ],
)
def test_metrics_in_the_header_are_no_part_of_a_methods_name(header):
    assert scores(board(pipes(*header))) == {
        ("BERT", "SQuAD EM"): 1.5,
        ("BERT", "SQuAD F1"): 2.5,
        ("Ours", "SQuAD EM"): 3.5,
        ("Ours", "SQuAD F1"): 4.5,
    }


@pytest.mark.parametrize(
    ("table", "key"),
    [
        (("Dataset | Cora | Citeseer", "Ash | 1.5 | 2.5"), ("Ash", "Cora")),
        (("Language | Ash | BERT | Elm", "Welsh | 1.5 | 2.5 | 3.5"), ("Ash", "Welsh")),
        (
            (" | Ash | Elm", "Accuracy | 1.5 | 2.5", "Knots | 3 | 4", "Free | yes | no"),
            ("Ash", "Accuracy"),
        ),
        (("Benchmark | Ash2-Base", "MMLU | 1.5"), ("Ash2-Base", "MMLU")),
        (("Name | Baseline | PSNR", "Ash | Elm | 1.5"), ("Ash", "PSNR")),
        (("Source | Framework | F1", "Ash | — | 1.5", "Elm | — | 2.5"), ("Ash", "F1")),
        (("Setup | Bar ↑", "Ash | 1.5"), ("Ash", "Bar")),
    ],
)
def test_the_methods_are_found_on_either_side(table, key):
    assert scores(board(pipes(*table)))[key] == 1.5


def test_of_two_columns_under_one_header_the_finer_names_the_method():
    page = (
        "<table><tr><th colspan=2>Method<th>F1<tr><td rowspan=2>Open<td>Ash<td>1.5"
        "<tr><td>Elm<td>2.5</table>"
    )
    assert scores(board(page, is_html=True)) == {("Ash", "F1"): 1.5, ("Elm", "F1"): 2.5}


def test_words_below_a_span_go_on_with_the_header():
    page = "<table><tr><td><td colspan=2>Oak<tr><td>Policy<td>SR<td>OSR<tr><td>GPT<td>1.5<td>2.5"
    found = board(page + "</table>", is_html=True)
    assert scores(found) == {("GPT", "Oak SR"): 1.5, ("GPT", "Oak OSR"): 2.5}


def test_a_row_without_its_first_cell_is_read_from_the_right():
    found = board(
        pipes(
            "Kind | Model | EM | F1", "Old | A | 1.5 | 2.5", "B | 3.5 | 4.5", "New | C | 5.5 | 6.5"
        )
    )
    assert (scores(found)["B", "EM"], scores(found)["B", "F1"]) == (3.5, 4.5)
    assert (configs(found)[1], codes(found)) == ({"Kind": "Old"}, ["row-too-short"])


def test_another_short_row_is_reported():
    found = board(pipes("Model | EM | F1", "A | 1.5 | 2.5", "B | 3.5"))
    assert (scores(found)["B", "EM"], codes(found)) == (3.5, ["row-too-short"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (pipes("Benchmark | Score", "MMLU | 1.5"), {("Birch", "Score"): 1.5}),
        (pipes("MMLU | GSM8K", "1.5 | 2.5"), {("Birch", "MMLU"): 1.5, ("Birch", "GSM8K"): 2.5}),
        (pipes("Metric | Test set", "F1 | 1.5"), {("Birch", "F1"): 1.5}),
        (pipes("Metric | Value | Status", "F1 | 1.5 | passed"), {("Birch", "F1"): 1.5}),
        ("### ResNet-18\n" + pipes("Metric | Value", "F1 | 1.5"), {("ResNet-18", "F1"): 1.5}),
    ],
)
def test_a_table_without_methods_takes_the_nearest_model_above(text, expected):
    assert scores(board("# Birch\n## Results\n" + text)) == expected


def test_the_title_is_not_taken_below_a_heading_about_another_model():
    text = "# Birch\n## Results\n### What a plain BERT gets on this\n"
    assert read(text + pipes("Metric | Value", "F1 | 1.5")).boards == []


def test_a_column_of_standard_errors_gives_the_uncertainty():
    table = pipes(
        "Tasks | Filter | Metric | | Value | | Stderr",
        "oak | none | acc | ↑ | 0.75 | ± | 0.01",
        " | | f1 | ↑ | 0.5 | ± | 0.02",
    )
    (result,) = board("# Birch\n## Results\n" + table).results
    assert result.method == "Birch"
    assert [(s.metric, s.value, s.uncertainty) for s in result.scores] == [
        ("acc", 0.75, 0.01),
        ("f1", 0.5, 0.02),
    ]
