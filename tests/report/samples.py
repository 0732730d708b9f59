"""Boards written straight into a snapshot, each with a case that a page must get right."""

import datetime as dt
import json

from sotabook.parsers.configs import config_entries
from tests.exports.snapshots import NOW, Tables
from tests.support import run

HOSTILE = '</script><img src=x onerror="document.title=1"> {{ 7*7 }}'


def add_board(tables, slug, metrics, results, unloaded=(), source="a.test", **columns):
    """`metrics` gives directions. A result is a method, its scores, and perhaps more columns."""
    key = {"benchmark_id": f"{source}/{slug}"}
    url = f"https://{source}/board"
    facts = {"title": slug, "url": url, "complete": not unloaded} | columns
    primary = next(iter(metrics))
    tables.add("benchmarks", **key, source=source, slug=slug, primary_metric=primary, **facts)
    for position, (name, higher) in enumerate(metrics.items(), 1):
        state = dict.fromkeys(["loaded", "complete"], name not in unloaded)
        tables.add(
            "metrics", **key, metric=name, position=position, higher_is_better=higher, **state
        )
    for line, (method, scores, *more) in enumerate(results):
        extra = dict(*more)
        result = key | {"result_id": f"r{line}"}
        entries = config_entries(json.dumps(extra.pop("config", {})))
        tables.add("results", **result, method=method, **extra)
        for entry in entries:
            names = ["key", "key_normalized", "value_text", "value_number", "unit"]
            tables.add("configs", **result, **dict(zip(names, entry, strict=True)))
        for name, given in scores.items():
            rivals = [other[1].get(name) for other in results]
            score = {
                "value": None if isinstance(given, str) else given,
                "value_text": str(given),
                "metric_rank": _rank(given, rivals, metrics[name]),
            }
            tables.add(
                "scores", **result, **score, metric=name, page_url=f"{url}/{slug}", line=line
            )


def _rank(value, rivals, higher):
    if higher is None or isinstance(value, str):
        return None
    numbers = [rival for rival in rivals if isinstance(rival, int | float)]
    return 1 + sum(rival > value if higher else rival < value for rival in numbers)


def add_issue(tables, code, message, slug=None, severity="warning", **columns):
    board = slug and f"a.test/{slug}"
    tables.add(
        "issues", code=code, severity=severity, message=message, benchmark_id=board, **columns
    )


def add_change(tables, slug, entity, change, snapshot="20260301", cause="site", **columns):
    when = {"snapshot": snapshot, "observed_at": NOW, "cause": cause}
    tables.add(
        "changes", benchmark_id=f"a.test/{slug}", entity=entity, change=change, **when, **columns
    )


def dated(year, month=1, day=1, precision="day"):
    return {"result_date": dt.date(year, month, day), "date_precision": precision}


def sample_tables():
    tables = Tables()
    _add_speech(tables)
    _add_labels(tables)
    _add_hostile(tables)
    add_board(tables, "empty", {"F1": True}, [], title="Café reviews", source="b.test")
    long = [(f"m{number}", {"F1": number}) for number in range(230)]
    add_board(tables, "long", {"F1": True}, long, task="Tagging")
    wide = [(name, {"F1": 1}, {"config": {f"k{n}": name for n in range(9)}}) for name in "ab"]
    add_board(tables, "wide", {"F1": True}, wide)

    add_change(tables, "gone", "benchmark", "removed", old="An old board")
    score = {"result_id": "r0", "metric": "WER", "field": "value"}
    add_change(tables, "speech", "score", "changed", "20260302", **score, old="9.9", new="9.5")
    add_change(tables, "labels", "result", "added", cause="parser", result_id="r0", new="Teacher")
    tables.add("pages", url="https://a.test/llms.txt", kind="index", status=200, fetched_at=NOW)
    failed = {"status": 503, "error": "HTTP 503 after 5 tries", "fetched_at": NOW}
    tables.add("pages", url="https://a.test/more.txt", **failed)
    return tables


def _add_speech(tables):
    papers = {"paper_id": "p1", "origin_paper_id": "p2", "from_origin_paper": False}
    own = {"paper_id": "p1", "origin_paper_id": "p1", "from_origin_paper": True}
    results = [
        ("Old", {"WER": 9.5, "Speed": 100, "Mood": 2}, dated(2018, precision="year") | papers),
        ("Worse", {"WER": 100.25, "Speed": 9, "Mood": 7}, dated(2019, 6, precision="month")),
        (
            "Best",
            {"WER": 2.5, "Mood": -1},
            dated(2021, 3, 14) | own | {"code_url": "https://c.test/x"},
        ),
        ("Same day", {"WER": 4, "Speed": 20}, dated(2021, 3, 14)),
        ("Undated", {"WER": 10, "Speed": "fast"}),
    ]
    metrics = {"WER": False, "Speed": True, "Mood": None, "CER": False}
    add_board(tables, "speech", metrics, results, unloaded=["CER"])
    for paper in ("p1", "p2"):
        tables.add("papers", paper_id=paper, url=f"https://p.test/{paper}")
    add_issue(tables, "out-of-range", "100.25 is over 100", "speech", result_id="r1")
    add_issue(tables, "count-mismatch", "6 declared, 5 present", "speech")
    add_issue(tables, "bad-bytes", "a byte is not UTF-8", url="https://a.test/board/speech")


def _add_labels(tables):
    def result(method, auc, **config):
        return method, {"AUC": auc, "Mood": auc}, {"config": config | {"Input": "224 px"}}

    results = [
        result("Teacher", 80, Labels="10%", Protocol="Fine-tuned"),
        result("Teacher", 70, Labels="2%", evaluation_mode="fine-tuned"),
        result("Teacher", 85, labels="100%", Protocol="Zero-shot"),
        result("Teacher", 78, Labels="10 %", Protocol="Zero-shot"),
        result("Pupil", 60, Labels="2%"),
        result("Pupil", 75, Labels="10%"),
        result("Pupil", 99, Labels=5000),
    ]
    add_board(tables, "labels", {"AUC": True, "Mood": None}, results)


def _add_hostile(tables):
    slug = "../../outside"
    links = {"code_url": "javascript:document.title=1", "paper_id": "bad"}
    results = [
        (HOSTILE, {HOSTILE: 2}, {"config": {HOSTILE: HOSTILE, "elements": 1}} | links),
        ("left\u202eright", {HOSTILE: HOSTILE}, {"config_text": HOSTILE, "affiliation": HOSTILE}),
    ]
    texts = dict.fromkeys(["title", "description", "task", "dataset"], HOSTILE)
    add_board(tables, slug, {HOSTILE: True}, results, url="data:text/html,x", **texts)
    tables.add("papers", paper_id="bad", url='https://p.test/" onfocus="x', title=HOSTILE)
    add_issue(tables, "odd", HOSTILE, slug, url="file:///etc/hosts", line=1, result_id="r0")
    add_change(tables, slug, "result", "added", result_id="r0", new=HOSTILE)
    tables.add("pages", url=f"file:{HOSTILE}", error=HOSTILE, fetched_at=NOW)


def write_report(data, output, *options):
    outcome = run("report", "--data", data, "-o", output, *options)
    assert outcome.code == 0, outcome.err
    return output
