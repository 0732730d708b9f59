import pytest

from tests.analysis.boards import ask, pick, refused
from tests.support import SHARED, needs_shared, run


@pytest.fixture(params=["bundled", pytest.param("real", marks=needs_shared)])
def pages(request, demo, data):
    if request.param == "bundled":
        return demo
    assert run("import", SHARED / "pages", "--data", data).code == 0
    return data


def test_each_label_percentage_has_its_winner_in_numeric_order(pages):
    rows = ask(pages, "best", "ChestX-ray14", "--by", "Label Percentage")
    assert pick(rows, "Label Percentage", "method", "value", "group_size") == [
        ("2%", "ACPL", 74.82, 6),
        ("5%", "ACPL", 79.2, 6),
        ("10%", "ACPL", 80.4, 6),
        ("15%", "ACPL", 81.06, 5),
        ("20%", "ACPL", 81.77, 6),
    ]
    assert {tuple(row["differing_keys"]) for row in rows} == {("Method Type", "Backbone")}


def test_an_alias_finds_the_key_and_results_without_it_stand_apart(pages):
    assert pick(ask(pages, "best", "SIIM", "--by", "protocol"), "protocol", "method", "value") == [
        ("Fine-tuned", "MedGemma 4B", 87.8),
        ("Out-of-box", "MedGemma 4B", 85.9),
        (None, "Unichest FT", 88.9),
    ]
    table = run("best", "SIIM", "--by", "protocol", "--data", pages).out
    assert "not recorded  Unichest FT" in table


def test_without_groups_the_winner_says_what_differs(demo):
    (row,) = ask(demo, "best", "ChestX-ray14")
    assert (row["value"], row["group_size"], row["tied"]) == (81.77, 29, False)
    assert set(row["differing_keys"]) == {"Method Type", "Label Percentage", "Backbone"}


def test_several_keys_group_together(demo):
    rows = ask(demo, "best", "ChestX-ray14", "--by", "backbone", "--by", "LabelPercentage")
    assert pick(rows, "backbone", "LabelPercentage")[4:6] == [
        ("DenseNet-121", "20%"),
        ("DenseNet-169", "2%"),
    ]
    assert sum(row["group_size"] for row in rows) == 29


def test_spellings_of_a_value_share_a_group_and_text_follows_numbers(odd):
    rows = ask(odd, "best", "shots", "--by", "shots")
    assert pick(rows, "method", "group_size") == [("C", 1), ("B", 2), ("D", 2), ("F", 1)]
    assert "left out: 1 result with no number" in rows[0]["board_notes"]


def test_ties_are_all_shown_and_flagged(odd):
    assert pick(ask(odd, "best", "tie"), "method", "tied") == [("A", True), ("B", True)]


def test_an_unknown_direction_is_asked_for(odd):
    assert "--higher-is-better" in refused(odd, "best", "undirected")
    assert pick(ask(odd, "best", "undirected", "--higher-is-better"), "method") == [("B",)]
    assert pick(ask(odd, "best", "undirected", "--lower-is-better"), "method") == [("C",)]


def test_overruling_a_known_direction_is_noted(odd):
    (row,) = ask(odd, "best", "tie", "--higher-is-better")
    assert row["method"] == "C"
    assert "direction reversed" in row["board_notes"]


def test_a_metric_that_is_not_loaded_has_no_best(demo):
    message = refused(demo, "best", "SIIM", "--metric", "f1 score")
    assert "`F1 Score`, but its scores are not loaded" in message
    assert "`Accuracy`" in message


def test_an_incomplete_board_says_so_in_every_format(odd):
    assert "the best may be missing" in run("best", "partial", "--data", odd).out
    outcome = run("best", "partial", "--data", odd, "--format", "json")
    assert "the best may be missing" in outcome.err
    assert "the best may be missing" in outcome.json()[0]["board_notes"]


def test_warnings_on_losers_are_told_too(demo):
    (row,) = ask(demo, "best", "RSNA")
    assert row["warnings"] is None
    assert "on other results, auroc-below-chance: CLIP" in row["board_notes"]


@pytest.mark.parametrize(
    ("option", "given", "hint"),
    [("--by", "Backbon", "`Backbone`"), ("--by", "label", "`Label Percentage`"),
     ("--metric", "mean auk", "`Mean AUC`")],
)  # fmt: skip
def test_an_unknown_name_gets_the_closest(demo, option, given, hint):
    assert f"did you mean {hint}" in refused(demo, "best", "ChestX-ray14", option, given)


def test_two_keys_that_are_aliases_both_keep_their_values(odd):
    assert pick(ask(odd, "best", "twice", "--by", "protocol"), "protocol", "method") == [
        ("Linear", "B"),
        ("Protocol=Linear; Evaluation Mode=Zero-shot", "A"),
        (None, "D"),
    ]


def test_the_options_file_extends_the_aliases(odd, tmp_path):
    config = tmp_path / "options.toml"
    config.write_text('[aliases]\nEncoder = ["backbone network"]\n')
    rows = ask(odd, "best", "twice", "--by", "backbone", "--config", config)
    assert pick(rows, "backbone", "method") == [("ResNet", "D"), ("ViT", "C"), (None, "B")]


def test_a_key_named_like_a_column_does_not_replace_it(odd):
    (row,) = ask(odd, "best", "clash", "--by", "value")
    assert (row["value"], row["value (key)"]) == (1, "v")
