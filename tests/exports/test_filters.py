import pytest

from tests.exports.snapshots import export, read_jsonl
from tests.support import run


def column(folder, table, name):
    return sorted(row[name] for row in read_jsonl(folder, table))


@pytest.mark.parametrize(
    ("options", "slugs"),
    [
        ([], ["ner-conll", "ner-wnut", "squad"]),
        (["--benchmark", "wnut", "--benchmark", "b.test/squad"], ["ner-wnut", "squad"]),
        (["--include", "ner-*"], ["ner-conll", "ner-wnut"]),
        (["--include", "ner-*", "--exclude", "*wnut"], ["ner-conll"]),
        (["--include", "*conll", "--benchmark", "squad"], ["ner-conll", "squad"]),
        (["--exclude", "nothing-like-it"], ["ner-conll", "ner-wnut", "squad"]),
        (["--source", "b.test"], ["squad"]),
        (["--source", "https://www.B.test/page"], ["squad"]),
    ],
)
def test_filters_choose_benchmarks(data, out, options, slugs):
    export(data, "jsonl", out, *options)
    assert column(out, "benchmarks", "slug") == slugs
    assert len(read_jsonl(out, "scores")) == len(read_jsonl(out, "leaderboard")) == 3 * len(slugs)


def test_a_filter_keeps_all_that_the_chosen_boards_refer_to_and_no_more(data, out):
    summary = export(data, "jsonl", out, "--include", "*wnut")
    assert summary == f"Wrote 1 benchmark, 3 results and 3 scores to {out}/\n"
    assert column(out, "papers", "paper_id") == ["ner-wnut-origin", "ner-wnut-paper"]
    assert column(out, "issues", "code") == ["ner-wnut-board", "ner-wnut-page"]
    assert column(out, "changes", "benchmark_id") == ["a.test/ner-wnut"]
    assert column(out, "pages", "url") == [
        f"https://a.test/ner-wnut{end}" for end in ("-origin.md", "-paper.md", ".md", ".md?page=2")
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--include", "ner-*", "--include", "imagenet*"], "'imagenet*' matches no benchmark"),
        (["--include", "CoNLL"], "try '*conll*'"),
        (["--source", "c.test"], "no benchmark is from c.test; sources here: "),
        (["--source", "b.test", "--include", "ner-*"], "leave no benchmark"),
        (["--exclude", "*"], "leave no benchmark"),
        (["--benchmark", "imagenet"], "imagenet"),
    ],
)
def test_a_filter_that_matches_nothing_is_an_error(data, out, options, message):
    outcome = run("export", "--data", data, "--to", "csv", "-o", out, *options)
    assert outcome.code == 2
    assert message in outcome.err
    assert not out.exists()


def test_options_may_come_from_a_file(data, out, tmp_path):
    options = tmp_path / "options.toml"
    options.write_text(f'[export]\nto = "jsonl"\noutput = "{out}"\nsource = ["b.test"]\n')
    assert run("export", "--data", data, "--config", options).code == 0
    assert column(out, "benchmarks", "slug") == ["squad"]
