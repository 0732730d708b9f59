"""Running one whole process, and measuring it from outside."""

import os
import resource
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

from benchmarks.errors import BenchmarkError, require
from benchmarks.server import HOST

Watcher = Callable[[psutil.Process], None]

_TIMEOUT = 3600
_WATCH_EVERY = 0.05


@dataclass(frozen=True)
class Run:
    started: float  # by `time.monotonic`, which all processes share
    seconds: float
    cpu: float  # with the children that it waited for
    out: str
    err: str


def sotabook(*arguments: object, watch: Watcher | None = None) -> Run:
    return python("-m", "sotabook", *arguments, watch=watch)


def python(*arguments: object, watch: Watcher | None = None) -> Run:
    """Run Python to its end. `watch` is shown the process twenty times a second."""
    command = [sys.executable, *map(str, arguments)]
    environment = {key: value for key, value in os.environ.items() if "SOTABOOK" not in key}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiles a package, but no checkout
    ended = threading.Event()
    cpu_before, started = _children_cpu(), time.monotonic()
    with subprocess.Popen(
        command,
        env=environment | {"no_proxy": HOST},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        watcher = threading.Thread(target=_keep_watch, args=(process.pid, watch, ended))
        watcher.start()
        try:
            out, err = process.communicate(timeout=_TIMEOUT)
            seconds = time.monotonic() - started
        except subprocess.TimeoutExpired as error:
            raise BenchmarkError(f"{shlex.join(command)} took over {_TIMEOUT} s") from error
        finally:
            process.kill()
            ended.set()
            watcher.join()
    code = process.returncode
    require(code == 0, f"{shlex.join(command)} exited with {code}:\n{err[-2000:]}")
    return Run(started, seconds, _children_cpu() - cpu_before, out, err)


def _keep_watch(pid: int, watch: Watcher | None, ended: threading.Event) -> None:
    while watch and not ended.wait(_WATCH_EVERY):
        try:
            watch(psutil.Process(pid))
        except (psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            continue  # it, or a child, ended while it was being read


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
