"""One spelling for each URL, and which URLs a crawl may ask for."""

import re
import string
from collections.abc import Sequence
from urllib.parse import quote, urljoin, urlsplit

import httpx

from sotabook.errors import UsageError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_KEPT_AS_WRITTEN = "%/:=&?~+!$,;'@()*[]"
_ESCAPE = re.compile("%([0-9A-Fa-f]{2})")
_NEEDS_NO_ESCAPE = re.compile(r"[\w.~-]", re.ASCII)
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*+)++", re.ASCII)


def normalize(url: str, *, keep_page: bool = False) -> str | None:
    """The URL as it is asked for and stored, or None if it is no usable http(s) URL.

    `page=1` names the plain address again, unless `keep_page` says that it may not.
    """
    idle = ("",) if keep_page else ("", "page=1")
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname, parts.port
        if parts.scheme not in _DEFAULT_PORTS or not host or parts.username is not None:
            return None
        host = f"[{host}]" if ":" in host else _ascii_host(host)
        origin = f"{parts.scheme}://{host}"
        origin += "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
        path = _requote(parts.path) or "/"
        if "/." in path:  # so that `/research/../private` cannot pass for `/research/`
            path = urljoin("http://host/", f".{path}").removeprefix("http://host")
        query = "&".join(p for p in _requote(parts.query).split("&") if p not in idle)
    except (ValueError, httpx.InvalidURL):
        return None
    return f"{origin}{path}?{query}" if query else origin + path


def redirect_target(url: str, location: str) -> str | None:
    """Where a `Location` header leads. Its text stands for bytes, which are kept as they came."""
    escaped = quote(location, safe=string.punctuation, encoding="latin-1")
    try:
        return normalize(urljoin(url, escaped), keep_page=True) if location else None
    except ValueError:
        return None


def start_url(text: str) -> str:
    if url := normalize(text):
        return url
    if "@" in text.partition("://")[2].partition("/")[0]:
        raise UsageError("a URL with a password would end up in the tables; leave it out")
    hint = "" if "://" in text else "; for a saved file, use `sotabook import`"
    raise UsageError(f"{text} is no http(s) URL{hint}")


def origin_of(url: str) -> str:
    """The scheme and host of a normalized URL."""
    return url[: url.index("/", 8)]


def site_of(url: str) -> str:
    """The host and any port of a normalized URL, without `www.`."""
    return origin_of(url).partition("://")[2].removeprefix("www.")


class Scope:
    """A start URL's site below some folders, and the prefixes that the user allows."""

    def __init__(self, url: str, folders_of: Sequence[str], allow: Sequence[str]) -> None:
        self._origin, self._site = origin_of(url), site_of(url)
        pages = (normalize(page) for page in folders_of)
        self._folders = tuple(_folder(p) for p in pages if p and site_of(p) == self._site)
        self._allow = tuple(start_url(prefix) for prefix in allow)

    @classmethod
    def whole_site(cls, url: str, allow: Sequence[str]) -> "Scope":
        return cls(url, [f"{origin_of(url)}/"], allow)

    def resolve(self, link: str, *, keep_page: bool = False) -> str | None:
        """A link in scope, spelled with the start URL's host so that it is asked for once."""
        path = link.removeprefix(self._origin)
        if _PLAIN_PATH.fullmatch(path) and path.startswith(self._folders):
            return self._origin + path
        url = normalize(link, keep_page=keep_page)
        if url is None:
            return None
        if site_of(url) == self._site:
            respelled = self._origin + url[len(origin_of(url)) :]
            if self.contains(respelled):
                return respelled
        return url if url.startswith(self._allow) else None

    def contains(self, url: str) -> bool:
        """Whether a normalized URL may be asked for as it is spelled."""
        is_downgrade = self._origin.startswith("https:") and url.startswith("http:")
        if site_of(url) == self._site and not is_downgrade:
            return url.startswith(self._folders, len(origin_of(url))) or url.startswith(self._allow)
        return url.startswith(self._allow)


def _ascii_host(host: str) -> str:
    """Python's own IDNA is the old one, which makes another host of `faß.example`."""
    if host.isascii():
        return host.encode("idna").decode()  # this refuses empty and overlong labels
    return httpx.URL(scheme="http", host=host).raw_host.decode()


def _folder(url: str) -> str:
    path = url[len(origin_of(url)) :].partition("?")[0]
    return path[: path.rindex("/") + 1]


def _requote(text: str) -> str:
    def respell(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if _NEEDS_NO_ESCAPE.match(character) else escape[0].upper()

    return _ESCAPE.sub(respell, quote(text, safe=_KEPT_AS_WRITTEN))
