"""One benchmark, read into memory without touching the others."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sotabook.analysis.database import select
from sotabook.analysis.keys import KeyNames, Setting, Where, conditions
from sotabook.analysis.lookup import closest, find_benchmark, listing
from sotabook.errors import UsageError
from sotabook.output.snapshots import SnapshotFolder


class Metric(NamedTuple):
    name: str
    unit: str | None
    higher_is_better: bool | None
    loaded: bool
    complete: bool


class Score(NamedTuple):
    value: float | None
    text: str
    uncertainty: float | None


class Issue(NamedTuple):
    code: str
    message: str


@dataclass
class Entry:
    """One result, with all that is known about it."""

    result_id: str
    method: str
    result_date: dt.date | None
    date_precision: str | None
    from_origin_paper: bool | None
    paper_id: str | None
    code_url: str | None
    paper_title: str | None = None
    paper_url: str | None = None
    scores: dict[str, Score] = field(default_factory=dict)
    # By key identity. There are several where a result has, say, both Protocol and Evaluation Mode.
    settings: dict[str, list[Setting]] = field(default_factory=dict)
    warnings: list[Issue] = field(default_factory=list)

    def setting_identity(self, key: str) -> tuple[tuple[bool, float, str], ...]:
        return tuple(sorted({setting.identity for setting in self.settings.get(key, ())}))

    def setting_text(self, key: str) -> str | None:
        settings = self.settings.get(key, [])
        if len(self.setting_identity(key)) > 1:
            return "; ".join(f"{setting.key}={setting.text}" for setting in settings)
        return settings[0].text if settings else None


@dataclass
class Board:
    benchmark_id: str
    title: str
    primary_metric: str | None
    complete: bool
    metrics: list[Metric]
    entries: list[Entry]  # in the page's order
    issues: list[Issue]  # those that concern no one result
    names: KeyNames

    @property
    def settings(self) -> list[Setting]:
        return [
            each for entry in self.entries for group in entry.settings.values() for each in group
        ]

    def key_labels(self) -> dict[str, str]:
        """Each key's identity and its most common spelling here, the most used key first."""
        labels: dict[str, str] = {}
        for key, _ in Counter(setting.key for setting in self.settings).most_common():
            labels.setdefault(self.names.identity(key), key)
        return labels

    def find_key(self, key: str) -> str:
        known = dict.fromkeys(setting.key for setting in self.settings)
        return self.names.find(key, known, self.benchmark_id)

    def find_metric(self, name: str | None) -> Metric:
        """The named metric, or the primary one. Its scores must have been read."""
        if not self.metrics:
            raise UsageError(f"{self.benchmark_id} lists no metric")
        wanted = (self.primary_metric or self.metrics[0].name) if name is None else name
        found = [metric for metric in self.metrics if metric.name == wanted] or [
            metric for metric in self.metrics if metric.name.casefold() == wanted.casefold()
        ]
        if len(found) != 1:
            hint = closest(wanted, [metric.name for metric in found or self.metrics])
            raise UsageError(f"{self.benchmark_id} has no metric `{wanted}`; {hint}")
        if not found[0].loaded:
            loaded = [metric.name for metric in self.metrics if metric.loaded]
            other = f", or ask for {listing(loaded, 'or')}" if loaded else ""
            raise UsageError(
                f"{self.benchmark_id} lists `{found[0].name}`, but its scores are not loaded; "
                f"crawl the board with `--metrics all`{other}"
            )
        return found[0]

    def matching(self, where: Where | None, from_origin_paper: bool) -> list[Entry]:
        wanted = conditions(where or {}, self.names, self.settings, self.benchmark_id)
        return [
            entry
            for entry in self.entries
            if (entry.from_origin_paper or not from_origin_paper)
            and all(each.holds(entry.settings.get(each.key, ())) for each in wanted)
        ]


def read_board(folder: SnapshotFolder, name: str, names: KeyNames) -> Board:
    benchmark_id = find_benchmark(folder, name)

    def rows(columns: str, table: str, order: str = "") -> list[tuple[Any, ...]]:
        query = f"SELECT {columns} FROM {{{table}}} WHERE benchmark_id = $id {order}"
        return select(folder, query, id=benchmark_id)

    ((title, primary_metric, complete),) = rows("title, primary_metric, complete", "benchmarks")
    metrics = rows(
        "metric, unit, higher_is_better, loaded, complete", "metrics", "ORDER BY position"
    )
    columns = (
        "result_id, method, result_date, date_precision, from_origin_paper, paper_id, code_url"
    )
    entries = {row[0]: Entry(*row) for row in rows(columns, "results")}
    for result_id, metric, *score in rows(
        "result_id, metric, value, value_text, uncertainty", "scores"
    ):
        entries[result_id].scores[metric] = Score(*score)
    for result_id, *setting in rows("result_id, key, value_text, value_number, unit", "configs"):
        if setting[1] is not None:
            key = names.identity(setting[0])
            entries[result_id].settings.setdefault(key, []).append(Setting(*setting))
    # `papers` is in another order than the boards, so that all of it would have to be read.
    for result_id, *paper in rows("DISTINCT result_id, paper_title, paper_url", "leaderboard"):
        entries[result_id].paper_title, entries[result_id].paper_url = paper
    issues = []
    for result_id, severity, *issue in rows("result_id, severity, code, message", "issues"):
        if result_id not in entries:
            issues.append(Issue(*issue))
        elif severity != "info":
            entries[result_id].warnings.append(Issue(*issue))
    return Board(
        benchmark_id,
        title,
        primary_metric,
        complete,
        [Metric(*metric) for metric in metrics],
        list(entries.values()),
        issues,
        names,
    )
