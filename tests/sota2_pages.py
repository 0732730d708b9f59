"""Write boards as SOTA2 Markdown pages."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import quote

SITE = "https://s.test/research"
PUNCTUATION = r"\[]|<>*_&#`"


@dataclass
class Entry:
    result_id: str
    method: str
    value: str
    date: str | None = None
    paper: str = "p1"
    origin: str | None = None
    code: str | None = None
    config: dict | None = None


def _entries():
    return [
        Entry("r1", "Alpha", "91.5", "2024-03-09", origin="p1", config={"Shots": 5}),
        Entry("r2", "Beta", "78", "2023-01-02", paper="p2", code="https://code.test/beta"),
        Entry("r3", "Beta", "60.25"),
    ]


@dataclass
class Sample:
    slug: str = "parsing-on-trees"
    title: str = "Parsing on Trees (test)"
    description: str = "How well parsers do on Trees."
    task: str = "Parsing"
    dataset: str = "Trees (test)"
    metrics: dict[str, bool] = field(default_factory=lambda: {"F1 Score": True, "Error": False})
    entries: list[Entry] = field(default_factory=_entries)

    @property
    def url(self):
        return f"{SITE}/sota/{self.slug}.md"


def write_page(sample=None, *, shown=0, page=1, pages=1, escaped=PUNCTUATION, site=SITE, after=()):
    """One page of the view of metric number `shown`. `after` are blocks below the footer."""
    sample = sample or Sample()

    def text(words):
        return re.sub(f"[{re.escape(escaped)}]", r"\\\g<0>", words) if escaped else words

    def direction(name):
        return "Higher is better" if sample.metrics[name] else "Lower is better"

    metric, path = list(sample.metrics)[shown], f"{site}/sota/{sample.slug}"
    blocks = [
        f"# {text(sample.title)}",
        f"Source: [{text(sample.title)}](<{path}>)",
        f"Collection index: [llms.txt](<{site}/llms.txt>)",
        "Data updated: 2026-01-02T03:04:05.678Z",
        text(sample.description),
        "A research result applies to one setting.",
        _table(
            ["Scope", "Recorded value"],
            ["Task", text(sample.task)],
            ["Dataset (including any stated split)", text(sample.dataset)],
            ["Metric", text(metric)],
            ["Unit", "PERCENT"],
            ["Direction", direction(metric)],
            ["Results loaded", f"{len(sample.entries)} of {len(sample.entries)}"],
            ["Coverage", "All results"],
        ),
        "Evaluation settings may differ by row.",
        "## Metrics",
        *(
            f"- [{text(name)}](<{path}.md?metric={quote(name, safe='()')}>): {direction(name)}; "
            "unit: PERCENT."
            for name in sample.metrics
        ),
        "## Recorded results",
        _table(
            ["Method", text(metric), "Result date", "Report paper"],
            *([text(e.method), e.value, e.date or "Not recorded", e.paper] for e in sample.entries),
        ),
    ]
    for entry in sample.entries:
        blocks += [
            f"### {text(entry.method)}",
            f"{text(metric)}: {entry.value}. Result ID: {entry.result_id}.",
            *_details(entry, site),
        ]
    return "\n\n".join([*blocks, f"Page {page} of {pages}. This is an index page.", *after]) + "\n"


def _details(entry, site):
    yield f"[Reporting paper](<{site}/paper/{entry.paper}.md>)"
    if entry.origin:
        yield f"[Method origin paper](<{site}/paper/{entry.origin}.md>)"
    if entry.code:
        yield f"[Implementation](<{entry.code}>)"
    config = json.dumps(entry.config, ensure_ascii=False, separators=(",", ":"))
    stated = "Not recorded" if entry.config is None else config
    yield f"Recorded evaluation configuration: {stated}. This record is as reported."


def _table(header, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
