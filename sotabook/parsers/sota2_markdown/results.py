"""Join each result's section to its row of the table, and check one against the other."""

from collections import defaultdict, deque
from collections.abc import Callable

from sotabook.parsers.dates import read_date
from sotabook.parsers.identifiers import assign_result_ids
from sotabook.parsers.markdown_inline import leading_link, unescape
from sotabook.parsers.sota2_markdown.reading import NOT_RECORDED, Reading, quoted, recorded
from sotabook.parsers.sota2_markdown.sections import Section
from sotabook.parsers.sota2_markdown.table import Row
from sotabook.parsers.sota2_urls import paper_id
from sotabook.parsers.values import read_value
from sotabook.records import Result, Score

Pair = tuple[Section, Row | None]


def join_results(
    sections: list[Section], rows: list[Row], metric: str, reading: Reading
) -> list[Result]:
    results = []
    first_lines: dict[str, int] = {}
    for section, row in _pairs(sections, rows, reading):
        result = section.result
        if result.result_id in first_lines:
            message = (
                f"this Result ID stands on line {first_lines[result.result_id]} too; left out this "
                f"result, {quoted(result.method)} with {quoted(section.value or '')}"
            )
            reading.warn("duplicate-result-id", message, section.line, result.result_id)
            continue
        # A row that stands in for its section is reported already.
        if not result.result_id and (section.line != row.line if row else section.value):
            message = f"{quoted(result.method)} has no Result ID; derived one"
            reading.warn("result-without-id", message, section.line)
        if row:
            _add_row(section, row, reading)
        elif not _can_stand_alone(section, reading):
            continue
        _add_score(section, metric, reading)
        results.append(result)
        if result.result_id:
            first_lines[result.result_id] = section.line
    if len(first_lines) < len(results):
        reading.issues += assign_result_ids(results)
    return results


def _pairs(sections: list[Section], rows: list[Row], reading: Reading) -> list[Pair]:
    """Rows have no ID, so they match by position; where that fails, by what they say."""
    if len(sections) == len(rows):
        pairs: list[Pair] = list(zip(sections, rows, strict=True))
        if all(
            row and row.value == own.value and row.method == own.result.method for own, row in pairs
        ):
            return pairs
    matches: dict[int, Row] = {}
    spare = rows
    for key in _MATCH_KEYS:
        spare = _match(sections, spare, matches, key)
    unmatched = [position for position in range(len(sections)) if position not in matches]
    # An editor cuts a row short at a pipe in its name, so that nothing in it matches any more.
    if len(unmatched) == len(spare) and all("|" in sections[p].result.method for p in unmatched):
        matches.update(zip(unmatched, spare, strict=True))
        spare = []
    pairs = [(section, matches.get(position)) for position, section in enumerate(sections)]
    for row in spare:
        message = f"the row of {quoted(row.method)} has no section, so no ID or configuration"
        reading.lose("row-without-section", message, row.line)
        pairs.append((Section(Result("", row.method, []), row.line), row))
    return pairs


_Key = Callable[[str, str], object]
_MATCH_KEYS: tuple[_Key, ...] = (
    lambda method, value: (_squeezed(method), _number(value)),
    lambda method, value: _squeezed(method),
    lambda method, value: _number(value),
)


def _match(
    sections: list[Section], rows: list[Row], matches: dict[int, Row], key: _Key
) -> list[Row]:
    """Give each unmatched section the first row with its key, and return the rows left over."""
    waiting: defaultdict[object, deque[Row]] = defaultdict(deque)
    for row in rows:
        waiting[key(row.method, unescape(row.value))].append(row)
    for position, section in enumerate(sections):
        if position not in matches and (
            queue := waiting.get(key(section.result.method, section.value or ""))
        ):
            matches[position] = queue.popleft()
    return sorted((row for queue in waiting.values() for row in queue), key=lambda row: row.line)


def _squeezed(name: str) -> str:
    return "".join(name.split())


def _number(text: str) -> float | str | None:
    """`78` and `78.0` are one value."""
    value = read_value(text) if text != NOT_RECORDED else None
    if value is None:
        return None
    return text if value.number is None else value.number


def _add_row(section: Section, row: Row, reading: Reading) -> None:
    result = section.result
    result.method = result.method or row.method
    if section.value is None:
        section.value, section.line = unescape(row.value), row.line
    elif (
        row.value != section.value
        and row.value
        and section.value
        and _number(unescape(row.value)) != _number(section.value)
    ):
        _disagree("value", row.value, section.value, section, row, reading)
    if row.method != result.method and _squeezed(row.method) != _squeezed(result.method):
        _disagree("method", row.method, result.method, section, row, reading)
    if row.paper != result.paper_id and (paper := _paper_in(row.paper)):
        if result.paper_id is None:
            result.paper_id = paper
        elif paper != result.paper_id:
            _disagree("paper", paper, result.paper_id, section, row, reading)
    if row.date and row.date != NOT_RECORDED:
        if date := read_date(unescape(row.date)):
            result.date, result.date_precision = date
        else:
            reading.warn("bad-date", f"{quoted(row.date)} is no date", row.line, result.result_id)


def _paper_in(cell: str) -> str | None:
    link = leading_link(cell)
    return paper_id(link[1]) if link else recorded(cell)


def _disagree(
    what: str, in_row: str, in_section: str, section: Section, row: Row, reading: Reading
) -> None:
    message = (
        f"the {what} is {quoted(in_section)} in the result's section and {quoted(in_row)} in the "
        f"table on line {row.line}; kept the section's"
    )
    reading.warn("table-disagrees", message, section.line, section.result.result_id)


def _can_stand_alone(section: Section, reading: Reading) -> bool:
    """Report a section that has no row, and say whether it is a result."""
    result = section.result
    if section.value is None:
        reading.unread(section.line, f"### {result.method}")
        return False
    if not result.method:
        reading.lose(
            "result-without-method",
            "no heading or row names this result",
            section.line,
            result.result_id,
        )
        return False
    message = f"{quoted(result.method)} has no row in the table, so no date"
    reading.warn("section-without-row", message, section.line, result.result_id)
    return True


def _add_score(section: Section, metric: str, reading: Reading) -> None:
    text = section.value
    if not text or text == NOT_RECORDED or (value := read_value(text)) is None:
        return
    result = section.result
    result.scores.append(Score(metric, value.number, text, value.uncertainty, section.line))
    if value.number is None:
        message = f"{quoted(text)} is no single number; kept its text"
        reading.warn("bad-value", message, section.line, result.result_id)
