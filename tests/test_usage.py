"""A new user's likely mistakes get a pointer to what was meant."""

import pytest

from tests.support import run


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["crwal"], "Did you mean 'crawl'?"),
        (["--data", "folder", "status"], "options follow its name"),
        (["crawl", "s.test/llms.txt"], "put https:// in front"),
        (["parse", "https://s.test/a.md"], "https://s.test/a.md is a URL"),
        (["import", "https://s.test/a.md"], "use `sotabook crawl`"),
    ],
)
def test_wrong_usage_is_told_and_writes_nothing(arguments, hint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = run(*arguments)
    assert outcome.code == 2
    assert hint in outcome.err
    assert list(tmp_path.iterdir()) == []


def test_a_question_after_the_demo_is_pointed_to_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("demo").code == 0
    outcome = run("show", "RSNA")
    assert outcome.code == 1
    assert "demo-data" in outcome.err
