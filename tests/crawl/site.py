"""A small SOTA2-like site on loopback, whose boards, pages and replies a test can change."""

import hashlib
import threading
import time
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from tests.sota2_pages import Entry, Sample, write_page

JANUARY, FEBRUARY, MARCH = (f"2026-0{month}-02T03:04:05.678Z" for month in (1, 2, 3))
LLMS = "/research/llms.txt"


@dataclass
class Board:
    slug: str
    scores: dict[str, dict[str, float]]  # by metric, then by result ID
    updated: str = JANUARY

    @property
    def path(self):
        return f"/research/sota/{self.slug}.md"

    def view(self, metric, page=1):
        target = f"{self.path}?metric={quote(metric, safe='()')}"
        return target if page == 1 else f"{target}&page={page}"


def board(slug, results=2, metrics=("Accuracy",)):
    scores = {
        metric: {f"{slug}-r{n}": 90.0 - n - offset / 4 for n in range(results)}
        for offset, metric in enumerate(metrics)
    }
    return Board(slug, scores)


@dataclass
class Reply:
    status: int = 200
    body: bytes | str = b""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Hit:
    target: str
    headers: dict[str, str]
    at: float


class Pages:
    """The text of each page of a site with these boards."""

    def __init__(self, origin, *boards):
        self.origin, self.url = origin, origin + LLMS
        self.boards = {entry.slug: entry for entry in boards}
        self.page_size, self.next_links = 3, True
        self.unlinked = set()

    def add(self, *boards):
        self.boards |= {entry.slug: entry for entry in boards}
        return boards[0]

    def facts(self):
        return {
            (entry.slug, result, metric): value
            for entry in self.boards.values()
            for metric, values in entry.scores.items()
            for result, value in values.items()
        }

    def page(self, target):
        if target == LLMS:
            listed = (b for b in self.boards.values() if b.slug not in self.unlinked)
            return "# Site\n\n" + "".join(f"- [{b.slug}]({b.path})\n" for b in listed)
        if target.startswith("/research/paper/"):
            source = self.origin + target.removesuffix(".md")
            return (
                f"# Paper {source.rpartition('/')[2]}\n\nSource: [Paper](<{source}>)\n\n"
                f"Collection index: [llms.txt](<{self.url}>)\n"
            )
        slug = target.partition(".md")[0].removeprefix("/research/sota/")
        return self._pages(self.boards[slug]).get(target) if slug in self.boards else None

    def _pages(self, entry):
        sample = Sample(entry.slug, entry.slug.title(), metrics=dict.fromkeys(entry.scores, True))
        declared = len({result for values in entry.scores.values() for result in values})
        pages = {}
        for shown, (metric, values) in enumerate(entry.scores.items()):
            rows = [
                Entry(result, f"Method {result}", f"{value:g}", paper=f"p-{entry.slug}")
                for result, value in sorted(values.items(), key=lambda pair: -pair[1])
            ]
            count = max(1, -(-len(rows) // self.page_size))
            for first in (entry.view(metric), *([entry.path] if shown == 0 else [])):
                following = f"{first}{'&' if '?' in first else '?'}page="
                for page in range(1, count + 1):
                    chunk = rows[(page - 1) * self.page_size : page * self.page_size]
                    has_link = self.next_links and page < count
                    text = write_page(
                        replace(sample, entries=chunk),
                        shown=shown,
                        page=page,
                        pages=count,
                        site=f"{self.origin}/research",
                        after=[f"[Next](<{following}{page + 1}>)"] if has_link else [],
                    )
                    text = text.replace(
                        f"| {len(chunk)} of {len(chunk)} |", f"| {declared} of {declared} |"
                    )
                    pages[first if page == 1 else f"{following}{page}"] = text.replace(
                        JANUARY, entry.updated
                    )
        return pages


class Site(Pages):
    """`replies` holds a target's Reply, a list of them to use up, or a function of the handler."""

    def __init__(self, *boards, tls=None):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        super().__init__(
            f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}", *boards
        )
        self.etags, self.replies, self.hits = True, {}, []
        self.before_reply = lambda target: None
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def asked(self):
        """The targets asked for since the last call, without robots.txt."""
        hits, self.hits = self.hits, []
        return [hit.target for hit in hits if hit.target != "/robots.txt"]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        pass  # clients hang up on purpose


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.hits.append(Hit(self.path, dict(self.headers), time.monotonic()))
        reply = site.before_reply(self.path) or site.replies.get(self.path)
        if isinstance(reply, list):
            reply = reply.pop(0) if reply else None
        if callable(reply):
            self.close_connection = True
            reply(self)
        else:
            self._send(reply or self._page(site))

    def _page(self, site):
        text = site.page(self.path)
        if text is None:
            return Reply(404)
        etag = f'"{hashlib.sha256(text.encode()).hexdigest()}"'
        if site.etags and self.headers["If-None-Match"] == etag:
            return Reply(304)
        return Reply(200, text, {"ETag": etag} if site.etags else {})

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
