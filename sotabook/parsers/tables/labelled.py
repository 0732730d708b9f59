"""Cells that name their own scores: `BLEU: 28.4`, `83.9 (F1) 87.5 (acc)`."""

import re

from sotabook.parsers.tables import words

Named = list[tuple[str, str]]  # a metric's name and the text of its score

_LONGEST = 320
_NAME_AND_NUMBER = re.compile(
    r" ?([^\W\d][^:：()]{0,40}+)[:：] ?([-−]?\d[\d.,]*+ ?%?(?: ?± ?[\d.]++)?)(?= |$)[,;]?"
)
_NUMBER_AND_NAME = re.compile(r" ?([-−]?\d[\d.]*+ ?%?) ?\(([^\W\d][^()]{0,40}+)\) ?[,;/]?")


def labelled_scores(text: str) -> Named:
    """Every `name: number` of a text that holds nothing else."""
    return [(name, score.rstrip(",")) for name, score in _all_of(_NAME_AND_NUMBER, text)]


def named_in_cell(text: str) -> Named:
    """The scores of a cell in a column of scores, where `Ash: 88.2` would name a method."""
    if len(text) > _LONGEST:
        return []
    named = [(name, score) for score, name in _all_of(_NUMBER_AND_NAME, text)]
    if len(named) < 2:
        named = labelled_scores(text)
        if not all(words.MEASURE.name(name) or words.PARTITION.name(name) for name, _ in named):
            return []
    return named if len(dict(named)) == len(named) else []


def _all_of(pair: re.Pattern[str], text: str) -> list[tuple[str, str]]:
    pairs, position = [], 0
    while found := pair.match(text, position):
        pairs.append((found[1].strip(), found[2].strip()))
        position = found.end()
    return pairs if position == len(text) else []
