"""Takes that arrive over the socket in parts: what they all share, and a video file."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from django.conf import settings

from tutor.analysis import Briefing
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.attempts.takes import FileTake, Step
from tutor.practice.live.protocol import Kind, Part

STALL_SECONDS = 120  # with no part arriving; a guess, generous to a poor network


class Abandoned(Exception):
    """The browser left, or began another take, before this one was complete."""


class Arrival:
    """How much of a take has come, and whether more will. The socket writes; the take waits."""

    def __init__(self, most_bytes: int) -> None:
        self.is_complete = False
        self._is_abandoned = False
        self._bytes_left = most_bytes
        self._changed = asyncio.Event()

    def count(self, part: Part) -> None:
        self._bytes_left -= len(part.data)
        if self._bytes_left < 0:
            raise Refusal("over_limit")
        self._changed.set()

    def complete(self) -> None:
        self.is_complete = True
        self._changed.set()

    def abandon(self) -> None:
        """Stop waiting for more. What has arrived is still judged, if it is a whole take."""
        self._is_abandoned = True
        self._changed.set()

    async def wait_for_more(self) -> None:
        if self._is_abandoned:
            raise Abandoned
        self._changed.clear()
        try:
            await asyncio.wait_for(self._changed.wait(), STALL_SECONDS)
        except TimeoutError:
            raise Refusal("stalled") from None


class IncomingFile(FileTake):
    """A video file, which is judged once its last piece has come."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "take")
        self.arrival = Arrival(settings.MAX_ATTEMPT_BYTES)

    async def add(self, part: Part) -> None:
        if part.kind is not Kind.PIECE or self.arrival.is_complete:
            raise Refusal("bad_message")
        self.arrival.count(part)
        await asyncio.to_thread(self._append, part.data)

    async def steps(self, briefing: Briefing) -> AsyncGenerator[Step, None]:
        while not self.arrival.is_complete:
            await self.arrival.wait_for_more()
        self.path.touch()
        async with aclosing(super().steps(briefing)) as steps:
            async for step in steps:
                yield step

    def _append(self, piece: bytes) -> None:
        with self.path.open("ab") as file:
            file.write(piece)
