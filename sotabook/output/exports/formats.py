"""Each export format, and whether it is a folder or a file."""

from pathlib import Path

from sotabook.output.destination import EXPORT, new_file, new_folder
from sotabook.output.exports import csv_tables, eee, jsonl_tables, pwc, xlsx
from sotabook.output.exports.summary import Summary
from sotabook.output.reader import SnapshotReader


def export(reader: SnapshotReader, to: str, path: Path) -> Summary:
    write, destination = {
        "csv": (csv_tables.write, new_folder(path, EXPORT)),
        "jsonl": (jsonl_tables.write, new_folder(path, EXPORT)),
        "eee": (eee.write, new_folder(path, EXPORT)),
        "xlsx": (xlsx.write, new_file(path, xlsx.is_earlier_export)),
        "pwc": (pwc.write, new_file(path, pwc.is_earlier_export)),
    }[to]
    with destination as place:
        return write(reader, place)
