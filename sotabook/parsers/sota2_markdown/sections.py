"""The `###` section of each result: its value, ID, links and configuration."""

from msgspec import Struct

from sotabook.parsers.markdown_blocks import Block
from sotabook.parsers.markdown_inline import leading_link, unescape
from sotabook.parsers.sota2_markdown import table
from sotabook.parsers.sota2_markdown.fields import (
    code_url,
    config_json,
    linked_paper,
    stated_config,
)
from sotabook.parsers.sota2_markdown.reading import NOT_RECORDED, Reading, quoted, recorded
from sotabook.records import Result

_RESULT_ID = " Result ID:"
_CONFIGURATION = "Recorded evaluation configuration:"


class Section(Struct, gc=False):
    result: Result  # without its score and date, which are checked against the table first
    line: int  # of the value; of the heading until that is found
    value: str | None = None  # None: no line gives one


class SectionReader:
    """Reads all below the metric list, and sets the table's rows aside."""

    def __init__(self, metric: str, reading: Reading, max_json_depth: int) -> None:
        self.sections: list[Section] = []
        self.table: list[Block] = []
        self._metric = metric
        self._reading = reading
        self._max_json_depth = max_json_depth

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
                code = "unknown-link" if leading_link(text) else "unknown-line"
                self._reading.unread(line, text, code)

    def _read_field(self, section: Section, line: int, text: str) -> bool:
        result = section.result
        if text.startswith(_CONFIGURATION):
            if result.config_json or result.config_text:
                return False
            self._read_config(result, line, text[len(_CONFIGURATION) :])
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
        score, _, ending = text.partition(_RESULT_ID)
        identity, _, rest = ending.partition(". ")
        section.result.result_id = recorded(identity.removesuffix(".")) or ""
        if rest:
            self._reading.unread(line, rest)
        section.line = line
        score = unescape(score).removesuffix(".")
        if score.startswith(self._metric) and score.startswith(":", len(self._metric)):
            section.value = score[len(self._metric) + 1 :].strip() or NOT_RECORDED
        else:
            section.value = ""
            message = f"{quoted(score)} is no score of {quoted(self._metric)}, the page's metric"
            self._reading.lose("wrong-metric", message, line, section.result.result_id)

    def _read_link(self, result: Result, text: str) -> bool:
        label, target, _ = leading_link(text) or ("", "", "")
        if label == "Reporting paper" and not result.paper_id:
            result.paper_id = linked_paper(target, self._reading)
            return result.paper_id is not None
        if label == "Method origin paper" and not result.origin_paper_id:
            result.origin_paper_id = linked_paper(target, self._reading)
            return result.origin_paper_id is not None
        if label == "Implementation" and not result.code_url:
            result.code_url = code_url(target, self._reading)
            return result.code_url is not None
        return False

    def _read_config(self, result: Result, line: int, text: str) -> None:
        if (stated := stated_config(text)) is None:
            return
        try:
            result.config_json = config_json(stated, self._max_json_depth)
        except ValueError as error:
            result.config_text = stated
            message = f"the configuration is unreadable ({error}); kept its text, {quoted(stated)}"
            self._reading.warn("bad-config", message, line, result.result_id)


def _says_no_results(text: str) -> bool:
    return text.startswith(("No results", "No recorded results", NOT_RECORDED))
