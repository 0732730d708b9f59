"""Titles, tasks, datasets, and IDs that stay put."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.pages import board, html_table, pipes, read, scores

TABLE = pipes("Model | F1", "Ash | 1.5")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@pytest.mark.parametrize(
    ("above", "task", "dataset"),
    [
        ("# Question answering\n## FooQA\n### Results\n", "Question answering", "FooQA"),
        ("# Parsing\n## TimeBank\n### End-to-end models\n", "Parsing", "TimeBank"),
        ("## Object detection on FooSet\n", "Object detection", "FooSet"),
        ("<summary>Segmentation (FooSet)</summary>\n\n", "Segmentation", "FooSet"),
        ("## 4. Evaluation\n**Results on FooSet v2**\n\n", None, "FooSet v2"),
        ("# FooQA Leaderboard :trophy:\n", None, "FooQA"),
        ("# Birch\n## Results and models\n", None, None),
        ("# Ash\n## Results\n", None, None),
        ("# FooSet: a corpus for stance detection\n", "stance detection", "FooSet"),
        ("### 阅读理解：FooQA\n", "阅读理解", "FooQA"),
    ],
)
def test_task_and_dataset_come_from_headings(above, task, dataset):
    found = board(above + TABLE)
    assert (found.task, found.dataset) == (task, dataset)


def test_a_caption_names_the_dataset_and_its_split():
    page = html_table("Model|F1", "A|1.5").replace(
        "<table>", "<table><caption>Table 2: FooQA (test)</caption>"
    )
    found = board(page, is_html=True)
    assert (found.dataset_name, found.split) == ("FooQA", "test")


def test_a_board_says_where_it_is_from():
    found = board("# Tagging\n## FooSet\nNews text.\n\nOn the test set:\n\n" + TABLE)
    assert found.benchmark_id == "lab.test/boards/page/tagging/fooset"
    assert found.title == "Tagging / FooSet / On the test set"
    assert found.description == "News text. On the test set:"
    assert (found.format, found.view) == ("table", None)


def test_repeated_headings_never_merge():
    page = read(f"# SST\n{TABLE}# SST\n{TABLE}# SST 2\n{TABLE}", url="file:p.md")
    assert [b.benchmark_id for b in page.boards] == [
        "local/p/sst",
        "local/p/sst--2",
        "local/p/sst-2",
    ]


def test_other_tables_and_renumbered_sections_move_no_slug():
    before = read(f"## 1. Foo\n{TABLE}{TABLE}")
    sizes = pipes("Split | Size", "train | 100")
    after = read(f"## 1. Bar\n{TABLE}## 2. Foo\n{sizes}{TABLE}{TABLE}")
    assert [b.slug for b in before.boards] == [b.slug for b in after.boards[1:]]


def test_repeated_names_never_merge():
    found = board(pipes("Model | F1", "Ash | 1.5", "Ash | 2.5"))
    assert len({result.result_id for result in found.results}) == 2


names = st.from_regex(r"[A-Z][a-z]{1,5}-[0-9]", fullmatch=True)
rows = st.dictionaries(names, st.integers(1, 9999).map(lambda n: n / 100), min_size=1, max_size=8)


def ranked(values, write=pipes):
    order = sorted(values, key=values.get, reverse=True)
    return write("Rank | Model | F1", *(f"{n} | {m} | {values[m]}" for n, m in enumerate(order, 1)))


@seeded
@given(rows, st.booleans())
def test_a_written_board_comes_back_equal(values, is_html):
    found = board(ranked(values, html_table if is_html else pipes), is_html=is_html)
    assert scores(found) == {(method, "F1"): value for method, value in values.items()}


@seeded
@given(rows)
def test_ids_survive_new_scores_a_new_order_and_a_new_row(values):
    changed = {method: round(100 - value, 2) for method, value in values.items()} | {"New": 50.0}
    before, after = (
        {r.method: r.result_id for r in board(ranked(v)).results} for v in (values, changed)
    )
    assert before.items() < after.items()
