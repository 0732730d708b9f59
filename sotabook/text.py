"""Small text rules that every stage must apply alike."""

import json
import re

# Control characters, and the marks that reorder text on a screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WORD_GAP = re.compile(r"[\s_-]+")


def printable(text: str) -> str:
    """Scraped text as one line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def normalize_key(key: str) -> str:
    """`Label Percentage` and `label_percentage` are one configuration key."""
    return _WORD_GAP.sub("_", key.casefold()).strip("_")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def safe_json(value: object) -> str:
    """Indented JSON that keeps text exact and readable, and cannot steer a terminal."""
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    return _UNPRINTABLE.sub(
        lambda found: found[0] if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text
    )
