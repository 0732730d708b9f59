"""Reading a reply's body within a limit. httpx would expand any gzip, and accept half of one."""

import zlib
from collections.abc import AsyncIterable, Iterator

from sotabook.scraper.failures import FetchError, PassingError

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_STEP = 1 << 20


async def read_body(chunks: AsyncIterable[bytes], encoding: str, limit: int) -> bytes:
    encoding = encoding.strip().lower()
    # Any other word, such as `identity` or a charset put here by mistake, changes nothing.
    if encoding in ("br", "zstd", "compress") or "," in encoding:
        raise FetchError(f"the body is encoded as {encoding}, which was not asked for")
    inflater = _Inflater() if encoding in ("gzip", "x-gzip", "deflate") else None
    pieces, size = [], 0
    async for chunk in chunks:
        for piece in inflater.feed(chunk) if inflater else (chunk,):
            size += len(piece)
            if size > limit:
                raise FetchError(
                    f"the page is over {limit / 2**20:g} MiB; --max-page-size raises the limit"
                )
            pieces.append(piece)
    if inflater and not inflater.is_finished:
        raise PassingError("the compressed body ends early")
    return b"".join(pieces)


class _Inflater:
    def __init__(self) -> None:
        self._stream = zlib.decompressobj(_GZIP_OR_ZLIB)

    @property
    def is_finished(self) -> bool:
        return self._stream.eof

    def feed(self, packed: bytes) -> Iterator[bytes]:
        """Expand a step at a time, so that the caller can stop before memory fills."""
        while packed:
            if self._stream.eof:  # a gzip body may be several members, or padded with zeros
                if not (packed := packed.lstrip(b"\0")):
                    return
                self._stream = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                yield self._stream.decompress(packed, _STEP)
            except zlib.error as error:
                raise PassingError(f"the compressed body is damaged ({error})") from error
            packed = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
