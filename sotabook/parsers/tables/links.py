"""Picks a row's paper and code from the links in its cells."""

import re
from urllib.parse import urljoin

from sotabook.parsers.tables.grid import Cell, Link
from sotabook.urls import is_web_url, source_of

_BARE_URL = re.compile(r"https?://[^\s<>()\[\]|]++")
_PAPER_HOSTS = re.compile(
    r"(?:^|\.)(?:arxiv\.org|doi\.org|aclweb\.org|aclanthology\.\w+|openreview\.net|n(?:eur)?ips\.cc"
    r"|mlr\.press|thecvf\.com|ieee\.org|acm\.org|aaai\.org|ijcai\.org|springer\.com|nature\.com"
    r"|sciencedirect\.com|semanticscholar\.org|[a-z]+rxiv\.org|jmlr\.org|isca-\w+\.org)$"
)
_CODE_HOSTS = frozenset({"github.com", "gitlab.com", "bitbucket.org", "gitee.com", "codeberg.org"})
_SAYS_PAPER = re.compile(r"(?i)\W*+(?:paper|pdf|arxiv|preprint|论文)\W*+")
_SAYS_CODE = re.compile(r"(?i)\W*+(?:code|github|official|代码)\W*+")


def web_links(cell: Cell, page_url: str) -> list[Link]:
    """A cell's links and bare addresses, absolute. Footnote links lead nowhere else."""
    bare = [Link("", url.rstrip(".,;")) for url in _BARE_URL.findall(cell.text)]
    links = []
    for text, href in (*cell.links, *bare):
        try:
            url = href if is_web_url(href) else urljoin(page_url, href)
        except ValueError:
            continue
        if is_web_url(url) and not href.startswith("#"):
            links.append(Link(text, url))
    return links


def is_paper(link: Link) -> bool:
    if _SAYS_PAPER.fullmatch(link.text) or link.href.lower().endswith(".pdf"):
        return True
    return bool(_PAPER_HOSTS.search(source_of(link.href))) or "huggingface.co/papers/" in link.href


def is_code(link: Link) -> bool:
    if is_paper(link) or "/releases/download/" in link.href:
        return False
    return source_of(link.href) in _CODE_HOSTS or _SAYS_CODE.fullmatch(link.text) is not None


def paper_title(link: Link) -> str | None:
    """The text of a link in a paper column, unless it is a label such as `pdf` or `[3]`."""
    return link.text if link.text.count(" ") >= 2 and " et al" not in link.text else None
