"""The rows of one Papers with Code table, as metrics, results and papers."""

import re

import msgspec

from sotabook.parsers.configs import dump_config, read_config
from sotabook.parsers.dates import read_date
from sotabook.parsers.directions import read_direction
from sotabook.parsers.identifiers import assign_result_ids, paper_from_url
from sotabook.parsers.metric_names import metric_names
from sotabook.parsers.pwc_stream import Row, Table
from sotabook.parsers.values import read_value, split_values, uses_decimal_comma
from sotabook.records import Board, Issue, Metric, Paper, ParseOptions, Result, Score
from sotabook.urls import is_web_url

_UNNAMED = "(unnamed)"
_WEB_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_CONFIGURATION_LINK = "Configuration: "  # where a strict export keeps a configuration

_Column = list[tuple[Result, str]]
_Notes = list[tuple[Result, str, str]]  # the code and message of an issue that awaits its ID


def fill_board(board: Board, table: Table, options: ParseOptions) -> None:
    notes: _Notes = []
    papers: dict[str, Paper] = {}
    board.results = [_result(row, papers, notes, options) for row in table.rows]
    board.papers = list(papers.values())

    columns = _columns(table, board, notes)
    names = set(columns)
    for header, column in columns.items():
        name, higher_is_better, source = read_direction(header)
        name = header if name in names else name
        names.add(name)
        units = _add_scores(name, column, notes)
        if len(units) > 1:
            message = f"{name} mixes the units {', '.join(sorted(units))}; no value is converted"
            board.issues.append(Issue("mixed-units", "warning", message))
        unit = units.pop() if len(units) == 1 else None
        board.metrics.append(Metric(name, unit, higher_is_better, source))

    board.issues += assign_result_ids(board.results)
    board.issues += (Issue(code, "warning", text, None, r.result_id) for r, code, text in notes)


def _result(row: Row, papers: dict[str, Paper], notes: _Notes, options: ParseOptions) -> Result:
    result = Result("", " ".join(row.texts.get("model_name", "").split()), [])
    if not result.method:
        result.method = _UNNAMED
        notes.append((result, "result-without-method", f"a row has no name; kept as {_UNNAMED}"))
    if written := row.texts.get("paper_date"):
        if date := read_date(written):
            result.date, result.date_precision = date
        else:
            notes.append((result, "bad-date", f"{written[:200]!r} is no clear date; left empty"))
    result.code_url = next((link.url for link in row.code_links if is_web_url(link.url)), None)
    _add_paper(result, row, papers)
    _add_config(result, row, notes, options)
    return result


def _add_paper(result: Result, row: Row, papers: dict[str, Paper]) -> None:
    title, link = row.texts.get("paper_title", ""), row.texts.get("paper_url", "")
    found = _WEB_URL.search(link) or _WEB_URL.fullmatch(title)
    if not found:
        result.citation = title or link or None
        return
    url = link if is_web_url(link) else found[0]
    paper = paper_from_url(url, None if is_web_url(title) or title == link else title or None)
    known = papers.setdefault(paper.paper_id, paper)
    known.title = known.title or paper.title
    result.paper_id = paper.paper_id


def _add_config(result: Result, row: Row, notes: _Notes, options: ParseOptions) -> None:
    text = row.configuration
    for link in row.model_links:
        if not text and not link.url and link.title.startswith(_CONFIGURATION_LINK):
            text = link.title.removeprefix(_CONFIGURATION_LINK)
    config: dict[str, object] = {}
    if text:
        try:
            compact = read_config(text, options.max_json_depth)
            config |= msgspec.json.decode(compact, type=dict[str, msgspec.Raw])
        except ValueError as error:
            result.config_text = text
            notes.append((result, "bad-config", f"the configuration is {error}; kept its text"))
    if row.uses_additional_data:
        config.setdefault("uses_additional_data", True)
    result.config_json = dump_config(config)


def _columns(table: Table, board: Board, notes: _Notes) -> dict[str, _Column]:
    """The texts under each metric: the listed metrics first, then those that only rows name."""
    listed = dict.fromkeys(map(_header, table.metrics))
    found: dict[str, _Column] = {}
    for row, result in zip(table.rows, board.results, strict=True):
        for header, text in _cells(row, result, notes).items():
            found.setdefault(header, []).append((result, text))
    columns: dict[str, _Column] = {}
    for header in listed:
        parts = [name for name in metric_names(header) if name in found]
        for name in [header, *parts] if header in found or not parts else parts:
            columns[name] = found.get(name, [])
    if unlisted := [header for header in found if header not in columns]:
        names = ", ".join(repr(name[:80]) for name in unlisted[:20])
        message = f"rows have metrics that the table does not list: {names}; all are kept"
        board.issues.append(Issue("metric-not-listed", "info", message))
    return columns | found


def _cells(row: Row, result: Result, notes: _Notes) -> dict[str, str]:
    cells: dict[str, str] = {}
    repeats = 1
    for written, whole in row.metrics:
        header = _header(written)
        for name, text in split_values(header, whole) or [(header, whole)]:
            if not text or cells.setdefault(name, text) == text:
                continue
            spare = name
            while spare in cells:
                repeats += 1
                spare = f"{name} ({repeats})"
            cells[spare] = text
            message = f"the row has two values for {name}; the later one is kept as {spare}"
            notes.append((result, "repeated-metric", message))
    return cells


def _header(written: str) -> str:
    return " ".join(written.split()) or _UNNAMED


def _add_scores(metric: str, column: _Column, notes: _Notes) -> set[str]:
    """Give each result its score, and return the units that the texts name."""
    has_commas = any("," in text for _, text in column)
    decimal_comma = uses_decimal_comma(text for _, text in column) if has_commas else None
    units = set()
    for result, text in column:
        value = read_value(text, decimal_comma=decimal_comma)
        if value is None:
            continue
        result.scores.append(Score(metric, value.number, text, value.uncertainty))
        if value.unit:
            units.add(value.unit)
        if value.number is None:
            message = f"{metric} is {text[:200]!r}, which is no single number; kept its text"
            notes.append((result, "bad-value", message))
    return units
