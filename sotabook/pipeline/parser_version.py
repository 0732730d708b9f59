"""The parser version: a hash of the code that turns bytes into rows, so nobody has to bump it."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from sotabook.records import ParseOptions

_DECIDING_CODE = (
    "parsers/**/*.py",
    "archive/readings.py",
    "output/tables.py",
    "pipeline/*checks.py",
    "pipeline/merge.py",
    "pipeline/parsing.py",
    "pipeline/selection.py",
    "records.py",
    "text.py",
    "urls.py",
    "version.py",
)


def parser_version(options: ParseOptions) -> str:
    return hashlib.sha256(_code_hash() + msgspec.json.encode(options)).hexdigest()[:16]


@cache
def _code_hash() -> bytes:
    package = Path(__file__).parent.parent
    paths = sorted(path for pattern in _DECIDING_CODE for path in package.glob(pattern))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).digest()
