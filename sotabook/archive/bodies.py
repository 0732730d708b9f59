"""Raw bytes, each distinct body once."""

import hashlib
import io
import sqlite3
from typing import BinaryIO

import zstandard

_CHUNK = 1 << 20


def digest(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()


def store(db: sqlite3.Connection, sha256: bytes, body: bytes) -> None:
    _insert(db, sha256, len(body), zstandard.compress(body))


def store_stream(db: sqlite3.Connection, stream: BinaryIO) -> bytes:
    """Store a file too large to hold uncompressed, and give its hash."""
    hasher, packer, size = hashlib.sha256(), zstandard.ZstdCompressor().compressobj(), 0
    packed = bytearray()
    while chunk := stream.read(_CHUNK):
        hasher.update(chunk)
        packed += packer.compress(chunk)
        size += len(chunk)
    packed += packer.flush()
    _insert(db, hasher.digest(), size, packed)
    return hasher.digest()


def open_body(db: sqlite3.Connection, sha256: bytes) -> io.BufferedReader:
    (packed,) = db.execute("SELECT zstd FROM bodies WHERE sha256 = ?", (sha256,)).fetchone()
    return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(packed), 1 << 16)


def _insert(db: sqlite3.Connection, sha256: bytes, size: int, packed: bytes | bytearray) -> None:
    db.execute("INSERT OR IGNORE INTO bodies VALUES (?, ?, ?)", (sha256, size, packed))
