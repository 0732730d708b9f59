"""Measures the report on a synthetic snapshot: `python -m tests.report.measure FOLDER`."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb
from playwright.sync_api import sync_playwright

from sotabook.analysis.report.rendering import board_file
from sotabook.output.arrow import arrow_schema
from tests.exports.snapshots import Tables
from tests.report.browsing import OFFLINE_FLAGS
from tests.support import command_line

BOARDS = 20_000

# Each board has 50 results and 5 metrics; the first has 1,100 and 15.
VIEWS = f"""
CREATE VIEW b AS SELECT n, format('a.test/image-task-on-dataset-{{:05}}', n) AS benchmark_id,
    if(n = 0, 1100, 50) AS size, if(n = 0, 15, 5) AS width FROM range({BOARDS}) t(n);
CREATE VIEW m AS SELECT *, 'Metric ' || k AS metric
    FROM (SELECT *, unnest(range(1, width + 1)) AS k FROM b);
CREATE VIEW r AS SELECT *, md5(n || '/' || i)[:24] AS result_id
    FROM (SELECT *, unnest(range(size)) AS i FROM b);
"""
TABLES = {
    "benchmarks": """SELECT *, 'a.test' AS source, 'https://' || benchmark_id AS url,
        'Medical Image Task ' || n % 900 || ' on Dataset ' || n AS title, true AS complete,
        'Metric 1' AS primary_metric, TIMESTAMPTZ '2026-01-01' AS data_updated FROM b""",
    "metrics": """SELECT *, k AS position, true AS higher_is_better, true AS loaded,
        true AS complete FROM m""",
    "results": """SELECT *, 'Method ' || i // 5 AS method, 'p' || n AS paper_id,
        DATE '2020-01-01' + (hash(n, i) % 2000)::INT AS result_date FROM r""",
    "scores": """SELECT *, (9500 - i * 7 - k) / 100 AS value, value::VARCHAR AS value_text,
        i + 1 AS metric_rank, 'https://' || benchmark_id AS page_url
        FROM r JOIN m USING (benchmark_id)""",
    "configs": """SELECT *, unnest(['Shots', 'Backbone']) AS key,
        unnest([(i % 5)::VARCHAR, 'ViT-' || i % 3]) AS value_text,
        unnest([i % 5, NULL])::DOUBLE AS value_number FROM r""",
    "papers": "SELECT 'p' || n AS paper_id, 'https://a.test/paper/' || md5(paper_id) AS url FROM b",
}

# Each gives the milliseconds until the next frame has been painted.
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
LOAD = f"async () => {{ {PAINTED}; return performance.now(); }}"
INPUT = f"""async ([name, value]) => {{
  const start = performance.now(), control = document.querySelector(`[name=${{name}}]`);
  control.value = value;
  control.dispatchEvent(new Event("input", {{ bubbles: true }}));
  {PAINTED};
  return performance.now() - start;
}}"""
STEPS = {
    "index.html": [("q", "d"), ("q", "dataset 1234")],
    board_file("a.test/image-task-on-dataset-00000"): [("metric", "Metric 9"), ("q", "method 1")],
}


def write_snapshot(data):
    tables = Tables()
    tables.rows["benchmarks"] = [{}] * BOARDS  # for the manifest's count
    folder = tables.publish(data) / "latest"
    connection = duckdb.connect()
    connection.execute(VIEWS)
    for table, query in TABLES.items():
        given = connection.sql(query).columns
        names = arrow_schema(table).names
        columns = ", ".join(name if name in given else f"NULL::TEXT AS {name}" for name in names)
        rows = connection.sql(f"SELECT {columns} FROM ({query}) ORDER BY 1")
        rows.write_parquet(str(folder / f"{table}.parquet"), row_group_size=50_000)


def measure_build(data, report):
    start = time.perf_counter()
    process = subprocess.Popen(command_line("report", "--data", data, "-o", report))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    size = sum(file.stat().st_size for file in report.rglob("*") if file.is_file())
    print(
        f"build: {time.perf_counter() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s CPU"
    )
    print(f"memory: {usage.ru_maxrss / 1e3:.0f} MB; on disk: {size / 1e6:.0f} MB")


def measure_pages(report):
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE_FLAGS)
        for file, steps in STEPS.items():
            runs = []
            for _ in range(5):
                with browser.new_page(offline=True) as page:
                    page.goto((report / file).as_uri())
                    runs.append([page.evaluate(LOAD), *(page.evaluate(INPUT, s) for s in steps)])
            print(f"{file}: {(report / file).stat().st_size / 1e6:.1f} MB")
            for step, times in zip(["load", *steps], zip(*runs, strict=True), strict=True):
                print(f"  {step}: {statistics.median(times):.0f} ms")


if __name__ == "__main__":
    scratch = Path(sys.argv[1]).resolve()
    if not (scratch / "data").exists():
        with ProcessPoolExecutor(1) as apart:  # or its memory would count as the report's
            apart.submit(write_snapshot, scratch / "data").result()
    measure_build(scratch / "data", scratch / "report")
    measure_pages(scratch / "report")
