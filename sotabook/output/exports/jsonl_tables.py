"""A folder with one JSON Lines file a table. No value is changed."""

from pathlib import Path

import msgspec

from sotabook.output.exports.summary import Summary
from sotabook.output.reader import SnapshotReader, python_columns
from sotabook.output.schema import TABLES

# JSON allows these in a string, but `str.splitlines` and its kin end a line at them.
_LINE_BREAKS = {mark.encode(): b"\\u%04x" % ord(mark) for mark in "\x85\u2028\u2029"}


def write(reader: SnapshotReader, folder: Path) -> Summary:
    encoder = msgspec.json.Encoder()
    for name, table in TABLES.items():
        row_type = msgspec.defstruct(name, [column.name for column in table.columns], gc=False)
        with (folder / f"{name}.jsonl").open("wb") as file:
            for batch in reader.batches(name):
                lines = encoder.encode_lines(map(row_type, *python_columns(batch)))
                for mark, escape in _LINE_BREAKS.items():
                    lines = lines.replace(mark, escape)
                file.write(lines)
    return Summary.of_all(reader)
