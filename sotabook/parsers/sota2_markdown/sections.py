"""The `###` section of each result: its value, ID, links and configuration."""

import re

from msgspec import Struct

from sotabook.parsers.configs import read_config
from sotabook.parsers.markdown_blocks import Block
from sotabook.parsers.markdown_inline import leading_link, unescape
from sotabook.parsers.sota2_markdown import table
from sotabook.parsers.sota2_markdown.reading import NOT_RECORDED, Reading, quoted
from sotabook.parsers.sota2_urls import paper_id
from sotabook.parsers.identifiers import paper_from_url
from sotabook.records import Paper, Result

_RESULT_ID = " Result ID:"
_CONFIGURATION = "Recorded evaluation configuration:"
_DISCLAIMER = ". This record"
_ID = re.compile(r" *+([\w\\-]++)\.?")
_ESCAPE_NOT_OF_JSON = re.compile(r'(\\["\\])|\\([!-/:-@\[-`{-~])')


class Section(Struct, gc=False):
    result: Result  # without its score and date, which are checked against the table first
    line: int  # of the value; of the heading until that is found
    value: str | None = None  # None: no line gives one


class SectionReader:
    """Reads all below the metric list, and sets the table's rows aside."""

    def __init__(self, metric: str, reading: Reading, max_json_depth: int) -> None:
        self.sections: list[Section] = []
        self.table: list[Block] = []
        self.papers: dict[str, Paper] = {}
        self._metric = metric
        self._reading = reading
        self._max_json_depth = max_json_depth
        self._paper_ids: dict[str, str] = {}  # by link target: a board cites few papers, often

    def read(self, blocks: list[Block]) -> None:
        section = None
        for line, text in blocks:
            if text.startswith("### ") and _RESULT_ID not in text:
                section = Section(Result("", unescape(text[4:].strip()), []), line)
                self.sections.append(section)
            elif section and self._read_field(section, line, text):
                pass
            elif _RESULT_ID in text:
                # Its heading is gone. What follows must not be taken for the result above.
                section = Section(Result("", "", []), line)
                self.sections.append(section)
                self._read_value(section, line, text)
            elif text[0] == "|" and not section and (self.table or table.is_header(text)):
                self.table.append((line, text))
            elif text != "## Recorded results" and not _says_no_results(text):
                section = None if text.startswith(("# ", "## ")) else section
                self._reading.unread(
                    line, text, "unknown-link" if leading_link(text) else "unknown-line"
                )

    def _read_field(self, section: Section, line: int, text: str) -> bool:
        result = section.result
        if text.startswith(_CONFIGURATION):
            if result.config_json or result.config_text:
                return False
            self._read_config(result, line, text[len(_CONFIGURATION) :].lstrip())
            return True
        if text[0] == "[" and text[-1] == ")":
            return self._read_link(result, text)
        if section.value is None and (
            _RESULT_ID in text or unescape(text).startswith(f"{self._metric}:")
        ):
            self._read_value(section, line, text)
            return True
        return False

    def _read_value(self, section: Section, line: int, text: str) -> None:
        """Read `Mean AUC: 78. Result ID: 6a15….`"""
        score, _, identity = text.partition(_RESULT_ID)
        if (
            identity
            and not identity.lstrip().startswith(NOT_RECORDED)
            and (found := _ID.match(identity))
        ):
            section.result.result_id = unescape(found[1])
            if found.end() < len(identity):
                self._reading.unread(line, identity[found.end() :].strip())
        section.line = line
        score = unescape(score).removesuffix(".")
        if score.startswith(self._metric) and score.startswith(":", len(self._metric)):
            section.value = score[len(self._metric) + 1 :].strip()
        else:
            section.value = ""
            message = f"{quoted(score)} is no score of {quoted(self._metric)}, the page's metric"
            self._reading.lose("wrong-metric", message, line, section.result.result_id)

    def _read_link(self, result: Result, text: str) -> bool:
        label, target, _ = leading_link(text) or ("", "", "")
        if label == "Reporting paper" and not result.paper_id:
            result.paper_id = self._paper(target)
            return result.paper_id is not None
        if label == "Method origin paper" and not result.origin_paper_id:
            result.origin_paper_id = self._paper(target)
            return result.origin_paper_id is not None
        if label == "Implementation" and not result.code_url:
            result.code_url = self._reading.link(target)
            if result.code_url and "#" in target:  # it may point into a README
                result.code_url += target[target.index("#") :]
            return result.code_url is not None
        return False

    def _paper(self, target: str) -> str | None:
        if known := self._paper_ids.get(target):
            return known
        url = self._reading.link(target)
        if identity := paper_id(target):
            paper = Paper(identity, url)
        elif url:
            paper = paper_from_url(url)
        else:
            return None
        self.papers.setdefault(paper.paper_id, paper)
        self._paper_ids[target] = paper.paper_id
        return paper.paper_id

    def _read_config(self, result: Result, line: int, text: str) -> None:
        end = text.rfind(_DISCLAIMER)
        stated = text[:end] if end > text.rfind("}") else text.removesuffix(".")
        if stated == NOT_RECORDED or not stated:
            return
        try:
            result.config_json = _config_json(stated, self._max_json_depth)
        except ValueError as error:
            result.config_text = stated
            message = f"the configuration is unreadable ({error}); kept its text, {quoted(stated)}"
            self._reading.warn("bad-config", message, line, result.result_id)


def _config_json(text: str, max_depth: int) -> str:
    """Read JSON as it stands; else as a site escapes it; else as an editor does."""
    try:
        return read_config(text, max_depth)
    except ValueError:
        if "\\" not in text and "&" not in text:
            raise
    try:
        return read_config(unescape(text), max_depth)
    except ValueError:
        return read_config(_ESCAPE_NOT_OF_JSON.sub(r"\1\2", text), max_depth)


def _says_no_results(text: str) -> bool:
    return text.startswith(("No results", "No recorded results", NOT_RECORDED))
