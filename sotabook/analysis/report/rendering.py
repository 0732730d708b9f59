"""The templates, with the rules that keep scraped text from being anything but text."""

import hashlib
import math
from pathlib import Path

import jinja2

from sotabook.analysis.report.board import KEY_COLUMNS
from sotabook.analysis.wording import moment
from sotabook.output.snapshots import Manifest
from sotabook.text import counted, printable
from sotabook.urls import is_web_url, source_of

BOARDS = "boards"
ROWS_AT_ONCE = 100

_BREAKS = str.maketrans("\t\n\r", "   ")


class Renderer:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder = folder
        self._templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=_visible,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals.update(
            manifest=manifest, KEY_COLUMNS=KEY_COLUMNS, ROWS_AT_ONCE=ROWS_AT_ONCE
        )
        self._templates.filters.update(
            board_file=board_file,
            counted=counted,
            host=source_of,
            digits="{:,}".format,
            moment=lambda time: time and moment(time),
        )
        self._templates.tests.update(web_url=is_web_url, numeral=_is_numeral)

    def write(self, template: str, file: str, **values: object) -> None:
        root = "../" * file.count("/")
        page = self._templates.get_template(template).render(values, root=root, here=file)
        (self._folder / file).write_text(page, "utf-8")


def board_file(benchmark_id: str) -> str:
    """A hash, so that an ID cannot steer the path and a board keeps its address in every report."""
    return f"{BOARDS}/{hashlib.sha256(benchmark_id.encode()).hexdigest()[:24]}.html"


def _visible(value: object) -> object:
    """Null prints as nothing, and marks that would hide or reorder text are spelled out."""
    if type(value) is str and not value.isprintable():  # a macro's markup is a subclass
        return printable(value.translate(_BREAKS))
    return "" if value is None else value


def _is_numeral(text: str | None) -> bool:
    try:
        return (
            text is not None and "_" not in text and text.isascii() and math.isfinite(float(text))
        )
    except ValueError:
        return False
