"""Fuzzing and growth checks for the parsers; docs/fuzzing.md says how to run them."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
