"""Papers with Code's evaluation tables: a JSON list of tasks, plain or gzipped."""

import codecs
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

import ijson

from sotabook.errors import UnreadablePageError
from sotabook.parsers.datasets import split_dataset
from sotabook.parsers.document import Document
from sotabook.parsers.draft import Draft
from sotabook.parsers.identifiers import page_slug, slugify
from sotabook.parsers.pwc_rows import add_rows
from sotabook.parsers.pwc_stream import Events, Heading, Table, read_tables
from sotabook.records import Board, Page, ParseOptions
from sotabook.urls import is_web_url, source_of

_GZIP = b"\x1f\x8b"
_HEAD = 1 << 20  # of decompressed text
_CHUNK = 2 << 20  # the JSON parser reads an unfinished string again with each chunk

_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_DATASETS = re.compile(r'"datasets"\s*+:\s*+\[')
_TABLE = re.compile(r'"sota"\s*+:\s*+\{')
_SUBTASKS = re.compile(r'"subtasks"\s*+:\s*+\[')


def looks_like_dump(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a dump."""
    if head.startswith(_GZIP):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD)
        except zlib.error:
            return False
    return _is_dump(head.decode("utf-8-sig", "replace"))


def read(document: Document) -> Page | None:
    if not _is_dump(document.text):
        return None
    boards = list(read_boards(io.BytesIO(document.text.encode()), document.url, document.options))
    return Page(url=document.url, kind="leaderboard" if boards else "other", boards=boards)


def read_boards(stream: BinaryIO, url: str, options: ParseOptions) -> Iterator[Board]:
    """One board for each table. Keep none of them if this ends in UnreadablePageError."""
    start = page_slug(url)
    seen: Counter[str] = Counter()
    try:
        for path, table in read_tables(_events(stream)):
            slug = "/".join([start, *(slugify(heading.name) or heading.kind for heading in path)])
            seen[slug] += 1
            # No name gives two dashes in a row, so a repeat cannot take another board's slug.
            slug += f"--{seen[slug]}" if seen[slug] > 1 else ""
            yield _board(path, table, slug, url, options)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadablePageError(f"the gzip file is cut off or damaged ({error})") from None
    except (ijson.JSONError, UnicodeDecodeError, ArithmeticError) as error:
        place = f" after {seen.total():,} tables" if seen else ""
        raise UnreadablePageError(f"the dump {_fault(error)}{place}") from None


def _is_dump(text: str) -> bool:
    if not _START.match(text) or not _DATASETS.search(text):
        return False
    return bool(_TABLE.search(text) or _SUBTASKS.search(text))


class _Rewound(io.RawIOBase):
    """A stream that need not seek, with its first bytes put back."""

    def __init__(self, head: bytes, rest: BinaryIO | gzip.GzipFile) -> None:
        self.head = head
        self.rest = rest

    def readinto(self, buffer: Any) -> int:
        size = len(buffer)
        given, self.head = self.head[:size], self.head[size:]
        given += self.rest.read(size - len(given))
        buffer[: len(given)] = given
        return len(given)


def _events(stream: BinaryIO) -> Events:
    source: BinaryIO | gzip.GzipFile = stream
    head = stream.read(len(codecs.BOM_UTF8))
    if head.startswith(_GZIP):
        source = gzip.GzipFile(fileobj=_Rewound(head, stream), mode="rb")
        head = source.read(len(codecs.BOM_UTF8))
    text = _Rewound(head.removeprefix(codecs.BOM_UTF8), source)
    events: Events = ijson.basic_parse(text, buf_size=_CHUNK, multiple_values=True)
    return events


def _fault(error: Exception) -> str:
    if isinstance(error, ArithmeticError):
        return "holds a number that is too large to read"
    detail = error.args[0] if isinstance(error, ijson.JSONError) else "invalid UTF-8"
    if isinstance(detail, bytes):
        detail = detail.decode(errors="replace")
    reason, *lines = (line.strip() for line in detail.splitlines())
    if "premature EOF" in reason or "Incomplete JSON" in reason:
        return "is cut off"
    return f"is not JSON ({reason.rstrip('.')}{f', near {lines[0]!r}' if lines else ''})"


def _board(path: list[Heading], table: Table, slug: str, url: str, options: ParseOptions) -> Board:
    task = next((h.name for h in reversed(path) if h.kind == "task" and h.name), None)
    dataset = _dataset([h.name for h in path if h.kind == "dataset" and h.name])
    dataset_name, split = split_dataset(dataset) if dataset else (None, None)
    links = [link.url for heading in reversed(path) for link in heading.links]
    board = Board(
        format="pwc",
        source=source_of(url),
        slug=slug,
        title=" on ".join(filter(None, (task, dataset))) or slug,
        url=next(filter(is_web_url, [*links, url]), None),
        description=path[-1].description or None,
        task=task,
        dataset=dataset,
        dataset_name=dataset_name,
        split=split,
    )
    draft = Draft(board, options.max_json_depth)
    for message in table.misshapen:
        draft.lose(message)
    above = [key for heading in path for key in heading.unknown_keys[:100]]
    draft.report_unknown_keys([*above, *table.unknown_keys])
    add_rows(draft, table)
    return draft.finish()


def _dataset(names: list[str]) -> str | None:
    """A subdataset called `test` or `Music domain` needs its parent's name to mean anything."""
    full = ""
    for name in names:
        full = name if name.casefold().startswith(full.casefold()) else f"{full} - {name}"
    return full or None
