"""Tell a benchmark page from others, cut it into its parts, and see that it is all there."""

import re
from typing import NamedTuple

from sotabook.errors import UnreadablePageError
from sotabook.parsers.document import Document
from sotabook.parsers.markdown_blocks import Block, list_item, split_blocks
from sotabook.parsers.pagination import PAGE_COUNT
from sotabook.parsers.site_head import SiteHead, read_head
from sotabook.parsers.sota2_urls import board_slug, record_of

# The site's fixed sentences are known by their opening words.
NOTICE = "A research result applies"
CAVEAT = "Evaluation settings may differ"

_OPENER = re.compile(
    f"Source:|Collection index:|Data updated:|{NOTICE}|{CAVEAT}|Page [0-9]+ of|Recorded evaluation"
    r"|\[(?:Reporting paper|Method origin paper|Implementation)\]"
)


class Layout(NamedTuple):
    head: SiteHead
    front: list[Block]  # from the title to the caveat
    metrics: list[Block]
    results: list[Block]
    footer: list[Block]  # from `Page 1 of 3.` on
    page_count: re.Match[str]


def read_layout(document: Document) -> Layout | None:
    text = document.text
    if not ("Source:" in text or "Recorded value" in text or board_slug(document.url)):
        return None
    blocks = split_blocks(text, _OPENER)
    head = read_head(blocks)
    if record_of(head.source or document.url)[0] not in ("sota", None):
        return None
    front_end = _next_heading(blocks, 0)
    if not _has_scope(blocks[:front_end]) and not _is_named_board(document, head, blocks):
        return None
    footer = _footer_position(blocks)
    if footer is None or not (page_count := PAGE_COUNT.match(blocks[footer][1])):
        raise UnreadablePageError(
            "the benchmark page stops before the end of its `Page N of M.` footer, so it is cut "
            "off; fetch or save it again",
            text.rstrip().count("\n") + 1,
        )
    body = blocks[front_end:footer]
    has_metrics = bool(body) and body[0][1].lower() == "## metrics"
    metrics_end = _next_heading(body, 1) if has_metrics else 0
    front = blocks[: min(front_end, footer)]
    return Layout(head, front, body[1:metrics_end], body[metrics_end:], blocks[footer:], page_count)


def _next_heading(blocks: list[Block], start: int) -> int:
    for position in range(start, len(blocks)):
        if blocks[position][1].startswith(("## ", "### ")):
            return position
    return len(blocks)


def _has_scope(front: list[Block]) -> bool:
    """Whether a board's scope table is there, and not merely quoted as an example."""
    is_scope = False
    for _, text in front:
        if text[0] == "|":
            label = text[1:].lstrip()
            if label.startswith("Scope"):
                is_scope = "Recorded value" in label
            elif is_scope and label.startswith(("Metric ", "Metric|", "Results loaded")):
                return True
        elif text.startswith(("```", "~~~")):
            break
    return False


def _is_named_board(document: Document, head: SiteHead, blocks: list[Block]) -> bool:
    """Whether a page without the scope table is a board all the same: damaged, or cut off."""
    texts = [text for _, text in blocks]
    if head.collection_index is None:
        return _stops_in_head(document, head, texts)
    if "## Recorded results" in texts and "Result ID:" in document.text:
        return True
    if not board_slug(head.source or document.url):
        return False
    # An index may have such an address too, but it has entries or a footer.
    return not any(
        PAGE_COUNT.match(text) or (text[0] in "[|#" or list_item(text)) and "](" in text
        for text in texts
    )


def _stops_in_head(document: Document, head: SiteHead, texts: list[str]) -> bool:
    openings = ("# ", "Source: [", "Collection index: [")
    if not 0 < len(texts) <= len(openings):
        return False
    if not all(
        text[: len(start)] == start[: len(text)]
        for text, start in zip(texts, openings, strict=False)
    ):
        return False
    if head.source:
        return board_slug(head.source) is not None
    return bool(board_slug(document.url) or (len(texts) > 1 and "/sota/" in texts[1]))


def _footer_position(blocks: list[Block]) -> int | None:
    """Where the footer starts, if it comes after the last result and is whole."""
    for position in reversed(range(len(blocks))):
        text = blocks[position][1]
        if found := PAGE_COUNT.match(text):
            rest, last = text[found.end() :], blocks[-1][1]
            is_whole = rest == "." or "." in rest[1:] or "](" in rest or position < len(blocks) - 1
            stops_in_link = last.rfind("[") > last.rfind(")")
            return position if is_whole and not stops_in_link else None
        if "Result ID:" in text:
            break
    return None
