"""Spreading work over the cores, in order and with little in flight."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import TypeVar

from sotabook.errors import RunFailedError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def map_in_order(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], *, parallel: bool
) -> Iterator[Outcome]:
    if not parallel:
        yield from map(work, jobs)
        return
    # Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
    import loky

    cores = loky.cpu_count()
    # The timeout lets the workers of a killed run end by themselves.
    pool = loky.ProcessPoolExecutor(cores, timeout=20, initializer=_leave_interrupts_to_parent)
    running: deque[Future[Outcome]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > cores + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor as error:
        raise RunFailedError(
            "a worker process was killed; is the machine short of memory?"
        ) from error
    finally:
        pool.shutdown(kill_workers=bool(running))


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
