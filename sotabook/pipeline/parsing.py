"""From a body to its page, be it a page of any format or a dump."""

import io

from sotabook.errors import UnreadablePageError
from sotabook.parsers.registry import parse_page
from sotabook.records import Page, ParseOptions

DUMP_HEAD_BYTES = 1 << 16


def is_dump(head: bytes) -> bool:
    """Whether a body that starts so is a Papers with Code dump, which is read as a stream."""
    if head[:64].lstrip()[:1] in (b"#", b"<"):  # most pages, without loading the dump reader
        return False
    from sotabook.parsers import pwc

    return pwc.looks_like_dump(head)


def parse_body(body: bytes, url: str, options: ParseOptions, charset: str | None = None) -> Page:
    if is_dump(body[:DUMP_HEAD_BYTES]):
        from sotabook.parsers import pwc

        boards = list(pwc.read_boards(io.BytesIO(body), url, options))
        return Page(url=url, kind="leaderboard" if boards else "other", boards=boards)
    return parse_page(body, url, options, charset=charset)


def try_parse(
    body: bytes, url: str, options: ParseOptions, charset: str | None = None
) -> Page | UnreadablePageError:
    """In a run of many pages, one page's failure is a value, even where a parser is at fault."""
    try:
        return parse_body(body, url, options, charset)
    except UnreadablePageError as error:
        return error
    except Exception as error:
        return UnreadablePageError(f"a parser failed, which is a bug in sotabook: {error!r}")
