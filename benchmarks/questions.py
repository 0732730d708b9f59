"""Whole `show`, `best` and `search` processes, against one that loads the scores into pandas."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.content import Board
from benchmarks.errors import require
from benchmarks.exact import Row, check_snapshot, read_rows
from benchmarks.figures import Figure
from benchmarks.large_archive import large_archive
from benchmarks.pages import ranked
from benchmarks.processes import python, sotabook
from benchmarks.workbench import Workbench

_LOAD = "import sys, pandas; print(len(pandas.read_parquet(sys.argv[1])))"
_SEARCHED = "AlderNet-042"  # a method on some hundreds of boards


class _Question(NamedTuple):
    command: str
    subject: str
    columns: tuple[str, ...]
    answer: list[Row]
    unabridged: tuple[str, ...] = ()  # the options that give the whole answer


def questions(bench: Workbench) -> Iterator[Figure]:
    data, site, expected = large_archive(bench)
    if not (data / "latest").exists():
        sotabook("build", "--data", data)
    check_snapshot(data, expected)
    asked, scores = _questions(site.board(site.size // 2), data), expected["scores"][0]
    for question in asked:
        _check_answer(question, data)
    loading, *times = bench.medians(
        partial(_load, data, scores), *(partial(_ask, question, data) for question in asked)
    )
    for question, seconds in zip(asked, times, strict=True):
        yield Figure(
            f"`{question.command}` on {scores:,} scores, against loading `leaderboard.parquet` "
            "in pandas",
            "at least 5 times faster",
            f"{seconds:.2f} s",
            f"{loading:.2f} s",
            loading / seconds,
            loading / seconds >= 5,
        )


def _questions(board: Board, data: Path) -> list[_Question]:
    metric = board.metrics[0]
    scores = [(result.id, result.values[metric.name]) for result in ranked(board, metric)]
    winners = [score for score in scores if score[1] == scores[0][1]]
    results = read_rows(data / "latest" / "results.parquet", ["benchmark_id", "method"])
    matches = Counter(result for result in results if result[1] == _SEARCHED)
    found = [(*match, count) for match, count in matches.items()]
    return [
        _Question("show", board.slug, ("result_id", metric.name), scores),
        _Question("best", board.slug, ("result_id", "value"), winners),
        _Question("search", _SEARCHED, ("benchmark_id", "name", "results"), found, ("--limit=0",)),
    ]


def _check_answer(question: _Question, data: Path) -> None:
    command, subject, columns, answer, unabridged = question
    rows = json.loads(sotabook(command, subject, "--data", data, "--format=json", *unabridged).out)
    given = [tuple(row[column] for column in columns) for row in rows]
    require(sorted(given) == sorted(answer), f"`{command} {subject}` gave a wrong answer")


def _ask(question: _Question, data: Path) -> float:
    """Timed as people ask it: with the default table."""
    run = sotabook(question.command, question.subject, "--data", data)
    require(bool(run.out) or not question.answer, f"`{question.command}` printed nothing")
    return run.seconds


def _load(data: Path, scores: int) -> float:
    run = python("-c", _LOAD, data / "latest" / "leaderboard.parquet")
    require(int(run.out) == scores, f"pandas loaded {run.out.strip()} of {scores} scores")
    return run.seconds
