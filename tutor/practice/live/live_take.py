"""A take from a live camera, followed picture by picture.

    queued -> open -> waiting -> ready -> speaking -> ended
                                           |    ^
                             the lips rest |    | they move again
                                           v    |
                                           closing

While it is closing, the worker is still confirming the lips' last rest, but the recording is whole.
So it is judged and stored at once. If the lips move again, both are done anew.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path

from tutor.analysis import Briefing, Judged, Unusable, api
from tutor.analysis.results import Phase, Pictures, Pieces, Progress
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.attempts.takes import Step, Whole, is_slow
from tutor.practice.live import turns
from tutor.practice.live.incoming import Arrival
from tutor.practice.live.protocol import Kind, Part

# Limits on what a page may send. They are far above a real take, which is at most 8 s of waiting
# and 12 s of speech, at 25 pictures a second and 1 Mbit/s.
LONGEST_TAKE_SECONDS = 60
MOST_PICTURES = 1500
MOST_SOUND_PIECES = 2000
MOST_LIVE_BYTES = 16 * 2**20
LEAST_GAP_SECONDS = 0.005  # a picture that follows another sooner than this is dropped
PICTURES_A_CALL = 12  # a guess; few enough that a backlog never holds up an older take for long


class IncomingPictures:
    """The socket calls `add` for each part, while `steps` runs beside it."""

    def __init__(self, folder: Path, *, keeps_sound: bool) -> None:
        self._keeps_sound = keeps_sound  # whatever a page sends, it is dropped otherwise
        self.arrival = Arrival(MOST_LIVE_BYTES)
        self._folder = folder
        self._pictures: Pictures = []
        self._sound: Pieces = []
        self._fed = 0  # how many of the pictures have gone to the worker
        self._progress = Progress()
        self._judged_span: tuple[float, float] | None = None  # in capture times

    @property
    def origin(self) -> float:
        return self._progress.kept[0]

    async def steps(self, briefing: Briefing) -> AsyncGenerator[Step, None]:
        """Wait for a turn, open the take on a worker, feed it until it ends, and judge it."""
        if turns.are_all_taken():
            yield Phase.QUEUED
        with turns.turn() as granted:
            while await is_slow(granted):
                yield Phase.QUEUED
            try:
                with api.live_session() as worker:
                    async with aclosing(self._follow(worker, briefing)) as steps:
                        async for step in steps:
                            yield step
            except Unusable as error:
                # The worker was following many takes, so this one is probably not at fault. It is
                # refused and not logged, and the page can send it again.
                if error.code == "crashed":
                    raise Refusal("server_error") from error
                raise

    async def _follow(
        self, worker: api.LiveSession, briefing: Briefing
    ) -> AsyncGenerator[Step, None]:
        opening = worker.begin(briefing)
        while await is_slow(opening):
            yield Phase.QUEUED
        opening.result()
        yield Phase.OPEN

        judging: asyncio.Future[Judged] | None = None
        while batch := await self._next_pictures():
            feeding = worker.feed(batch)
            while await is_slow(feeding):
                yield Phase.QUEUED
            before, self._progress = self._progress, feeding.result()
            if self._progress.is_closing and self._has_changed():
                judging = self._judge(worker, replaces=judging)
                yield Whole()
            if self._progress.phase != before.phase:
                yield self._progress.phase

        self.arrival.complete()
        if judging is None or self._has_changed():
            judging = self._judge(worker, replaces=judging)
            yield Whole()
        while await is_slow(judging):
            yield Phase.QUEUED
        judged = judging.result()
        if self._sound:  # only now, since a voice can outlast the lips' movement
            listening = worker.listen(self._sound, (self.origin, self._progress.latest))
            while await is_slow(listening):
                yield Phase.QUEUED
            judged = replace(judged, listened=listening.result())
        yield judged

    async def _next_pictures(self) -> Pictures:
        """Wait for more pictures. There are none once the take has ended."""
        while self._progress.phase is not Phase.ENDED:
            batch = self._pictures[self._fed : self._fed + PICTURES_A_CALL]
            if batch or self.arrival.is_complete:
                self._fed += len(batch)
                return batch
            await self.arrival.wait_for_more()
        return []

    def _has_changed(self) -> bool:
        """Whether the recording differs from the one that was last sent to the judge."""
        return self._progress.kept != self._judged_span

    def _judge(
        self, worker: api.LiveSession, *, replaces: asyncio.Future[Judged] | None
    ) -> asyncio.Future[Judged]:
        if replaces:
            replaces.cancel()
        self._judged_span = self._progress.kept
        return worker.judge()

    async def as_file(self, *, with_sound: bool) -> Path:
        """Only what was judged: the wait before it and whatever came after it are left out."""
        assert self._judged_span
        sound = self._sound if with_sound else []
        return await api.pack_take(self._folder, self._pictures, sound, self._judged_span)

    async def add(self, part: Part) -> None:
        if part.kind not in (Kind.PICTURE, Kind.SOUND):
            raise Refusal("bad_message")
        if self.arrival.is_complete:
            return
        if part.kind is Kind.SOUND:
            if self._keeps_sound:
                self._keep(part, self._sound, MOST_SOUND_PIECES)
        elif not self._pictures or part.time >= self._pictures[-1][0] + LEAST_GAP_SECONDS:
            self._keep(part, self._pictures, MOST_PICTURES)

    def _keep(self, part: Part, kept: Pictures | Pieces, most: int) -> None:
        if len(kept) >= most or part.time > LONGEST_TAKE_SECONDS:
            raise Refusal("over_limit")
        self.arrival.count(part)
        kept.append((part.time, part.data))
