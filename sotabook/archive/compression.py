"""Zstandard with its contexts kept: for a small page, making one costs more than using it.

Every frame has a checksum. SQLite has none, and a flipped bit could pass for another number.
"""

import threading

import zstandard


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(plain: bytes) -> bytes:
    return _contexts.compressor.compress(plain)


def decompress(packed: bytes) -> bytes:
    return _contexts.decompressor.decompress(packed)
