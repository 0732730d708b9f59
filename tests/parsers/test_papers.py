"""Paper pages."""

import pytest

from sotabook.records import Paper
from tests.parsers.sota2_support import codes, parse
from tests.sota2_pages import SITE

ID = "68fa6c0c1e209131cea31acf"
URL = f"{SITE}/paper/{ID}.md"
HEAD = (
    f"# On \\*Trees\\*\n\nSource: [On Trees](<{SITE}/paper/{ID}>)\n\n"
    f"Collection index: [llms.txt](<{SITE}/llms.txt>)\n\n"
)


@pytest.mark.parametrize("url", [URL, "file:saved.md"])
def test_reads_title_and_id(url):
    page = parse(HEAD + "| Model | F1 |\n| --- | --- |\n| A | 91.2 |\n| B | 88.0 |\n", url)
    assert (page.kind, page.url, page.boards) == ("paper", URL, [])
    assert page.paper == Paper(ID, URL, "On *Trees*")
    assert page.links == [page.own_url, page.collection_index]


@pytest.mark.parametrize(
    ("body", "arxiv_id", "doi"),
    [
        ("arXiv: 2103.00020v2\n\nDOI: 10.1000/ABC.1", "2103.00020", "10.1000/abc.1"),
        ("| arXiv ID | 2103.00020 |\n| DOI | 10.1000/a\\_b |", "2103.00020", "10.1000/a_b"),
        ("- **arXiv:** 2103.00020\n\nUnlike arXiv:1706.03762.", "2103.00020", None),
        ("[Read it](<https://arxiv.org/pdf/2103.00020.pdf>)", "2103.00020", None),
        ("## Abstract\n\nWe extend arXiv:1706.03762.", None, None),
        ("## References\n\n- [Paper](https://doi.org/10.1000/other)", None, None),
    ],
)
def test_takes_only_the_papers_own_identifiers(body, arxiv_id, doi):
    page = parse(HEAD + body, URL)
    assert (page.paper.arxiv_id, page.paper.doi, page.issues) == (arxiv_id, doi, [])


def test_takes_no_identifier_where_two_could_be_its_own():
    page = parse(HEAD + "See arXiv:2103.00020 and arXiv:1706.03762.", URL)
    assert (page.paper.arxiv_id, codes(page)) == (None, ["paper-id-ambiguous"])
    assert page.arxiv_ids == ["2103.00020", "1706.03762"]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("# On Trees\n", URL),
        ("**Title:** On Trees\n", URL),
        ("<html><title>On Trees | Site</title><h1>On Trees</h1></html>", URL.removesuffix(".md")),
    ],
)
def test_a_paper_page_needs_no_site_head(text, url):
    assert parse(text, url).paper == Paper(ID, url, "On Trees")


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("<html><h1>Sorry</h1></html>", URL),
        ("# 404: Not Found\n", URL),
        ("# Our results\n", "https://s.test/repo/paper/results.md"),
    ],
)
def test_not_every_page_in_a_paper_folder_is_a_paper(text, url):
    assert parse(text, url).kind == "other"
