"""A keep-alive HTTP/1.1 server for a generated site, on loopback and in a process of its own.

Replies are made beforehand, so a request costs a dictionary lookup and one write.
"""

import asyncio
import multiprocessing
import socket
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import cast

from benchmarks.content import Site
from benchmarks.pages import START, site_pages

HOST = "127.0.0.1"

_LIFETIME = 3 * 3600  # seconds; it also ends with the process that started it
_ROBOTS = b"User-agent: *\nAllow: /\n"
_NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


@dataclass
class Traffic:
    """The requests for pages, without robots.txt. Times are those of `time.monotonic`."""

    requests: int = 0
    missing: int = 0
    unchanged: int = 0
    body_bytes: int = 0
    first: float = 0.0
    last: float = 0.0
    server_cpu: float = 0.0


class Server:
    """The benchmark's handle on the server process."""

    def __init__(self, pipe: Connection, site: Site) -> None:
        self._pipe = pipe
        self.origin: str = pipe.recv()
        self.start_url = self.origin + START
        self.replace(site)

    def replace(self, site: Site) -> None:
        """Serve other content at the same address."""
        self._pipe.send(site)
        self.site = site
        self.urls: list[str] = [self.origin + target for target in self._pipe.recv()]

    def take_traffic(self) -> Traffic:
        """What was asked for since the last call."""
        self._pipe.send(None)
        return cast(Traffic, self._pipe.recv())


@contextmanager
def serving(site: Site, *, latency: float = 0.0, etags: bool = True) -> Iterator[Server]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(theirs, latency, etags), daemon=True)
    process.start()
    theirs.close()
    try:
        yield Server(ours, site)
    finally:
        process.kill()
        process.join()
        ours.close()


class _Replies:
    def __init__(self, latency: float, etags: bool) -> None:
        self.latency, self._etags = latency, etags
        self._by_target: dict[bytes, tuple[bytes, bytes, int]] = {}  # ETag, reply, body size
        self._traffic, self._cpu = Traffic(), 0.0

    def load(self, site: Site, origin: str) -> list[str]:
        self._by_target.clear()
        for target, body in site_pages(site, origin):
            etag = b'"%08x"' % zlib.crc32(body) if self._etags else b""
            self._by_target[target.encode()] = etag, _ok(body, etag), len(body)
        self.take_traffic()
        return [target.decode() for target in self._by_target]

    def take_traffic(self) -> Traffic:
        traffic, now = self._traffic, time.process_time()
        traffic.server_cpu = now - self._cpu
        self._traffic, self._cpu = Traffic(), now
        return traffic

    def answer(self, request: bytes) -> bytes:
        target, traffic = request.split(b" ", 2)[1], self._traffic
        if target == b"/robots.txt":
            return _ok(_ROBOTS, b"")
        traffic.requests += 1
        traffic.last = time.monotonic()
        traffic.first = traffic.first or traffic.last
        if target not in self._by_target:
            traffic.missing += 1
            return _NOT_FOUND
        etag, reply, size = self._by_target[target]
        if etag and b"\r\nif-none-match: " + etag in request.lower():
            traffic.unchanged += 1
            return b"HTTP/1.1 304 Not Modified\r\nETag: %s\r\n\r\n" % etag
        traffic.body_bytes += size
        return reply


class _Client(asyncio.Protocol):
    def __init__(self, replies: _Replies) -> None:
        self._replies, self._unread = replies, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._write = cast(asyncio.Transport, transport).write

    def data_received(self, data: bytes) -> None:
        *requests, self._unread = (self._unread + data).split(b"\r\n\r\n")
        for reply in map(self._replies.answer, requests):
            if self._replies.latency:
                asyncio.get_running_loop().call_later(self._replies.latency, self._write, reply)
            else:
                self._write(reply)


def _ok(body: bytes, etag: bytes) -> bytes:
    return (
        b"HTTP/1.1 200 OK\r\nContent-Type: text/markdown; charset=utf-8\r\n"
        b"Content-Length: %d\r\n%s\r\n%s" % (len(body), etag and b"ETag: %s\r\n" % etag, body)
    )


def _run(pipe: Connection, latency: float, etags: bool) -> None:
    replies, loop = _Replies(latency, etags), asyncio.new_event_loop()
    # asyncio turns Nagle's algorithm off only where the protocol is named.
    listener = socket.socket(proto=socket.IPPROTO_TCP)
    listener.bind((HOST, 0))
    origin = f"http://{HOST}:{listener.getsockname()[1]}"

    def obey() -> None:
        try:
            site = pipe.recv()
            pipe.send(replies.load(site, origin) if site else replies.take_traffic())
        except (EOFError, ConnectionError):
            loop.stop()
        except Exception:
            loop.stop()  # or the benchmark would wait for its answer
            raise

    loop.run_until_complete(loop.create_server(lambda: _Client(replies), sock=listener))
    loop.add_reader(pipe.fileno(), obey)
    loop.call_later(_LIFETIME, loop.stop)
    pipe.send(origin)
    loop.run_forever()
    loop.close()
