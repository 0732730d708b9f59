"""Measures the share of NLP-progress's own export that the table reader finds.

python benchmarks/accuracy.py FOLDER   # holds nlp-progress-reference.tsv and the pages it names
"""

import argparse
import csv
import re
from collections import defaultdict
from pathlib import Path

from sotabook.parsers.registry import parse_page

REFERENCE = "nlp-progress-reference.tsv"

Score = tuple[str, str, float]  # method, metric, value


def method_key(name: str) -> str:
    """The export drops what stands in brackets, so neither side's brackets count."""
    return re.sub(r"\W|_", "", name.partition("(")[0]).casefold()


def metric_key(name: str) -> str:
    return " ".join(name.casefold().split())


def scores_of(page: Path) -> list[Score]:
    return [
        (method_key(result.method), metric_key(score.metric), score.value)
        for board in parse_page(page.read_bytes(), f"file:{page.name}").boards
        for result in board.results
        for score in result.scores
        if score.value is not None
    ]


def measure(folder: Path) -> tuple[int, list[dict[str, str]]]:
    """The number of reference scores, and those not found. A score that was read counts once."""
    by_page = defaultdict(list)
    with (folder / REFERENCE).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            by_page[row["file"]].append(row)
    missed = []
    for page, rows in by_page.items():
        unclaimed = scores_of(folder / page)
        for row in rows:
            wanted = (method_key(row["method"]), metric_key(row["metric"]), float(row["value"]))
            if wanted in unclaimed:
                unclaimed.remove(wanted)
            else:
                missed.append(row)
    return sum(map(len, by_page.values())), missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help=f"holds {REFERENCE} and the pages that it names")
    folder = parser.parse_args().folder
    if not (folder / REFERENCE).is_file():
        parser.error(f"{folder} holds no {REFERENCE}")
    total, missed = measure(folder)
    for row in missed:
        print("missed:", *row.values(), sep="\t")
    found = total - len(missed)
    print(f"{found} of {total} scores found ({found / total:.1%})")


if __name__ == "__main__":
    main()
