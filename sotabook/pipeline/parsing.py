"""One page by itself, as the rows that it would give. Nothing is stored."""

import io
from pathlib import Path
from typing import Any

import msgspec

from sotabook.archive.readings import Sheet, pack_sheet
from sotabook.errors import SotabookError, UnreadablePageError, UsageError
from sotabook.output.tables import BoardRows, IssueRow, PaperRow
from sotabook.parsers.registry import parse_page
from sotabook.pipeline.merge import merge
from sotabook.pipeline.selection import select
from sotabook.records import Board, Page, ParseOptions
from sotabook.urls import file_url, is_web_url

DUMP_HEAD_BYTES = 1 << 16

_DEFAULTS = ParseOptions()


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


def parse_file(
    path: Path, url: str | None = None, options: ParseOptions = _DEFAULTS
) -> dict[str, Any]:
    try:
        body = path.read_bytes()
    except OSError as error:
        raise SotabookError(f"{path}: {error.strerror}") from error
    try:
        return parse_to_tables(body, url or file_url(path.name), options)
    except UnreadablePageError as error:
        raise error.found_in(str(path)) from None


def parse_to_tables(body: bytes, url: str, options: ParseOptions = _DEFAULTS) -> dict[str, Any]:
    """The object that `sotabook parse` prints, and that a fixture expects."""
    if not (is_web_url(url) or url.startswith("file:")):
        raise UsageError(f"the page's address must start with http:// or https://, not {url}")
    page = parse_body(body, url, options)
    boards = [_board_rows(page.url, board) for board in page.boards]
    tables = {
        table: [row for rows in boards for row in getattr(rows, table)]
        for table in BoardRows.__struct_fields__
    }
    if page.paper:
        tables["papers"].append(PaperRow(*msgspec.structs.astuple(page.paper)))
    tables["papers"] = list({paper.paper_id: paper for paper in tables["papers"]}.values())
    tables["issues"] += (
        IssueRow(issue.code, issue.severity, issue.message, page.url, issue.line, None, None)
        for issue in page.issues
    )
    found = {"kind": page.kind, "links": page.links, **tables, "arxiv_ids": page.arxiv_ids}
    return dict(msgspec.to_builtins(found))


def _board_rows(page_url: str, board: Board) -> BoardRows:
    *described, _ = pack_sheet(0, page_url, board)
    selection = select([Sheet._make((*described, b"", 0, None, None, False))])
    assert selection is not None
    return merge(selection, lambda _: board)
