"""Headers, groups, orientation and the roles of columns."""

import datetime as dt

import pytest

from tests.tables.pages import board, codes, configs, html_table, pipes, read, scores

DEV_AND_TEST = {
    ("A", "Dev EM"): 1.5,
    ("A", "Dev F1"): 2.5,
    ("A", "Test EM"): 3.5,
    ("A", "Test F1"): 4.5,
}
ROW = "A | 1.5 | 2.5 | 3.5 | 4.5"


@pytest.mark.parametrize("tag", ["th", "td"])
def test_header_rows_join_over_spans(tag):
    page = (
        "<table><tr><X rowspan=2>Model<X colspan=2>Dev<X colspan=2>Test<tr><X>EM<X>F1<X>EM<X>F1"
        "<tr><td>A<td>1.5<td>2.5<td>3.5<td>4.5</table>"
    )
    assert scores(board(page.replace("X", tag), is_html=True)) == DEV_AND_TEST


@pytest.mark.parametrize(
    "header",
    [
        ("Model | Dev | | Test | ", " | EM | F1 | EM | F1"),
        ("Model | | Dev | | Test", " | EM | F1 | EM | F1"),
        (" | Dev | Dev | Test | Test", "Model | EM | F1 | EM | F1"),
        (" | | | | ", "Model | Dev EM | Dev F1 | Test EM | Test F1"),
    ],
)
def test_markdown_imitations_of_spans_are_understood(header):
    assert scores(board(pipes(*header, ROW))) == DEV_AND_TEST


def test_group_rows_become_configuration_and_a_lone_name_stays_a_method():
    found = board(
        pipes(
            "Model | F1",
            "**Small** | ",
            "A | 1.5",
            "Pending | ",
            "B | 2.5",
            "Large models | ",
            "C | 3.5",
        )
    )
    assert [result.method for result in found.results] == ["A", "Pending", "B", "C"]
    assert [config["Group"] for config in configs(found)] == ["Small"] * 3 + ["Large models"]


def test_a_title_row_is_a_caption():
    page = html_table("Model|F1", "A|1.5").replace("<table>", "<table><tr><th colspan=2>FooQA</tr>")
    found = board(page, is_html=True)
    assert (found.dataset, scores(found)) == ("FooQA", {("A", "F1"): 1.5})


def test_a_repeated_header_is_dropped_and_a_new_one_starts_a_board():
    page = read(pipes("Model | F1", "A | 1.5", "Model | F1", "B | 2.5", "Model | BLEU", "C | 3.5"))
    assert [scores(found) for found in page.boards] == [
        {("A", "F1"): 1.5, ("B", "F1"): 2.5},
        {("C", "BLEU"): 3.5},
    ]


def test_a_table_folded_side_by_side_is_unfolded():
    found = board(pipes("Model | F1 | Model | F1", "A | 1.5 | C | 3.5", "B | 2.5 | | "))
    assert scores(found) == {("A", "F1"): 1.5, ("B", "F1"): 2.5, ("C", "F1"): 3.5}


def test_methods_across_the_top_get_a_result_for_each_setting():
    found = board(
        pipes(
            " | Benchmark | Shots | Ash-7B | Elm-9B",
            " | Parameters | - | 7B | 9B",
            "English | MMLU (Acc.) | 5 | 61.0 | 64.5",
            " | FooQA | 0 | 40.5 | -",
        )
    )
    assert scores(found) == {
        ("Ash-7B", "MMLU (Acc.)"): 61.0,
        ("Ash-7B", "FooQA"): 40.5,
        ("Elm-9B", "MMLU (Acc.)"): 64.5,
    }
    assert configs(found) == [
        {"Shots": "5", "Parameters": "7B"},
        {"Shots": "0", "Parameters": "7B"},
        {"Shots": "5", "Parameters": "9B"},
    ]


@pytest.mark.parametrize("corner", ["", "Metric", "Model", "指标"])
def test_metrics_down_the_side_turn_a_table(corner):
    found = board(pipes(f"{corner} | Ours | BERT", "Accuracy | 91.5 | 90.0", "F1 | 88.5 | 87.0"))
    assert scores(found)["Ours", "F1"] == 88.5


def test_dataset_and_metric_down_the_side_make_one_name():
    found = board(
        pipes("Dataset | Metric | Ours | GPT-2", "Foo | EM | 1.5 | 2.5", " | F1 | 3.5 | 4.5")
    )
    assert [metric.name for metric in found.metrics] == ["Foo EM", "Foo F1"]


def test_a_corner_that_names_the_header_row_turns_nothing():
    found = board(pipes("Task | MNLI | RTE", "BERT | 84.5 | 66.0", "RoBERTa | 87.5 | 78.0"))
    assert scores(found)["RoBERTa", "RTE"] == 78.0


def test_each_dataset_of_a_column_gets_its_own_board():
    page = read(pipes("Dataset | Model | F1", "Foo | A | 1.5", " | B | 2.5", "Bar | A | 3.5"))
    assert {found.dataset: scores(found) for found in page.boards} == {
        "Foo": {("A", "F1"): 1.5, ("B", "F1"): 2.5},
        "Bar": {("A", "F1"): 3.5},
    }


def test_metric_and_value_columns_are_widened():
    found = board(pipes("Model | Metric | Value", "A | EM | 1.5", "A | F1 | 2.5", "B | F1 | 3.5"))
    assert len(found.results) == 2
    assert scores(found) == {("A", "EM"): 1.5, ("A", "F1"): 2.5, ("B", "F1"): 3.5}


def test_labelled_scores_pair_with_listed_datasets_or_are_reported():
    page = read(
        html_table(
            "Paper|Datasets|Metric",
            "A|<li>Foo<li>Bar|<li>BLEU: 30.5<li>EM: 1.5 F1: 2.5",
            "B|<li>Foo<li>Bar|BLEU: 9.5",
        )
    )
    assert {found.dataset: scores(found) for found in page.boards} == {
        "Foo": {("A", "BLEU"): 30.5},
        "Bar": {("A", "EM"): 1.5, ("A", "F1"): 2.5},
    }
    assert codes(page) == ["cell-not-read"]


@pytest.mark.parametrize(
    "table",
    [
        pipes("Dataset | MRR | Hits@1", "Foo | 0.5 | 0.25"),
        pipes("Dataset | Foo", "MRR | 0.5", "Hits@1 | 0.25"),
        pipes("Metric | Value", "MRR | 0.5", "Hits@1 | 0.25"),
    ],
)
def test_a_models_own_page_lends_its_title(table):
    found = board("# Birch: fast link prediction\n## Results\n" + table)
    assert scores(found) == {("Birch", "MRR"): 0.5, ("Birch", "Hits@1"): 0.25}
    assert codes(found) == ["method-from-title"]


@pytest.mark.parametrize(
    "header",
    [
        "排名 | 模型 | 准确率",
        "Rang | Modèle | Précision",
        "Место | Модель | Точность",
        "順位 | 手法 | 正解率",
    ],
)
def test_headers_in_other_languages(header):
    assert scores(board(pipes(header, "1 | A | 91", "2 | B | 90"))) == {
        ("A", header.split(" | ")[2]): 91,
        ("B", header.split(" | ")[2]): 90,
    }


def test_rank_year_size_and_shots_are_not_metrics():
    found = board(
        pipes(
            "# | Model | Year | Params (M) | n-shot | FLOPs | Acc",
            "🥇 | A | 2021 | 25.6 | 5 | 49G | 80.5",
        )
    )
    assert scores(found) == {("A", "Acc"): 80.5}
    assert configs(found) == [{"Params (M)": "25.6", "n-shot": "5", "FLOPs": "49G"}]
    assert (found.results[0].date, found.results[0].date_precision) == (dt.date(2021, 1, 1), "year")


@pytest.mark.parametrize("label", ["POS", "Head", "Code", "In-domain ID", "Zero-shot", "Rank-1"])
def test_a_metric_may_share_its_name_with_another_role(label):
    assert scores(board(pipes(f"Model | F1 | {label}", "A | 1.5 | 97.3")))["A", label] == 97.3


@pytest.mark.parametrize(
    ("header", "row", "method"),
    [
        ("Team | System | F1", "Oak | A | 1.5", "A"),
        ("Backbone | Method | mAP", "R50 | A | 1.5", "A"),
        ("Schedule | Backbone | mAP", "1x | R50 | 1.5", "R50"),
        ("Model | F1", "7B | 1.5", "7B"),
        ("WER | Paper", "1.5 | [Listen and Spell](https://p.test/a.pdf)", "Listen and Spell"),
    ],
)
def test_the_method_column_is_found(header, row, method):
    assert board(pipes(header, row)).results[0].method == method


def test_a_blank_name_repeats_the_one_above_only_beside_a_setting():
    found = board(pipes("Model | Size | F1", "A | 7B | 1.5", " | 13B | 2.5", " | | 4.0"))
    assert [(r.method, r.scores[0].value) for r in found.results] == [("A", 1.5), ("A", 2.5)]
    assert codes(found) == ["row-without-method"]


def test_an_unescaped_pipe_in_a_name_moves_no_score():
    found = board(pipes("Model | EM | F1", "A|B | 1.5 | 2.5", "C | 3.5 | 4.5 | 9"))
    assert scores(found) == {
        ("A|B", "EM"): 1.5,
        ("A|B", "F1"): 2.5,
        ("C", "EM"): 3.5,
        ("C", "F1"): 4.5,
    }
    assert codes(found) == ["row-too-long"] * 2


def test_a_paper_under_a_metric_is_moved_to_its_column():
    link = "[A Fine Title](https://arxiv.org/abs/1810.04805)"
    found = board(pipes("Model | EM | F1 | Paper", f"A | 1.5 | 2.5 | {link}", f"B | 3.5 | {link}"))
    assert [score.metric for score in found.results[1].scores] == ["EM"]
    assert (found.results[1].paper_id, codes(found)) == ("arxiv:1810.04805", ["row-too-short"])
