"""A result's links and configuration, which read alike however the page is laid out."""

import re

from sotabook.parsers.configs import read_config
from sotabook.parsers.identifiers import paper_from_url
from sotabook.parsers.markdown_inline import unescape
from sotabook.parsers.sota2_markdown.reading import NOT_RECORDED, Reading
from sotabook.parsers.sota2_urls import paper_id
from sotabook.records import Paper

_DISCLAIMER = ". This record"
_ESCAPE_NOT_OF_JSON = re.compile(r'(\\["\\])|\\([!-/:-@\[-`{-~])')


def linked_paper(target: str, reading: Reading) -> str | None:
    """Note the paper behind a link, and give its ID."""
    url = reading.link(target)
    if identity := paper_id(target):
        paper = Paper(identity, url)
    elif url:
        paper = paper_from_url(url)
    else:
        return None
    return reading.papers.setdefault(paper.paper_id, paper).paper_id


def code_url(target: str, reading: Reading) -> str | None:
    """Unlike a link to follow, this keeps its fragment: it may point into a README."""
    url = reading.link(target)
    return url + target[target.index("#") :] if url and "#" in target else url


def stated_config(text: str) -> str | None:
    """The configuration without the fixed sentence behind it."""
    end = text.rfind(_DISCLAIMER)
    stated = (text[:end] if end > text.rfind("}") else text.removesuffix(".")).strip()
    return stated if stated and stated != NOT_RECORDED else None


def config_json(text: str, max_depth: int) -> str:
    """Read JSON as it stands; else as a site escapes it; else as an editor does."""
    try:
        return read_config(text, max_depth)
    except ValueError:
        if "\\" not in text and "&" not in text:
            raise
    try:
        return read_config(unescape(text), max_depth)
    except ValueError:
        return read_config(_ESCAPE_NOT_OF_JSON.sub(r"\1\2", text), max_depth)
