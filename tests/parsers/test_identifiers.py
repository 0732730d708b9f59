import datetime as dt
from itertools import permutations

import pytest

from sotabook.parsers.identifiers import (
    arxiv_ids,
    assign_result_ids,
    dois,
    page_slug,
    paper_from_url,
    slugify,
)
from sotabook.records import Result, Score
from tests.support import SHARED, needs_shared


@pytest.mark.parametrize(
    "url",
    [
        "https://arxiv.org/abs/1810.04805",
        "http://www.arxiv.org/abs/1810.04805v2?context=cs",
        "https://arxiv.org/pdf/1810.04805v2.pdf#page=3",
        "https://arxiv.org/html/1810.04805v1",
        "https://arxiv.org/ftp/arxiv/papers/1810/1810.04805.pdf",
        "https://doi.org/10.48550/arXiv.1810.04805",
        "https://dx.doi.org/10.48550%2FARXIV.1810.04805",
        "https://ar5iv.labs.arxiv.org/html/1810.04805",
        "https://huggingface.co/papers/1810.04805",
    ],
)
def test_every_arxiv_link_gives_one_paper(url):
    paper = paper_from_url(url, "BERT")
    assert (paper.paper_id, paper.arxiv_id, paper.doi) == ("arxiv:1810.04805", "1810.04805", None)
    assert (paper.url, paper.title) == (url, "BERT")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("arXiv:2606. 17710v1 and arXiv preprint arXiv:1409.0473", ["2606.17710", "1409.0473"]),
        ("arxiv.org/abs/cs/0306050v1, arXiv:math.GT/0309136", ["cs/0306050", "math/0309136"]),
        ("arXiv:hep-th/9901001; arxiv.org/pdf/hep-th/9901001", ["hep-th/9901001"]),
        ("CoRR, abs/1706.03762", ["1706.03762"]),
        ("a loss of 1810.04805, and arXiv is mentioned", []),
        ("arXiv:1813.04805 arXiv:1810.0480 arXiv:1810.048051 arXiv:0101.1234", []),
        ("| arXiv | 1204.5678 |", []),
    ],
)
def test_arxiv_ids_are_told_from_decimals(text, expected):
    assert arxiv_ids(text) == expected


@needs_shared
def test_ids_with_a_space_after_the_dot_are_found_in_a_real_digest():
    found = arxiv_ids((SHARED / "pages/paper-digest.txt").read_text("utf-8"))
    assert len(found) == 6
    assert found[0] == "2606.17710"


@pytest.mark.parametrize(
    "url",
    [
        "https://doi.org/10.1162/TACL_a_00338",
        "http://dx.doi.org/10.1162%2Ftacl_a_00338?via=x",
        "https://press.test/doi/full/10.1162/tacl_a_00338",
        "https://press.test/article/doi/10.1162/tacl_a_00338/96474/Beat-the-AI",
        "https://press.test/content/pdf/10.1162/tacl_a_00338.pdf",
    ],
)
def test_every_doi_link_gives_one_paper(url):
    paper = paper_from_url(url)
    assert (paper.paper_id, paper.doi) == ("doi:10.1162/tacl_a_00338", "10.1162/tacl_a_00338")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(see doi:10.1016/S0004-3702(01)00129-1).", ["10.1016/s0004-3702(01)00129-1"]),
        ("[DOI](<https://doi.org/10.18653/v1/N19-1423>)", ["10.18653/v1/n19-1423"]),
        ('<a href="https://doi.org/10.1145/3.4">10.1145/3.4</a>', ["10.1145/3.4"]),
        ("scores 10.1234/11.5 and 110.1234/abc", []),
    ],
)
def test_a_doi_ends_where_its_sentence_or_markup_goes_on(text, expected):
    assert dois(text) == expected


def test_any_other_link_is_its_own_paper():
    assert paper_from_url("https://a.test/p.pdf").paper_id == "url:https://a.test/p.pdf"


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("SQuAD 2.0 (dev)", "squad-2-0-dev"),
        ("हिन्दी 中文", "हिन्दी-中文"),
        ("../..", ""),
        ("Ｆ１ ⭐️", "f1"),
    ],
)
def test_a_slug_keeps_the_words_of_any_script(text, slug):
    assert slugify(text) == slug


@pytest.mark.parametrize(
    ("url", "slug"),
    [
        ("https://a.test:8080/docs/Model%20Zoo.md#top", "docs/model-zoo"),
        ("https://a.test/board/index.html", "board"),
        ("https://a.test/board/?utm_source=x", "board"),
        ("https://a.test/board?track=2", "board/track-2"),
        ("https://a.test", "index"),
        ("file:dumps/tables.json.gz", "dumps/tables"),
    ],
)
def test_a_page_slug_is_its_path(url, slug):
    assert page_slug(url) == slug


def result(method, value, **fields):
    return Result("", method, [Score("F1", value, str(value), line=7)], **fields)


def ids_by_value(results):
    assign_result_ids(results)
    return {one.scores[0].value: one.result_id for one in results}


def test_a_derived_id_is_the_same_in_every_release():
    assert ids_by_value([result("a", 1)]) == {1: "7fd6ba47dee716da"}


def test_ids_survive_a_changed_score_a_new_row_and_reordered_keys():
    before = ids_by_value([result("A", 1, config_json='{"a":1,"b":2}')])
    after = ids_by_value([result("B", 3), result("A", 2, config_json='{"b":2,"a":1}')])
    assert after[2] == before[1]


def test_each_identifying_field_keeps_results_apart_without_an_issue():
    differences = {
        "affiliation": "MIT",
        "date": dt.date(2020, 1, 1),
        "paper_id": "arxiv:1810.04805",
        "citation": "Devlin, 2018",
        "config_json": '{"a":1}',
        "config_text": "{a",
    }
    results = [result("A", 1), *(result("A", 1, **{k: v}) for k, v in differences.items())]
    assert assign_result_ids(results) == []
    assert len({one.result_id for one in results}) == len(results)
    assert all(one.id_derived for one in results)


def test_twins_keep_their_ids_however_the_table_is_sorted():
    seen = [ids_by_value([result("A", v) for v in order]) for order in permutations([1, 2, 3])]
    assert all(ids == seen[0] for ids in seen)
    assert [seen[0][2], seen[0][3]] == [f"{seen[0][1]}-2", f"{seen[0][1]}-3"]


def test_twins_with_their_own_code_keep_their_ids_when_scores_cross():
    first, second = (
        ids_by_value([result("A", x, code_url="https://x.test"), result("A", 3 - x)])
        for x in (1, 2)
    )
    assert (first[1], first[2]) == (second[2], second[1])


def test_a_twin_is_reported_and_the_sites_own_ids_are_left_alone():
    results = [Result("own", "A", []), result("A", 1), result("A", 2)]
    [issue] = assign_result_ids(results)
    assert (issue.code, issue.result_id, issue.line) == ("twin-results", results[2].result_id, 7)
    assert (results[0].result_id, results[0].id_derived) == ("own", False)
