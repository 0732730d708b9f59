"""One board's rows from every table, joined."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sotabook.output.tables import BenchmarkRow, ConfigRow, MetricRow, PaperRow, ResultRow, ScoreRow

_DATE_LENGTHS = {"year": len("2024"), "month": len("2024-03")}


@dataclass
class JoinedResult:
    result: ResultRow
    scores: dict[str, ScoreRow]  # by metric
    configs: list[ConfigRow]
    paper: PaperRow | None

    @property
    def stated_date(self) -> str | None:
        """In ISO 8601, and no more exact than the source states it."""
        date, precision = self.result.result_date, self.result.date_precision
        return date.isoformat()[: _DATE_LENGTHS.get(precision or "day")] if date else None

    def rank(self, metric: str | None) -> int | None:
        return self.scores[metric].metric_rank if metric in self.scores else None


@dataclass
class JoinedBoard:
    benchmark: BenchmarkRow
    metrics: dict[str, MetricRow]  # the primary metric first, then in the page's order
    entries: list[JoinedResult]  # best first by the primary metric, else in the page's order

    def page_urls(self) -> list[str]:
        scores = (score for entry in self.entries for score in entry.scores.values())
        return list(dict.fromkeys(score.page_url for score in scores))


def join_board(
    benchmark: BenchmarkRow,
    metrics: Iterable[MetricRow],
    results: Iterable[ResultRow],
    scores: Iterable[ScoreRow],
    configs: Iterable[ConfigRow],
    papers: Mapping[str, PaperRow],
) -> JoinedBoard:
    scores_of: defaultdict[str, dict[str, ScoreRow]] = defaultdict(dict)
    for score in scores:
        scores_of[score.result_id][score.metric] = score
    configs_of: defaultdict[str, list[ConfigRow]] = defaultdict(list)
    for config in configs:
        configs_of[config.result_id].append(config)
    entries = [
        JoinedResult(
            row, scores_of[row.result_id], configs_of[row.result_id], papers.get(row.paper_id or "")
        )
        for row in results
    ]
    primary = benchmark.primary_metric
    entries.sort(key=lambda entry: entry.rank(primary) or float("inf"))
    listed = sorted(metrics, key=lambda row: (row.metric != primary, row.position))
    return JoinedBoard(benchmark, {row.metric: row for row in listed}, entries)
