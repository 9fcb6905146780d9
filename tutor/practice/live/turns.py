"""When more learners want a turn than the workers can follow, they wait before they speak."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings

# A guess. A take that stalls for longer goes on, but no longer keeps others waiting.
LONGEST_TURN_SECONDS = 15


@cache
def _places() -> asyncio.Semaphore:
    return asyncio.Semaphore(settings.ANALYSIS_WORKERS * settings.TAKES_PER_WORKER)


def are_all_taken() -> bool:
    return _places().locked()


@contextmanager
def turn() -> Iterator[asyncio.Task[None]]:
    """Join the queue: first come, first served. The task is done when the turn begins."""
    places, held = _places(), False

    async def take_place() -> None:
        nonlocal held
        held = await places.acquire()
        asyncio.get_running_loop().call_later(LONGEST_TURN_SECONDS, give_back)

    def give_back() -> None:
        nonlocal held
        if held:
            held = False
            places.release()

    granted = asyncio.create_task(take_place())
    try:
        yield granted
    finally:
        granted.cancel()
        give_back()
