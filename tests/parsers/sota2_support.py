"""Short ways to parse a written page and look at what came of it."""

import msgspec

from sotabook.parsers.registry import parse_page
from tests.sota2_pages import Sample, write_page

URL = Sample().url
PAGE = write_page()


def parse(text, url=URL):
    return parse_page(text.encode(), url)


def board_of(text, url=URL):
    (board,) = parse(text, url).boards
    return board


def edited(old, new, text=PAGE):
    assert old in text
    return text.replace(old, new, 1)


def line_of(part, text):
    return text[: text.index(part)].count("\n") + 1


def codes(holder):
    return [issue.code for issue in holder.issues]


def scores(board):
    return [(r.result_id, r.method, *(s.value for s in r.scores)) for r in board.results]


def without_lines(page):
    page = msgspec.msgpack.decode(msgspec.msgpack.encode(page), type=type(page))
    for board in page.boards:
        for result in board.results:
            for score in result.scores:
                score.line = None
    return page
