"""When more learners want a turn than the workers can follow, they wait before they speak."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import TypeVar

from django.conf import settings

T = TypeVar("T")
Announce = Callable[[str], Awaitable[None]]

LONGEST_TURN_SECONDS = 15  # a take that stalls goes on, but no longer keeps others waiting
REMINDER_SECONDS = 1.5  # also tells the page that its connection is alive


@cache
def _places() -> asyncio.Semaphore:
    return asyncio.Semaphore(settings.ANALYSIS_WORKERS * settings.TAKES_PER_WORKER)


async def patiently(work: Awaitable[T], announce: Announce) -> T:
    """Await `work`, and say "queued" for as long as it is slow."""
    future = asyncio.ensure_future(work)
    try:
        while not (await asyncio.wait([future], timeout=REMINDER_SECONDS))[0]:
            await announce("queued")
        return future.result()
    finally:
        future.cancel()


@asynccontextmanager
async def turn(announce: Announce) -> AsyncIterator[None]:
    """First come, first served."""
    places, held = _places(), False

    async def take_place() -> None:
        nonlocal held
        held = await places.acquire()

    def give_back() -> None:
        nonlocal held
        if held:
            held = False
            places.release()

    try:
        if places.locked():
            await announce("queued")
        await patiently(take_place(), announce)
        asyncio.get_running_loop().call_later(LONGEST_TURN_SECONDS, give_back)
        yield
    finally:
        give_back()
