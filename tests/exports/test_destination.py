import resource
import shutil

import openpyxl
import pytest

from sotabook.errors import UsageError
from sotabook.output.destination import EXPORT, new_folder
from tests.exports.snapshots import export, read_records
from tests.support import run, run_process

FORMATS = ["csv", "jsonl", "eee", "xlsx", "pwc"]


def attempt(data, to, output):
    return run("export", "--data", data, "--to", to, "-o", output)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("to", FORMATS)
def test_exporting_again_gives_the_same_bytes(data, out, to):
    export(data, to, out / "deep" / "export")
    first = contents(out)
    export(data, to, out / "deep" / "export")
    assert contents(out) == first
    assert [path.name for path in (out / "deep").iterdir()] == ["export"]


@pytest.mark.parametrize("to", FORMATS)
def test_an_empty_snapshot_exports(tables, tmp_path, out, to):
    data = tables.publish(tmp_path / "data")
    for _ in range(2):
        assert "0 benchmarks, 0 results and 0 scores" in export(data, to, out)


def test_a_second_export_leaves_no_stale_files(data, out):
    export(data, "eee", out)
    export(data, "eee", out, "--source", "b.test")
    assert len(read_records(out)) == 3
    export(data, "csv", out)
    assert {path.suffix for path in out.glob("[!.]*")} == {".csv"}


@pytest.mark.parametrize("name", ["notes.txt", "scores.csv", "data/mine.json", "data/new/a.json"])
@pytest.mark.parametrize("exported_before", [False, True])
def test_a_folder_with_anyone_elses_file_is_left_alone(data, out, name, exported_before):
    if exported_before:
        export(data, "eee", out)
    (out / name).parent.mkdir(parents=True, exist_ok=True)
    (out / name).write_text("mine")
    before = contents(out)
    outcome = attempt(data, "csv", out)
    assert outcome.code == 2
    assert "which no export wrote" in outcome.err
    assert contents(out) == before


def test_an_earlier_export_is_known_after_files_were_removed_or_browsed(data, out):
    export(data, "csv", out)
    (out / "issues.csv").unlink()
    (out / ".DS_Store").write_text("")
    export(data, "csv", out)
    assert (out / "issues.csv").exists()


def test_a_file_that_appears_during_the_export_is_kept(out):
    out.mkdir()
    with pytest.raises(UsageError, match=r"late\.txt"), new_folder(out, EXPORT):
        (out / "late.txt").write_text("mine")
    assert (out / "late.txt").read_text() == "mine"


@pytest.mark.parametrize("to", FORMATS)
def test_anyone_elses_file_is_left_alone(data, out, to):
    out.write_text('[{"task": "mine"}]')
    assert attempt(data, to, out).code == 2
    assert out.read_text() == '[{"task": "mine"}]'


def test_a_workbook_that_someone_has_saved_since_is_left_alone(data, tmp_path):
    file = tmp_path / "book.xlsx"
    export(data, "xlsx", file)
    book = openpyxl.load_workbook(file)
    book.active["A2"] = "my note"
    book.save(file)
    assert attempt(data, "xlsx", file).code == 2


def test_places_that_cannot_take_an_export_get_a_reason(data, out, monkeypatch):
    out.mkdir()
    monkeypatch.chdir(out)
    assert "is one file" in attempt(data, "xlsx", out).err
    assert "name one inside it" in attempt(data, "csv", ".").err
    assert "prints rows" in attempt(data, "csv", "-").err
    assert "inside a snapshot" in attempt(data, "csv", data / "latest" / "csv").err
    assert "which no export wrote" in attempt(data, "csv", data).err
    assert list(out.iterdir()) == []


def test_an_export_and_a_report_never_replace_each_other(data, out):
    export(data, "csv", out / "tables")
    assert run("report", "--data", data, "-o", out / "pages").code == 0
    before = contents(out)
    assert "holds a report, not an export" in attempt(data, "csv", out / "pages").err
    assert (
        "holds an export, not a report" in run("report", "--data", data, "-o", out / "tables").err
    )
    assert contents(out) == before


def test_an_earlier_snapshot_takes_no_export(data, out):
    shutil.copytree(data / "latest", out)
    assert "inside a snapshot" in attempt(data, "pwc", out / "tables.json").err


def test_a_link_still_leads_to_the_export(data, out, tmp_path):
    out.mkdir()
    (tmp_path / "link").symlink_to(out)
    export(data, "csv", tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (out / "scores.csv").exists()


@pytest.mark.parametrize("to", FORMATS)
def test_a_damaged_snapshot_leaves_the_earlier_export(data, out, to):
    export(data, to, out / "export")
    before = contents(out)
    (data / "latest" / "scores.parquet").write_bytes(b"PAR1")
    outcome = attempt(data, to, out / "export")
    assert outcome.code == 1
    assert "scores.parquet cannot be read" in outcome.err
    assert contents(out) == before


@pytest.mark.parametrize("to", ["csv", "xlsx"])
def test_a_disk_that_takes_no_more_leaves_the_earlier_export(data, out, to):
    export(data, to, out / "export")
    before = contents(out)
    outcome = run_process(
        *("export", "--data", data, "--to", to, "-o", out / "export"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert outcome.code == 1
    assert (
        outcome.err
        == f"error: {out / 'export'} could not be written, and is as it was: File too large\n"
    )
    assert contents(out) == before


def test_two_exports_to_one_place_do_not_mix(data, out):
    with new_folder(out, EXPORT) as folder:
        (folder / "first.csv").write_text("a\n")
        outcome = attempt(data, "csv", out)
    assert outcome.code == 1
    assert "another run is writing" in outcome.err
    assert [path.name for path in out.glob("*.csv")] == ["first.csv"]


def test_what_a_killed_export_left_is_cleared(data, out):
    left = out / ".export.sotabook-partial" / "work" / "new"
    left.mkdir(parents=True)
    (left / "half.csv").write_text("a")
    export(data, "csv", out / "export")
    assert [path.name for path in out.iterdir()] == ["export"]
    assert not (out / "export" / "half.csv").exists()
