"""Running a coroutine from plain code, also where an event loop already runs, as in a notebook."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Signals reach this thread only, so the work is cancelled at an `await` and nowhere else."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def serve() -> T:
        try:
            return loop.run_until_complete(task)
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())

    try:
        with ThreadPoolExecutor(1, "sotabook-crawl") as thread:
            try:
                return thread.submit(serve).result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        if not loop.is_running():  # it still runs after a second Ctrl-C
            loop.close()
