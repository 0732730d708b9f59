"""Gives a board its title, task, dataset and slug, from what stands above its table."""

import re
from collections import Counter

from sotabook.parsers.identifiers import page_slug, slugify
from sotabook.parsers.tables import words
from sotabook.parsers.tables.grid import Surroundings

_MAX_NAME_CHARS = 80
_NUMBERING = re.compile(
    r"^(?:(?:Table|Tab\.|表) ?\d++[.:：]?|\d{1,2}(?:\.\d{1,2})*+[.)]|\d\.\d(?= )) ?"
)
_ORNAMENT = re.compile("[\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]")
_RESULTS_ON = re.compile(
    r"(?i)\b(?:results?|performance|evaluation|comparisons?|benchmarks?|accuracy|leaderboard)"
    r" (?:on|for) (?:the )?(.+)"
)
_GENERIC_ENDING = re.compile(r"(?i)[ :-]++(?:leaderboard|results?|benchmarks?|evaluation)$")
_TASK_ON_DATASET = re.compile(r"(.+?) on (?:the )?(.+)")
_PLAIN_WORDS = re.compile(r"[A-Z]?[a-z]++(?:[ -][A-Z]?[a-z]++)++")


class Slugs:
    """Hands out the slugs of one page. An ordinal counts only boards under the same headings."""

    def __init__(self, url: str) -> None:
        self._page = page_slug(url)
        self._uses: Counter[str] = Counter()

    def claim(self, around: Surroundings, dataset: str | None) -> str:
        names = [slugify(name[:_MAX_NAME_CHARS]) for name in [*_path(around), dataset or ""]]
        slug = "/".join(name for name in [self._page, *names] if name) or "table"
        self._uses[slug] += 1
        # No heading's slug holds two dashes in a row, so `SST` twice never meets `SST 2`.
        return slug if self._uses[slug] == 1 else f"{slug}--{self._uses[slug]}"


def title_of(around: Surroundings, dataset: str | None) -> str:
    names = _path(around) or [around.page_title or ""]
    lead = around.prose[-1] if around.prose else ""
    if lead.endswith((":", "：")) and len(lead) <= _MAX_NAME_CHARS:
        names.append(_clean(lead))
    return " / ".join(dict.fromkeys(name for name in [*names, dataset] if name)) or "Results"


def task_and_dataset(around: Surroundings, methods: set[str]) -> tuple[str | None, str | None]:
    """The innermost heading that names a task, and the innermost that could name a dataset."""
    task = dataset = None
    names = _path(around) or [_clean(around.page_title or "")]
    for name in names:
        if stated := _RESULTS_ON.search(name):
            task = name[: stated.start()].strip() if _is_task(name[: stated.start()]) else task
            dataset = stated[1]
        elif (both := _TASK_ON_DATASET.fullmatch(name)) and _is_task(both[1]):
            task, dataset = both[1], both[2]
        elif _is_task(name := _GENERIC_ENDING.sub("", name)):
            task, dataset = name, None
        elif _may_be_dataset(name, methods) and not (dataset and _is_caption(name, around)):
            dataset = name
    if not task and names[0] != dataset and _PLAIN_WORDS.fullmatch(names[0]):
        task = names[0] if dataset and not words.RESULTS.are_in(names[0]) else None
    return task, dataset


def _path(around: Surroundings) -> list[str]:
    names = [*around.headings, around.caption or ""]
    return [cleaned for name in names if (cleaned := _clean(name))]


def _clean(heading: str) -> str:
    text = words.without_emoji_codes(_ORNAMENT.sub("", heading[:300]))
    return _NUMBERING.sub("", text).strip(" :：.")


def _is_caption(name: str, around: Surroundings) -> bool:
    """A caption in plain words, such as `Medical domain`, names a part of the heading's dataset."""
    is_plain = name[1:].islower() and not any(map(str.isdigit, name))
    return is_plain and name == _clean(around.caption or "")


def _is_task(name: str) -> bool:
    named = words.without_asides(name)
    is_dataset = words.DATASET.are_in(named) and not named.casefold().endswith(("task", "tasks"))
    return words.TASK.are_in(named) and not is_dataset and not any(map(str.isdigit, named))


def _may_be_dataset(name: str, methods: set[str]) -> bool:
    if not name or len(name) > _MAX_NAME_CHARS or "=" in name or words.GENERIC.name(name):
        return False
    if words.METHOD_GROUP.are_in(words.without_asides(name)) or words.SPEED.are_in(name):
        return False
    folded = name.casefold()
    return not any(method.casefold().startswith(folded) for method in methods)
