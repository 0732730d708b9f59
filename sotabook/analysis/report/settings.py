"""A board's configuration keys, as columns, filters and chart axes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sotabook.analysis.keys import KeyNames, Setting
from sotabook.output.tables import ConfigRow


class Value(NamedTuple):
    id: str  # the same for all spellings of one value
    text: str
    number: float | None  # only in the key's main unit: 500 ms and 2 s share no axis


@dataclass(frozen=True)
class Key:
    """All spellings of one configuration key."""

    id: str
    name: str
    unit: str | None
    values: dict[int, Value]  # by the result's position on the board
    choices: list[Value]  # each value once, numbers first and in order
    counts: Counter[str]  # results, by the value's ID
    missing: int  # results without the key

    @property
    def is_numeric(self) -> bool:
        return sum(choice.number is not None for choice in self.choices) > 1

    @property
    def is_shared(self) -> bool:
        """Several results, and all with one value: there is nothing to filter."""
        return len(self.values) > 1 and len(self.choices) == 1 and not self.missing


def board_keys(configs: Sequence[Sequence[ConfigRow]], names: KeyNames) -> list[Key]:
    """The keys among each result's configuration rows, the most used first."""
    by_spelling: defaultdict[str, list[tuple[int, Setting]]] = defaultdict(list)
    for position, rows in enumerate(configs):
        for row in rows:
            if row.value_text is not None:
                setting = Setting(row.key, row.value_text, row.value_number, row.unit)
                by_spelling[row.key].append((position, setting))
    by_key: defaultdict[str, list[tuple[int, Setting]]] = defaultdict(list)
    for spelling, uses in by_spelling.items():
        by_key[names.identity(spelling)] += uses
    keys = [_key(identity, uses, len(configs)) for identity, uses in by_key.items()]
    return sorted(keys, key=lambda key: key.missing)


def _key(identity: str, uses: list[tuple[int, Setting]], result_count: int) -> Key:
    settings: dict[int, Setting] = {}
    for position, setting in uses:
        earlier = settings.get(position)
        settings[position] = _joined(earlier, setting) if earlier else setting
    units = Counter(each.unit for each in settings.values() if each.number is not None)
    unit = units.most_common(1)[0][0] if units else None
    distinct = sorted(dict.fromkeys(settings.values()), key=lambda setting: setting.identity)
    value_of = {setting: _value(setting, unit) for setting in distinct}
    choices: dict[str, Value] = {}
    for value in value_of.values():
        choices.setdefault(value.id, value)
    values = {position: value_of[setting] for position, setting in settings.items()}
    return Key(
        id=identity,
        name=Counter(setting.key for _, setting in uses).most_common(1)[0][0],
        unit=unit,
        values=values,
        choices=list(choices.values()),
        counts=Counter(value.id for value in values.values()),
        missing=result_count - len(values),
    )


def _joined(first: Setting, second: Setting) -> Setting:
    """A result may state one key under two names. Where they disagree, both are shown."""
    if first.identity == second.identity:
        return first
    return Setting(first.key, f"{first.text}; {second.key}={second.text}", None, None)


def _value(setting: Setting, main_unit: str | None) -> Value:
    is_text, number, rest = setting.identity
    value_id = rest if is_text else f"{number!r}".removesuffix(".0") + rest
    return Value(value_id, setting.text, setting.number if setting.unit == main_unit else None)
