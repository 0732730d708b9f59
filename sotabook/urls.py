"""Small URL rules that every stage must apply alike."""

from urllib.parse import unquote_plus, urlsplit


def is_web_url(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def source_of(url: str | None) -> str:
    """The host without `www.` or port; `local` where there is none."""
    try:
        host = urlsplit(url).hostname if url and is_web_url(url) else None
    except ValueError:
        host = None
    return host.removeprefix("www.") if host else "local"


def with_parameter(url: str, name: str, value: str) -> str:
    """Set one query parameter, and leave the others spelled as they are."""
    address, _, query = url.partition("#")[0].partition("?")
    pairs = [pair for pair in query.split("&") if pair]
    kept = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) != name]
    return f"{address}?{'&'.join([*kept, f'{name}={value}'])}"
