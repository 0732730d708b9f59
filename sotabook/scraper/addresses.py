"""One spelling for each URL."""

import re
import string
from urllib.parse import quote, urljoin, urlsplit

import httpx

from sotabook.errors import UsageError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_KEPT_AS_WRITTEN = "%/:=&?~+!$,;'@()*[]"
_ESCAPE = re.compile("%([0-9A-Fa-f]{2})")
_NEEDS_NO_ESCAPE = re.compile(r"[\w.~-]", re.ASCII)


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
    hint = (
        ""
        if "://" in text
        else "; put https:// in front, or for a saved file use `sotabook import`"
    )
    raise UsageError(f"{text} is no http(s) URL{hint}")


def origin_of(url: str) -> str:
    """The scheme and host of a normalized URL."""
    return url[: url.index("/", 8)]


def site_of(url: str) -> str:
    """The host and any port of a normalized URL, without `www.`."""
    return origin_of(url).partition("://")[2].removeprefix("www.")


def _ascii_host(host: str) -> str:
    """Python's own IDNA is the old one, which makes another host of `faß.example`."""
    if host.isascii():
        return host.encode("idna").decode()  # this refuses empty and overlong labels
    return httpx.URL(scheme="http", host=host).raw_host.decode()


def _requote(text: str) -> str:
    def respell(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if _NEEDS_NO_ESCAPE.match(character) else escape[0].upper()

    return _ESCAPE.sub(respell, quote(text, safe=_KEPT_AS_WRITTEN))
