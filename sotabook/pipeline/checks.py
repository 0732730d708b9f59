"""Doubts about a board's numbers. A check reports; it never alters a value."""

from collections import defaultdict
from collections.abc import Iterator

from sotabook.output.tables import BoardRows, IssueRow, MetricRow, ResultRow, ScoreRow
from sotabook.parsers.directions import known_direction
from sotabook.pipeline.scale_checks import doubtful_scores


def check_board(rows: BoardRows) -> list[IssueRow]:
    by_metric: defaultdict[str, list[ScoreRow]] = defaultdict(list)
    for score in rows.scores:
        by_metric[score.metric].append(score)
    issues = []
    for metric in rows.metrics:
        scores = by_metric[metric.metric]
        issues += _direction_conflict(metric, scores[0].page_url if scores else _board_url(rows))
        for code, message, score in doubtful_scores(metric, scores):
            issues.append(_about_result(code, message, score))
    return [*issues, *_duplicates(rows), *_single_paper(rows)]


def _direction_conflict(metric: MetricRow, url: str | None) -> list[IssueRow]:
    stated = metric.higher_is_better
    # A direction from the options file is the user's own last word.
    if stated is None or metric.direction_source == "config":
        return []
    if known_direction(metric.metric) in (None, stated):
        return []
    said, usual = ("higher", "lower") if stated else ("lower", "higher")
    message = (
        f"the page says that {said} is better for {metric.metric}, where {usual} usually is; "
        "ranks follow the page"
    )
    return [
        IssueRow("direction-conflict", "warning", message, url, None, metric.benchmark_id, None)
    ]


def _duplicates(rows: BoardRows) -> Iterator[IssueRow]:
    """Results that differ in nothing but their ID. A baseline quoted by two papers is not one."""
    alike: defaultdict[object, list[ResultRow]] = defaultdict(list)
    for r in rows.results:
        source = (r.paper_id, r.citation, r.affiliation, r.result_date)
        alike[r.method, source, r.config_json, r.config_text].append(r)
    if len(alike) == len(rows.results):
        return
    suspects = [group for group in alike.values() if len(group) > 1]
    scores: dict[str, list[ScoreRow]] = {r.result_id: [] for group in suspects for r in group}
    for score in rows.scores:
        if score.result_id in scores:
            scores[score.result_id].append(score)
    for group in suspects:
        equal: defaultdict[object, list[str]] = defaultdict(list)
        for result in group:
            if own := scores[result.result_id]:
                equal[frozenset(map(_what_it_says, own))].append(result.result_id)
        for first, *copies in equal.values():
            pairs = [(first, copies[0]), *((copy, first) for copy in copies)] if copies else []
            for result_id, other in pairs:
                score = scores[result_id][0]
                message = (
                    f"{group[0].method} has the same paper, date, configuration and scores as "
                    f"result {other} ({score.metric} {score.value_text}); both are kept"
                )
                yield _about_result("duplicate-results", message, score)


def _what_it_says(score: ScoreRow) -> tuple[str, float | str, float | None]:
    return score.metric, score.value_text if score.value is None else score.value, score.uncertainty


def _single_paper(rows: BoardRows) -> list[IssueRow]:
    results = rows.results
    paper_id = results[0].paper_id if len(results) > 1 else None
    if paper_id is None or any(result.paper_id != paper_id for result in results):
        return []
    message = f"all {len(results):,} results are reported by one paper ({paper_id})"
    url = rows.scores[0].page_url if rows.scores else _board_url(rows)
    return [IssueRow("single-paper", "info", message, url, None, results[0].benchmark_id, None)]


def _board_url(rows: BoardRows) -> str | None:
    return rows.benchmarks[0].url if rows.benchmarks else None


def _about_result(code: str, message: str, score: ScoreRow) -> IssueRow:
    return IssueRow(
        code, "warning", message, score.page_url, score.line, score.benchmark_id, score.result_id
    )
