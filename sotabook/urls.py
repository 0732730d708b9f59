"""Small URL rules that every stage must apply alike."""

from urllib.parse import unquote_plus, urlsplit

_ASSET_ENDINGS = frozenset(
    "7z avif bib bin bmp bz2 ckpt css csv doc docx eot exe gif h5 ico ipynb jpeg jpg js map mjs "
    "mov mp3 mp4 npy npz onnx otf parquet pdf pkl png ppt pptx pt pth py rss safetensors sh "
    "sqlite svg tar tgz tif tiff toml tsv ttf url wav webm webp whl woff woff2 xls xlsx xml xz "
    "yaml yml zip".split()
)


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


def home_of(url: str) -> str:
    """A page's address without scheme, `www.` or port, so that all its spellings are one."""
    if not is_web_url(url):
        return url
    authority, slash, rest = url.partition("://")[2].partition("/")
    return f"{source_of(f'http://{authority}')}{slash}{rest}"


def file_url(relative_path: str) -> str:
    """The address of a saved file that names none. A name's undecodable bytes are spelled out."""
    return "file:" + relative_path.encode(errors="surrogateescape").decode(
        errors="backslashreplace"
    )


def is_asset(path: str) -> bool:
    """Whether a path's ending marks a picture, script, archive or the like, and not a page."""
    return path.rpartition(".")[2].lower() in _ASSET_ENDINGS
