"""A generated site's pages. The layout and the fixed sentences of a board page are SOTA2's."""

from collections.abc import Iterator, Sequence
from typing import TypeVar
from urllib.parse import quote

from benchmarks.content import Board, Metric, Paper, Result, Site

START = "/research/llms.txt"
OFFLINE_ORIGIN = "https://bench.example"  # for pages that are never fetched

Page = tuple[str, bytes]  # request target, body
Item = TypeVar("Item")

_PAGE_SIZE = 50
_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in "[]|*_"})
_NOTICE = (
    "A research result applies to its stated dataset, split, metric and evaluation configuration. "
    "Compare like-for-like settings, preserve the metric's unit and direction, and distinguish "
    "paper-reported results from independent reproduction. The best result recorded here is not a "
    "claim of exhaustive, current global coverage."
)
_CAVEAT = (
    "Evaluation settings may differ between results. The original papers and recorded "
    "configurations are needed to establish comparability. A shared metric name alone does not "
    "establish an identical protocol."
)


def site_pages(site: Site, origin: str) -> Iterator[Page]:
    """Exactly the pages that a crawl from `START` should ask for, but for robots.txt."""
    entries = []
    for board in site.boards():
        entries.append(f"- [{board.title}](<{origin}/research/sota/{board.slug}.md>)")
        yield from board_pages(board, origin)
        yield from (paper_page(paper, origin) for paper in board.papers)
    for target, chunk, footer in _paginate("/research/sota.md", entries, origin):
        yield target, _join(*_head("Benchmarks", "/research/sota", origin), *chunk, footer)
    yield START, _join("# Research", "## Indexes", f"- [Benchmarks](<{origin}/research/sota.md>)")


def board_pages(board: Board, origin: str) -> Iterator[Page]:
    for metric in board.metrics:
        first = _view(board, metric)
        if metric is board.metrics[0]:
            first = first.partition("?")[0]
        top = _board_top(board, metric, origin)
        for target, results, footer in _paginate(first, ranked(board, metric), origin):
            table = _table(
                ("Method", metric.name, "Result date", "Report paper"),
                *(_table_row(result, metric) for result in results),
            )
            sections = (_section(result, metric, origin) for result in results)
            yield target, _join(*top, table, *sections, footer)


def paper_page(paper: Paper, origin: str) -> Page:
    path = f"/research/paper/{paper.id}"
    arxiv = f"arXiv: {paper.arxiv_id}"
    body = _join(*_head(paper.title, path, origin), arxiv, "## Abstract", paper.abstract)
    return f"{path}.md", body


def ranked(board: Board, metric: Metric) -> list[Result]:
    return sorted(
        (result for result in board.results if metric.name in result.values),
        key=lambda result: result.values[metric.name],
        reverse=metric.higher_is_better,
    )


def _board_top(board: Board, metric: Metric, origin: str) -> list[str]:
    scope = _table(
        ("Scope", "Recorded value"),
        ("Task", board.task),
        ("Dataset (including any stated split)", board.dataset),
        ("Metric", metric.name),
        ("Unit", metric.unit),
        ("Direction", _direction(metric)),
        ("Results loaded", f"{len(board.results)} of {len(board.results)}"),
        ("Coverage", "All results currently returned for this benchmark"),
    )
    return [
        *_head(board.title, f"/research/sota/{board.slug}", origin),
        f"Data updated: {board.updated:%Y-%m-%dT%H:%M:%S}.000Z",
        f"Made-up results of {board.task} on {board.dataset}, generated to measure speed.",
        _NOTICE,
        scope,
        _CAVEAT,
        "## Metrics",
        *(
            f"- [{each.name}](<{origin}{_view(board, each)}>): "
            f"{_direction(each)}; unit: {each.unit}."
            for each in board.metrics
        ),
        "## Recorded results",
    ]


def _table_row(result: Result, metric: Metric) -> tuple[str, ...]:
    method, value = result.method.translate(_ESCAPES), f"{result.values[metric.name]:g}"
    return method, value, result.date or "Not recorded", result.paper_id


def _section(result: Result, metric: Metric, origin: str) -> str:
    papers = f"{origin}/research/paper"
    blocks = [
        f"### {result.method.translate(_ESCAPES)}",
        f"{metric.name}: {result.values[metric.name]:g}. Result ID: {result.id}.",
        f"[Reporting paper](<{papers}/{result.paper_id}.md>)",
        result.origin_paper_id and f"[Method origin paper](<{papers}/{result.origin_paper_id}.md>)",
        result.code_url and f"[Implementation](<{result.code_url}>)",
        f"Recorded evaluation configuration: {result.config or 'Not recorded'}. "
        "This record does not assert independent reproduction.",
    ]
    return "\n\n".join(filter(None, blocks))


def _paginate(first: str, items: list[Item], origin: str) -> Iterator[tuple[str, list[Item], str]]:
    """Each page's target, items and footer."""
    starts = range(0, len(items), _PAGE_SIZE)
    numbered = f"{first}{'&' if '?' in first else '?'}page="
    for page, start in enumerate(starts, 1):
        footer = f"Page {page} of {len(starts)}. This is an index page, not the full collection."
        if page < len(starts):
            footer += f"\n\n[Next page](<{origin}{numbered}{page + 1}>)"
        yield f"{numbered}{page}" if page > 1 else first, items[start : start + _PAGE_SIZE], footer


def _head(title: str, path: str, origin: str) -> tuple[str, ...]:
    index = f"Collection index: [llms.txt](<{origin}{START}>)"
    return f"# {title}", f"Source: [{title}](<{origin}{path}>)", index


def _view(board: Board, metric: Metric) -> str:
    return f"/research/sota/{board.slug}.md?metric={quote(metric.name)}"


def _direction(metric: Metric) -> str:
    return "Higher is better" if metric.higher_is_better else "Lower is better"


def _table(header: Sequence[str], *rows: Sequence[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _join(*blocks: str) -> bytes:
    return ("\n\n".join(blocks) + "\n").encode()
