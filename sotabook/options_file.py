"""The TOML file behind `--config`."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sotabook.errors import UsageError
from sotabook.records import TableRule

T = TypeVar("T")


@dataclass(frozen=True)
class OptionsFile:
    options: dict[str, Any] = field(default_factory=dict)  # a table a command; the rest is shared
    tables: tuple[TableRule, ...] | None = None  # None: the file does not speak of tables
    aliases: dict[str, list[str]] = field(default_factory=dict)  # configuration keys that are one


def read_options_file(path: Path) -> OptionsFile:
    try:
        options = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"{path} is not TOML in UTF-8: {error}") from error

    def section(name: str, shape: type[T]) -> T | None:
        try:
            return msgspec.convert(options.pop(name), shape) if name in options else None
        except msgspec.ValidationError as error:
            raise UsageError(f"{path}: in `{name}`: {error}") from error

    tables = section("tables", tuple[TableRule, ...])
    aliases = section("aliases", dict[str, list[str]])
    return OptionsFile(options, tables, aliases or {})
