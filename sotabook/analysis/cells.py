"""The columns that `show` and `best` share: configuration keys, and a result's details."""

import re
from typing import Any

from sotabook.analysis.answer import Columns
from sotabook.analysis.board import Board, Entry
from sotabook.analysis.notes import issue_lines

DETAILS: Columns = {
    "result_date": "date",
    "date_precision": "string",
    "affiliation": "string",
    "citation": "string",
    "from_origin_paper": "bool",
    "paper_id": "string",
    "paper_title": "string",
    "paper_url": "string",
    "code_url": "string",
    "result_id": "string",
    "benchmark_id": "string",
    "warnings": "string",
    "board_notes": "string",
}

# Numbers that read back as they are written: not `007`, `1.10` or `20%`.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.0|\.[0-9]{0,14}[1-9])?")
_READERS = {"string": str, "float": float, "int": int}


def details(entry: Entry, board_notes: list[str]) -> dict[str, Any]:
    result, paper = entry.result, entry.paper
    return {
        "result_date": result.result_date,
        "date_precision": result.date_precision,
        "affiliation": result.affiliation,
        "citation": result.citation,
        "from_origin_paper": result.from_origin_paper,
        "paper_id": result.paper_id,
        "paper_title": paper and paper.title,
        "paper_url": paper and paper.url,
        "code_url": result.code_url,
        "result_id": result.result_id,
        "benchmark_id": result.benchmark_id,
        "warnings": " | ".join(issue_lines(entry.warnings)) or None,
        "board_notes": " | ".join(board_notes) or None,
    }


class KeyColumns:
    """A key's column holds numbers if all its values on the board are plain numbers, else text."""

    def __init__(self, board: Board, keys: dict[str, str]) -> None:
        self._keys = keys  # column name to key identity
        self.types: Columns = {}
        for column, key in keys.items():
            texts = [setting.text for entry in board.entries if (setting := entry.setting(key))]
            if not all(map(_PLAIN_NUMBER.fullmatch, texts)):
                self.types[column] = "string"
            else:
                self.types[column] = "float" if any("." in text for text in texts) else "int"

    def cells(self, entry: Entry) -> dict[str, Any]:
        settings = {column: entry.setting(key) for column, key in self._keys.items()}
        return {
            column: setting and _READERS[self.types[column]](setting.text)
            for column, setting in settings.items()
        }
