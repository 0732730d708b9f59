import json
import sqlite3
from contextlib import closing

import pandas as pd
import pyarrow.parquet as pq
import pytest
import zstandard

from sotabook.output.schema import TABLES
from tests.crawl.site import FEBRUARY, JANUARY, LLMS, Reply, board
from tests.crawl.test_upkeep import TWO_TABLES
from tests.sota2_pages import Entry, Sample, write_page
from tests.support import run, run_process


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / "saved" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_the_demo_publishes_its_results_and_pandas_reads_nullable_columns(data):
    data.run("demo")
    assert len(data.rows("results")) == 44
    frame = pd.read_parquet(data.path / "latest" / "leaderboard.parquet")
    assert (frame["metric_rank"].dtype, frame["from_origin_paper"].dtype) == ("Int64", "boolean")
    assert frame["from_origin_paper"].isna().sum() == 6
    assert "Nothing changed" in data.run("demo").err


def test_saved_views_and_pages_merge_whatever_their_names_and_order(data, save):
    first, second, third = Sample().entries
    save("z.txt", write_page(Sample(entries=[first, second]), pages=2))
    save("a copy.md", write_page(Sample(entries=[third]), page=2, pages=2))
    folder = save("deep/b.md", write_page(shown=1)).parent.parent
    save("logo.png", b"\x89PNG")
    save(".hidden", b"")
    data.run("import", folder)
    assert [(row["results_parsed"], row["complete"]) for row in data.rows("benchmarks")] == [
        (3, True)
    ]
    assert data.column("scores", "metric_rank") == [1, 2, 3, 1, 2, 3]
    assert data.column("scores", "result_id") == ["r1", "r2", "r3", "r3", "r2", "r1"]
    assert "Nothing changed" in data.run("import", folder).err


def test_the_later_data_updated_wins_and_then_the_later_import(data, save):
    def version(name, value, updated):
        page = write_page(Sample(entries=[Entry("r1", "A", value)]))
        data.run("import", save(name, page.replace(JANUARY, updated)))
        return data.column("scores", "value")

    assert version("new.md", "2", FEBRUARY) == [2]
    assert version("old.md", "1", JANUARY) == [2]
    assert version("same-day.md", "3", FEBRUARY) == [3]


def test_a_saved_copy_and_a_crawled_one_are_one_board(site, data, save):
    only = site.add(board("only"))
    data.run("import", save("page.md", site.page(only.path)))
    data.crawl()
    assert data.facts() == site.facts()
    assert data.changes() == []


def test_views_that_disagree_on_a_result_are_reported(data, save):
    save("a.md", write_page())
    data.run("import", save("b.md", write_page(shown=1).replace("Alpha", "Aleph")).parent)
    (issue,) = (row for row in data.rows("issues") if row["code"] == "views-disagree")
    assert issue["result_id"] == "r1"
    assert "method is Aleph here, and Alpha was kept" in issue["message"]


def test_every_snapshot_has_one_schema_whatever_its_values(data, save, tmp_path):
    bare = write_page(Sample(entries=[Entry("r1", "A", "78")]))
    schemas = []
    for number, page in enumerate([bare, write_page(), "Only prose."]):
        folder = tmp_path / str(number)
        assert run("import", save("page.md", page), "--data", folder).code == 0
        schemas.append({t: pq.read_schema(folder / "latest" / f"{t}.parquet") for t in TABLES})
    assert schemas[0] == schemas[1] == schemas[2]


@pytest.mark.parametrize("command", ["import", "parse"])
@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0", write_page().partition("Page 1")[0], None]
)
def test_an_unreadable_file_gets_one_line(data, save, tmp_path, command, content):
    path = tmp_path / "missing.md" if content is None else save("bad.md", content)
    outcome = run(command, path, *(["--data", data.path] if command == "import" else []))
    assert (outcome.code, outcome.out) == (1, "")
    assert outcome.err.startswith(f"error: {path}:")
    assert outcome.err.count("\n") == 1
    assert data.snapshots == []


def test_a_bad_file_among_good_ones_costs_that_file_only(data, save):
    save("good.md", write_page())
    other = write_page(Sample(slug="other"))
    folder = save("cut.md", other.partition("Page 1")[0]).parent
    assert "cut.md:" in data.run("import", folder, exits=3).err
    assert data.column("benchmarks", "slug") == ["parsing-on-trees"]
    assert list(data.errors()) == ["file:cut.md"]

    save("cut.md", other)
    data.run("import", folder)
    assert data.errors() == {}


def test_a_byte_that_is_no_utf_8_is_reported_and_kept_raw(data, save):
    raw = write_page().encode().replace(b"How well", b"Caf\xe9")
    data.run("import", save("page.md", raw))
    assert "warning" in data.column("issues", "severity")
    with closing(sqlite3.connect(data.path / "archive.sqlite")) as db:
        assert zstandard.decompress(db.execute("SELECT zstd FROM bodies").fetchone()[0]) == raw


def test_two_files_that_would_share_an_address_are_not_merged(data, save):
    first, second = save("a/README.md", TWO_TABLES), save("b/README.md", TWO_TABLES)
    assert "import a folder that holds both" in data.run("import", first, second, exits=3).err


def test_two_pages_that_claim_one_id_are_reported_and_not_merged(site, data):
    real = site.add(board("real"))
    twin = site.page(real.path).replace("real-r", "twin-r")
    site.replies = {LLMS: Reply(body=f"- [A]({real.path})\n- [B](old/sota/real.md)\n")}
    site.replies["/research/old/sota/real.md"] = Reply(body=twin)
    for _ in range(2):
        data.crawl("--concurrency", 1)
        assert data.facts() == site.facts()
        assert "id-collision" in data.column("issues", "code")


def test_a_page_of_tables_is_crawled_refreshed_and_loses_the_table_that_it_drops(site, data):
    url = f"{site.origin}/docs/pets.md"
    site.replies["/docs/pets.md"] = Reply(body=f"{TWO_TABLES}\n[More](more.md)\n")
    data.crawl(url=url)
    assert site.asked() == ["/docs/pets.md"]
    site.replies["/docs/pets.md"] = Reply(
        body=TWO_TABLES.partition("## Dogs")[0].replace("90.1", "99")
    )
    data.crawl("--allow-shrink", url=url)
    assert data.changes() == [("score", "changed"), ("benchmark", "removed")]


def test_table_rules_are_remembered_for_a_rebuild(data, save):
    rules = save("rules.toml", '[[tables]]\nurl = "file:pets.md"\ntable = "Dogs"\nskip = true')
    data.run("import", save("pets.md", TWO_TABLES), "--config", rules)
    assert "Nothing changed" in data.run("build").err
    assert data.column("scores", "value") == [91.5, 90.1]

    data.run("build", "--config", save("rules.toml", "tables = []"))
    assert [(row["cause"], row["change"]) for row in data.rows("changes")] == [("parser", "added")]


def test_parse_reads_standard_input_and_cannot_steer_a_terminal():
    page = write_page(Sample(entries=[Entry("r1", "A\x1b[2J\x9b\u202e", "78")]))
    outcome = run_process("parse", "-", input=page)
    assert not set("\x1b\x9b\u202e") & set(outcome.out)
    assert json.loads(outcome.out)["results"][0]["method"] == "A\x1b[2J\x9b\u202e"
