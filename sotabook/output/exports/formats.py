"""Each export format, and whether it is a folder or a file."""

import os
from pathlib import Path

from sotabook.errors import UsageError
from sotabook.output.exports import csv_tables, eee, jsonl_tables, pwc, xlsx
from sotabook.output.exports.destination import new_file, new_folder
from sotabook.output.exports.reading import SnapshotReader
from sotabook.output.exports.summary import Summary


def export(reader: SnapshotReader, to: str, path: Path) -> Summary:
    if Path(os.path.realpath(path)).is_relative_to(reader.folder.path):
        raise UsageError(f"{path} is inside the snapshot, which must not change; choose another -o")
    write, destination = {
        "csv": (csv_tables.write, new_folder(path)),
        "jsonl": (jsonl_tables.write, new_folder(path)),
        "eee": (eee.write, new_folder(path)),
        "xlsx": (xlsx.write, new_file(path, xlsx.is_earlier_export)),
        "pwc": (pwc.write, new_file(path, pwc.is_earlier_export)),
    }[to]
    with destination as place:
        return write(reader, place)
