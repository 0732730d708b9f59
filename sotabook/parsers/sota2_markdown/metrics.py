"""The list of a board's metrics, and the one among them that the page shows."""

import re

from sotabook.parsers.directions import known_direction
from sotabook.parsers.markdown_blocks import Block, list_item
from sotabook.parsers.markdown_inline import leading_link, unescape
from sotabook.parsers.sota2_markdown.front import Front
from sotabook.parsers.sota2_markdown.reading import NOT_RECORDED, Reading, quoted, recorded
from sotabook.records import Metric

_USUAL_ITEM = re.compile(
    r"- \[(\w[^\\&\]]*+)(?<!\s)\]\(<([^\\&<>\]]++)>\): (Higher|Lower) is better; unit: ([A-Z_]++)\."
)
_DIRECTIONS = {
    "higher is better": True,
    "lower is better": False,
    NOT_RECORDED.lower(): None,
    "direction not recorded": None,
    "unknown": None,
}


def read_metrics(blocks: list[Block], reading: Reading) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    for line, text in blocks:
        metric = _usual_metric(text, reading) or _listed_metric(line, list_item(text), reading)
        if metric is None:
            reading.unread(line, text)
        elif metrics.setdefault(metric.name, metric) is not metric:
            message = f"the metric {quoted(metric.name)} is listed twice; kept the first"
            reading.warn("metric-listed-twice", message, line)
    return metrics


def add_shown_metric(metrics: dict[str, Metric], name: str, front: Front, reading: Reading) -> None:
    """Join what the scope table says of the page's own metric to its entry in the list."""
    unit = front.scope.get("Unit")
    direction = _direction(front.lines.get("Direction"), front.scope.get("Direction"), reading)
    listed = metrics.get(name)
    if listed is None:
        if metrics:
            message = f"the page shows {quoted(name)}, which is not among its metrics; added it"
            reading.warn("metric-not-listed", message, front.lines.get("Metric"))
        metrics[name] = _metric(name, unit, direction, None)
        return
    stated = listed.higher_is_better if listed.direction_source == "stated" else None
    for row, ours, theirs in (("Unit", unit, listed.unit), ("Direction", direction, stated)):
        if ours != theirs and ours is not None and theirs is not None:
            message = (
                f"the scope table and the metric list give {quoted(name)} a different "
                f"{row.lower()}; kept the table's, {front.scope[row]}"
            )
            reading.warn("metric-disagrees", message, front.lines[row])
    listed.unit = unit or listed.unit
    if direction is not None:
        listed.higher_is_better, listed.direction_source = direction, "stated"


def _usual_metric(text: str, reading: Reading) -> Metric | None:
    """The fast way through an item that needs no unescaping and holds no surprise."""
    if found := _USUAL_ITEM.fullmatch(text):
        name, target, direction, unit = found.groups()
        return Metric(name, unit, direction == "Higher", "stated", reading.link(target))
    return None


def _listed_metric(line: int, item: str | None, reading: Reading) -> Metric | None:
    """Read `[F1](<…>): Higher is better; unit: PERCENT.`"""
    if not item:
        return None
    view_url = None
    if link := leading_link(item):
        name, target, facts = link
        view_url = reading.link(target)
    elif "; unit: " in item:
        name = item.rpartition("; unit: ")[0].rpartition(": ")[0]
        facts = item[len(name) :]
    else:
        return None
    direction, *others = facts.lstrip(": ").removesuffix(".").split("; ")
    unit = None
    for fact in others:
        if fact.startswith("unit:"):
            unit = recorded(fact[len("unit:") :])
        else:
            reading.unread(line, fact)
    name = unescape(name.strip())
    return _metric(name, unit, _direction(line, direction, reading), view_url) if name else None


def _direction(line: int | None, text: str | None, reading: Reading) -> bool | None:
    if not text:
        return None
    words = text.lower()
    if words not in _DIRECTIONS:
        reading.warn("unknown-direction", f"{quoted(text)} names no direction", line)
    return _DIRECTIONS.get(words)


def _metric(name: str, unit: str | None, stated: bool | None, view_url: str | None) -> Metric:
    if stated is not None:
        return Metric(name, unit, stated, "stated", view_url)
    known = known_direction(name)
    return Metric(name, unit, known, None if known is None else "known", view_url)
