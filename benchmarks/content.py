"""What a generated site holds. Every name and figure is made up from a seed."""

import datetime as dt
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

CHANGED_SHARE = 0.01

_FIRST_UPDATE = dt.datetime(2026, 1, 5, 7, tzinfo=dt.UTC)
_RESULTS_A_PAPER = 7
_MOST_RESULTS = 1000
_METRIC_COUNTS = {1: 50, 2: 17, 3: 13, 4: 9, 5: 4, 6: 3, 8: 3, 12: 1}  # and their weights
_TASKS = ("Image Classification", "Question Answering", "Object Detection", "Speech Recognition")
_SPLITS = ("", "", " (test)", " (val)")
_FAMILIES = ("AlderNet", "Birch_v2", "CedarFormer", "Elm [large]", "Fir + Larch", "Öak", "Yew*")
_WORDS = (
    *("sparse", "robust", "latent", "causal", "neural", "attention", "learning", "transfer"),
    *("graphs", "priors", "scaling", "with", "for", "of", "and", "the"),
)
_CONFIGS = (
    None,
    None,
    '{"Protocol":"Linear probe"}',
    '{"Evaluation Mode":"Few-shot","Shots":#}',
    '{"backbone":"Alder-#","input_size":384,"Distilled":true}',
    '{"Label Percentage":"#%","Backbone":"Birch-L/14"}',
    '{"Epochs":#,"Dropout":0.1,"Augmentation":"-"}',
    '{"Training Data":"Web-#M, Books (filtered)","Crops":"2 × 5"}',
)


class Metric(NamedTuple):
    name: str
    unit: str = "PERCENT"
    higher_is_better: bool = True


_METRICS = (
    *map(Metric, ("Accuracy", "F1 Score", "mAP", "Recall@5", "Precision", "Top-1 Accuracy")),
    *(Metric(name, "SCORE") for name in ("BLEU", "ROUGE-L", "PSNR")),
    *(Metric(name, "SCORE", False) for name in ("RMSE", "Perplexity", "FID")),
)


class Paper(NamedTuple):
    id: str
    title: str
    arxiv_id: str
    abstract: str


class Result(NamedTuple):
    id: str
    method: str
    values: dict[str, float]
    date: str | None
    paper_id: str
    origin_paper_id: str | None
    code_url: str | None
    config: str | None


class Board(NamedTuple):
    slug: str
    task: str
    dataset: str
    updated: dt.datetime
    metrics: list[Metric]  # the first is the primary one, which every result has
    results: list[Result]
    papers: list[Paper]  # those that no earlier board cites

    @property
    def title(self) -> str:
        return f"{self.task} on {self.dataset}"


@dataclass(frozen=True)
class Site:
    """The defaults give a board about 13 results, 20 scores, 2.3 metrics and 5 pages."""

    size: int  # boards
    seed: int = 0
    median_results: float = 5.0
    skew: float = 1.38  # sigma of the log-normal count of results
    density: float = 0.33  # the chance that a result has a given further metric
    edition: int = 0  # each one changes a score on `CHANGED_SHARE` of the boards

    def boards(self) -> Iterator[Board]:
        return map(self.board, range(self.size))

    def board(self, number: int) -> Board:
        rng = random.Random(f"{self.seed}/{number}")
        task, dataset = rng.choice(_TASKS), f"Corpus-{number}{rng.choice(_SPLITS)}"
        slug = "-".join(word.strip("()") for word in f"{task} on {dataset}".lower().split())
        (metric_count,) = rng.choices(list(_METRIC_COUNTS), list(_METRIC_COUNTS.values()))
        metrics = rng.sample(_METRICS, metric_count)
        count = round(rng.lognormvariate(math.log(self.median_results), self.skew))
        count = min(max(count, 1), _MOST_RESULTS)
        papers = [self._paper(rng, number, at) for at in range(1 + count // _RESULTS_A_PAPER)]
        results = [
            self._result(rng, number, at, metrics, papers[at % len(papers)].id)
            for at in range(count)
        ]
        edits = sum(
            number in _changed(self.size, self.seed, edition) for edition in range(self.edition)
        )
        values = results[0].values
        values[metrics[-1].name] = round(values[metrics[-1].name] + edits / 100, 2)
        updated = _FIRST_UPDATE + dt.timedelta(days=edits, seconds=number)
        return Board(slug, task, dataset, updated, metrics, results, papers)

    def _result(
        self, rng: random.Random, board: int, at: int, metrics: list[Metric], paper_id: str
    ) -> Result:
        values = {
            metric.name: rng.randrange(2000, 9900) / 100
            for metric in metrics
            if at == 0 or metric is metrics[0] or rng.random() < self.density
        }
        variant, config = rng.randrange(1000), rng.choice(_CONFIGS)
        origin = rng.choice([paper_id, paper_id, None, self._id("paper", rng.randint(0, board), 0)])
        date = dt.date(2016, 1, 1) + dt.timedelta(rng.randrange(3600))
        return Result(
            id=self._id("result", board, at),
            method=f"{rng.choice(_FAMILIES)}-{variant:03}",
            values=values,
            date=date.isoformat() if rng.random() < 0.7 else None,
            paper_id=paper_id,
            origin_paper_id=origin,
            code_url=f"https://code.example/lab{board}/m{variant}" if rng.random() < 0.5 else None,
            config=config and config.replace("#", str(rng.randint(1, 100))),
        )

    def _paper(self, rng: random.Random, board: int, at: int) -> Paper:
        return Paper(
            self._id("paper", board, at),
            " ".join(rng.choices(_WORDS, k=9)).title(),
            f"{rng.randint(16, 25)}{rng.randint(1, 12):02}.{rng.randint(1, 29999):05}",
            " ".join(rng.choices(_WORDS, k=160)).capitalize() + ".",
        )

    def _id(self, kind: str, board: int, at: int) -> str:
        return blake2b(f"{self.seed}/{kind}/{board}/{at}".encode(), digest_size=12).hexdigest()


@cache
def _changed(size: int, seed: int, edition: int) -> frozenset[int]:
    rng = random.Random(f"{seed}/edition/{edition}")
    return frozenset(rng.sample(range(size), math.ceil(size * CHANGED_SHARE)))
