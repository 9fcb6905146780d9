"""What `judging` needs of a take, and the simplest kind of take: a whole video file."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tutor.analysis import Briefing, Judged, api
from tutor.analysis.results import Phase

REMINDER_SECONDS = 1.5  # a guess; "queued" also tells the page that its connection is alive


class Whole:
    """The take seems complete, so it can be stored. This comes again if the take goes on."""


Step = Phase | Whole | Judged


class Judgeable(Protocol):
    """A take, which may still be arriving."""

    @property
    def origin(self) -> float | None:
        """The capture time at which a live take's track starts."""

    def steps(self, briefing: Briefing) -> AsyncGenerator[Step, None]:
        """Follow the take to its verdict. At least one `Whole` comes first, and `Judged` last."""

    async def as_file(self, *, with_sound: bool) -> Path:
        """The take as it is to be stored. A file loses its sound later, in `make_replay`."""


@dataclass
class FileTake:
    path: Path

    @property
    def origin(self) -> None:
        return None

    async def steps(self, briefing: Briefing) -> AsyncGenerator[Step, None]:
        judging = asyncio.create_task(api.judge_file(self.path, briefing))
        try:
            yield Whole()
            while await is_slow(judging):
                yield Phase.QUEUED
            yield judging.result()
        finally:
            judging.cancel()

    async def as_file(self, *, with_sound: bool) -> Path:
        return self.path


async def is_slow(work: asyncio.Future[Any]) -> bool:
    """Wait for `work`. True if it is not done by the time that the page needs a reminder."""
    done, _ = await asyncio.wait([work], timeout=REMINDER_SECONDS)
    return not done
