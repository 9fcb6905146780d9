"""Takes on their way in: a live camera's pictures and sound, or a file's pieces."""

import asyncio
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings

from tutor import analysis
from tutor.analysis import Evidence, Judged
from tutor.analysis.jobs import live, packed, verdicts, voice
from tutor.analysis.pool.workers import Worker
from tutor.analysis.results import Listened
from tutor.practice.live import turns
from tutor.practice.live.protocol import Kind, Part, Refusal
from tutor.practice.live.turns import Announce

T = TypeVar("T")
OnWhole = Callable[[], None]
Ask = Callable[..., asyncio.Future[Any]]  # calls a function of `live` on the take's worker

STALL_SECONDS = 120
MOST_PICTURES, MOST_SECONDS = 1500, 60
MOST_LIVE_BYTES = 16 * 2**20
MOST_SOUND_PIECES = 2000
LEAST_GAP_SECONDS = 0.005
BATCH = 12  # pictures to a call, so that a backlog never holds up an older take for long


class Abandoned(Exception):
    """The browser left, or began another take, before this one was complete."""


def call(
    worker: Worker, function: Callable[..., T], *args: Any, since: float | None = None
) -> asyncio.Future[T]:
    timeout = settings.ATTEMPT_TIMEOUT_SECONDS
    return asyncio.wrap_future(worker.submit(function, *args, timeout=timeout, since=since))


class IncomingTake(ABC):
    """The socket calls `add`, `end` and `abandon` while `judge` runs beside it."""

    # After a worker dies. It may have been following many live takes, and most were blameless.
    is_worth_resending = False
    # Whatever a page sends, sound is dropped unless the microphone is on for this learner.
    keeps_sound = False

    def __init__(self, folder: Path) -> None:
        self._path = folder / "take"
        self._size = 0
        self._complete = self._abandoned = False
        self._news = asyncio.Event()

    @property
    def origin(self) -> float | None:
        """The capture time at which a live take's track starts."""
        return None

    @abstractmethod
    async def add(self, part: Part) -> None: ...

    @abstractmethod
    async def judge(self, evidence: Evidence, announce: Announce, on_whole: OnWhole) -> Judged:
        """Calls `on_whole` once it knows where the take ends, and again if that changes."""

    @abstractmethod
    async def listen(self, judged: Judged) -> Listened | None:
        """What the judged take's sound says of the voice. None if it has too little sound."""

    async def as_file(self) -> Path:
        """Call it once the take is whole."""
        return self._path

    def end(self) -> None:
        self._complete = True
        self._news.set()

    def abandon(self) -> None:
        """Stop waiting for more. What has arrived is still judged, if it is a whole take."""
        self._abandoned = True
        self._news.set()

    def _count(self, part: Part, limit: int) -> None:
        self._size += len(part.data)
        if self._size > limit:
            raise Refusal("over_limit")
        self._news.set()

    async def _wait(self) -> None:
        if self._abandoned:
            raise Abandoned
        self._news.clear()
        try:
            await asyncio.wait_for(self._news.wait(), STALL_SECONDS)
        except TimeoutError:
            raise Refusal("stalled") from None


class IncomingFile(IncomingTake):
    async def add(self, part: Part) -> None:
        if part.kind is not Kind.PIECE or self._complete:
            raise Refusal("bad_message")
        self._count(part, settings.MAX_ATTEMPT_BYTES)
        await asyncio.to_thread(self._append, part.data)

    async def judge(self, evidence: Evidence, announce: Announce, on_whole: OnWhole) -> Judged:
        while not self._complete:
            await self._wait()
        self._path.touch()
        on_whole()
        with analysis.live_pool().lease() as worker:
            judging = call(worker, verdicts.judge_video, self._path, evidence)
            return await turns.patiently(judging, announce)

    async def listen(self, judged: Judged) -> Listened | None:
        said = judged.start, judged.end
        with analysis.live_pool().lease() as worker:
            return await call(worker, voice.listen_to_file, self._path, judged.duration, said)

    def _append(self, piece: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(piece)


class IncomingPictures(IncomingTake):
    is_worth_resending = True

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._pictures: live.Pictures = []
        self._sound: voice.Pieces = []
        self._progress = live.Progress()
        self._kept = self._progress.kept

    @property
    def origin(self) -> float:
        return self._kept[0]

    async def add(self, part: Part) -> None:
        if part.kind is Kind.SOUND:
            return self._add_sound(part)
        if part.kind is not Kind.PICTURE:
            raise Refusal("bad_message")
        if self._complete or (
            self._pictures and part.time < self._pictures[-1][0] + LEAST_GAP_SECONDS
        ):
            return
        if len(self._pictures) >= MOST_PICTURES or part.time > MOST_SECONDS:
            raise Refusal("over_limit")
        self._count(part, MOST_LIVE_BYTES)
        self._pictures.append((part.time, part.data))

    async def judge(self, evidence: Evidence, announce: Announce, on_whole: OnWhole) -> Judged:
        async with turns.turn(announce):
            with analysis.live_pool().lease() as worker:
                return await self._judge_on(worker, evidence, announce, on_whole)

    async def _judge_on(
        self, worker: Worker, evidence: Evidence, announce: Announce, on_whole: OnWhole
    ) -> Judged:
        name, since = uuid.uuid4().hex, time.monotonic()

        def ask(function: Callable[..., T], *args: Any) -> asyncio.Future[T]:
            return call(worker, function, name, *args, since=since)

        try:
            held = ask(live.begin, replace(evidence, references={}))
            if not await turns.patiently(held, announce):
                await turns.patiently(ask(live.begin, evidence), announce)
            await announce("open")
            return await self._follow(ask, announce, on_whole)
        finally:
            worker.submit(live.forget, name, timeout=settings.ATTEMPT_TIMEOUT_SECONDS)

    async def listen(self, judged: Judged) -> Listened | None:
        if not self._sound:
            return None
        heard, said = (self._kept[0], self._progress.latest), (judged.start, judged.end)
        with analysis.live_pool().lease() as worker:
            return await call(worker, voice.listen_to_pieces, self._sound, heard, said)

    async def as_file(self) -> Path:
        """Only the take: the wait before it and whatever came after it are left out."""
        path = self._path.with_suffix(packed.SUFFIX)
        await asyncio.to_thread(packed.write, path, self._pictures[:], self._sound[:], self._kept)
        return path

    def _add_sound(self, part: Part) -> None:
        if not self.keeps_sound or self._complete:
            return
        if len(self._sound) >= MOST_SOUND_PIECES or part.time > MOST_SECONDS:
            raise Refusal("over_limit")
        self._count(part, MOST_LIVE_BYTES)
        self._sound.append((part.time, part.data))

    async def _follow(self, ask: Ask, announce: Announce, on_whole: OnWhole) -> Judged:
        """The judge starts while the lips' last rest is being confirmed, and seldom in vain."""
        judging: asyncio.Future[Judged] | None = None

        def conclude() -> asyncio.Future[Judged]:
            if judging and self._kept == self._progress.kept:
                return judging
            if judging:
                judging.cancel()
            self._kept = self._progress.kept
            on_whole()
            return ask(live.conclude)

        try:
            async for progress in self._feed(ask, announce):
                self._progress = progress
                if progress.is_closing:
                    judging = conclude()
            self._complete = True
            return await turns.patiently(conclude(), announce)
        finally:
            if judging:
                judging.cancel()

    async def _feed(self, ask: Ask, announce: Announce) -> AsyncIterator[live.Progress]:
        fed, phase = 0, "waiting"
        while phase != "ended":
            if batch := self._pictures[fed : fed + BATCH]:
                fed += len(batch)
                progress = await turns.patiently(ask(live.feed, batch), announce)
                yield progress
                if progress.phase != phase:
                    phase = progress.phase
                    await announce(phase)
            elif self._complete:
                break
            else:
                await self._wait()
