"""Failures are noted and the run goes on, so that the first one does not hide the rest."""

import hashlib
import traceback
from pathlib import Path

from fuzz.targets import Target


def try_input(target: Target, findings: Path, data: bytes, thorough: bool = False) -> None:
    """Keep the shortest input for each way to fail, with its traceback beside it."""
    try:
        target.check(data, thorough)
    except Exception as error:
        lines = [line for _, line in traceback.walk_tb(error.__traceback__)]
        place = hashlib.sha256(str(lines[-3:]).encode()).hexdigest()[:8]
        path = findings / f"{type(error).__name__}-{place}"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            path.with_suffix(".txt").write_text(traceback.format_exc(), errors="backslashreplace")


def kept_inputs(findings: Path) -> list[Path]:
    return sorted(path for path in findings.iterdir() if not path.suffix)
