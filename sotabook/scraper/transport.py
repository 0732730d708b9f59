"""An httpx transport for plain GETs, on asyncio and llhttp (the HTTP parser of Node.js).

httpx's own transport parses in Python, and took as much CPU as all the rest of a crawl. That one
still serves where a proxy is set, and for a server whose replies llhttp is too strict to read.
"""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator
from typing import cast

import httptools
import httpx

_IDLE_SECONDS = 5  # servers drop idle connections; asking on one as it closes would cost a retry
_MOST_BYTES_WITHOUT_BODY = 1 << 20


class DirectTransport(httpx.AsyncBaseTransport):
    """One connection, kept alive, for one request at a time. Bodies are passed on undecoded."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        self._tls = tls
        self._origin: tuple[str, str, int] | None = None
        self._connection: _Connection | None = None
        self._lenient: httpx.AsyncHTTPTransport | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        origin = (
            url.scheme,
            url.raw_host.decode(),
            url.port or (443 if url.scheme == "https" else 80),
        )
        if not (self._connection and self._connection.is_reusable and origin == self._origin):
            if self._connection and self._connection.was_misunderstood:
                await self.aclose()
                self._lenient = httpx.AsyncHTTPTransport(verify=self._tls)
            if self._lenient and origin == self._origin:
                return await self._lenient.handle_async_request(request)
            await self.aclose()
            self._origin, self._connection = origin, await self._connect(*origin)
        fields = b"".join([b"%s: %s\r\n" % field for field in request.headers.raw])
        return await self._connection.ask(b"GET %s HTTP/1.1\r\n%s\r\n" % (url.raw_path, fields))

    async def aclose(self) -> None:
        if self._connection:
            self._connection.abort()
            self._connection = None
        if self._lenient:
            await self._lenient.aclose()
            self._lenient = None

    async def _connect(self, scheme: str, host: str, port: int) -> "_Connection":
        try:
            _, connection = await asyncio.get_running_loop().create_connection(
                _Connection,
                host,
                port,
                ssl=self._tls if scheme == "https" else None,
                happy_eyeballs_delay=0.25,
            )
        except OSError as error:
            raise httpx.ConnectError(str(error)) from error
        return connection


class _Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._reply: _Reply | None = None

    @property
    def is_reusable(self) -> bool:
        reply = self._reply
        return (
            reply is not None
            and reply.keeps_alive
            and not self._socket.is_closing()
            and time.monotonic() - reply.completed_at < _IDLE_SECONDS
        )

    @property
    def was_misunderstood(self) -> bool:
        """Whether llhttp refused the reply, as it does a folded header or a repeated length."""
        reply = self._reply
        return bool(
            reply and isinstance(reply.error, httpx.RemoteProtocolError) and not reply.completed_at
        )

    async def ask(self, request: bytes) -> httpx.Response:
        reply = self._reply = _Reply(self)
        if self._socket.is_closing():
            raise httpx.WriteError("the server hung up at once")
        self._socket.write(request)
        try:
            while reply.status is None:
                await reply.progress()
        except asyncio.CancelledError:
            self.abort()  # else a late reply would pile up with nobody to read it
            raise
        return httpx.Response(reply.status, headers=reply.headers, stream=reply)

    def abort(self) -> None:
        self._socket.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._reply is None or not self._reply.feed(data):
            self.abort()

    def connection_lost(self, error: Exception | None) -> None:
        if self._reply:
            self._reply.end(error)


class _Reply(httpx.AsyncByteStream):
    """One reply as it arrives. The parser calls the `on_` methods."""

    def __init__(self, connection: _Connection) -> None:
        self.status: int | None = None
        self.headers: list[tuple[bytes, bytes]] = []
        self.completed_at = 0.0
        self.keeps_alive = False
        self._connection = connection
        self._parser = httptools.HttpResponseParser(self)
        self._parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True)
        self._chunks: deque[bytes] = deque()
        self._bytes_without_body = 0
        self.error: httpx.TransportError | None = None
        self._changed = asyncio.Event()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._chunks or not self.completed_at:
            if self._chunks:
                yield self._chunks.popleft()
            else:
                await self.progress()

    async def aclose(self) -> None:
        if not self.keeps_alive:
            self._connection.abort()

    async def progress(self) -> None:
        if self.error:
            raise self.error
        self._changed.clear()
        await self._changed.wait()

    def feed(self, data: bytes) -> bool:
        """Take bytes from the server, and say whether the connection is still sound."""
        self._changed.set()
        self._bytes_without_body += len(data)
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            self.error = httpx.RemoteProtocolError(f"the reply is not HTTP ({error})")
        if self._bytes_without_body > _MOST_BYTES_WITHOUT_BODY:
            self.error = httpx.RemoteProtocolError("the reply's headers do not end")
        return self.error is None

    def end(self, error: Exception | None) -> None:
        self._changed.set()
        if self.error or self.completed_at:
            return
        names = {name.lower() for name, _ in self.headers}
        ends_by_closing = not names & {b"content-length", b"transfer-encoding"}
        if self.status and ends_by_closing and error is None:
            self.completed_at = time.monotonic()
        else:
            self.error = httpx.ReadError(str(error or "the server hung up before the reply's end"))

    def on_message_begin(self) -> None:
        if self.completed_at:
            raise httptools.HttpParserError("a second reply to one request")

    def on_header(self, name: bytes, value: bytes) -> None:
        if self.status is None:  # else it is a trailer
            self.headers.append((name, value.strip()))

    def on_headers_complete(self) -> None:
        status = self._parser.get_status_code()
        if status < 200:  # such as 103 Early Hints; the real reply follows
            self.headers.clear()
        else:
            self.status = status

    def on_body(self, chunk: bytes) -> None:
        self._bytes_without_body = 0
        self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        if self.status:
            self.completed_at, self.keeps_alive = time.monotonic(), self._parser.should_keep_alive()
