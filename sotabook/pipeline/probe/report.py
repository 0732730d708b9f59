"""A survey as the rows that `probe` prints: one for each assumption, then the estimates."""

from typing import Any

from sotabook.pipeline.probe.assumptions import ASSUMPTIONS
from sotabook.pipeline.probe.estimate import estimate
from sotabook.pipeline.probe.survey import Survey
from sotabook.settings import CrawlSettings

_COLUMNS = ("check", "verdict", "assumption", "evidence", "url", "requests", "hours")


def report_rows(survey: Survey, settings: CrawlSettings) -> list[dict[str, Any]]:
    rows: list[tuple[object, ...]] = []
    for name, claim, check in ASSUMPTIONS:
        word, evidence, url = check(survey)
        rows.append((name, word, claim, evidence, url, None, None))
    rows += (
        (size.name, size.word, size.subject, size.basis, None, size.requests, size.hours)
        for size in estimate(survey, settings)
    )
    return [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
