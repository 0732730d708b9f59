"""A survey as the rows that `probe` prints: one for each assumption, then the estimates."""

from collections.abc import Sequence
from typing import Any

from sotabook.pipeline.probe.assumptions import ASSUMPTIONS
from sotabook.pipeline.probe.estimate import estimate
from sotabook.pipeline.probe.survey import Survey
from sotabook.settings import CrawlSettings

_FINDING = ("check", "verdict", "assumption", "evidence", "url")
_SIZE = ("requests", "requests_low", "requests_high", "hours")


def report_rows(survey: Survey, settings: CrawlSettings) -> list[dict[str, Any]]:
    rows = []
    for name, claim, check in ASSUMPTIONS:
        word, evidence, url = check(survey)
        rows.append(_row((name, word, claim, evidence, url), (None,) * len(_SIZE)))
    for name, judgement, subject, basis, *size in estimate(survey, settings):
        rows.append(_row((name, judgement, subject, basis, None), size))
    return rows


def _row(finding: Sequence[object], size: Sequence[object]) -> dict[str, Any]:
    return dict(zip((*_FINDING, *_SIZE), (*finding, *size), strict=True))
