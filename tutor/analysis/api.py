"""All that the app may ask of its workers. Pools, timeouts and retries are chosen only here.

A plain function blocks until the answer comes, so it is for views and background jobs. The event
loop uses the `async` functions and `LiveSession`. Any of them may raise `Unusable`.
"""

import asyncio
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings

from tutor.analysis.jobs import (
    display,
    imagining,
    listening,
    live,
    packed,
    references,
    verdicts,
    videos,
    voice,
)
from tutor.analysis.jobs.display import RATE as SHAPES_A_SECOND
from tutor.analysis.jobs.references import model_version, sounding_like
from tutor.analysis.pool.child import exit_with_parent
from tutor.analysis.pool.workers import Pool, Worker
from tutor.analysis.results import (
    Asked,
    Briefing,
    Checked,
    Clip,
    Judged,
    Listened,
    Pictures,
    Pieces,
    Prepared,
    Progress,
    Span,
    StoredCurves,
    TakeSound,
    Unusable,
)

# These need no worker.
__all__ = ["SHAPES_A_SECOND", "exit_with_parent", "model_version", "sounding_like"]

T = TypeVar("T")

# Generous guesses. They do not count the time that a call waits for its worker.
ATTEMPT_TIMEOUT_SECONDS = 60
REFERENCE_TIMEOUT_SECONDS = 20 * 60
# A worker may be killed through no fault of its video. A video that kills three is at fault.
BACKGROUND_TRIES = 3
PROGRESS_EVERY_SECONDS = 0.7  # chosen by eye, for a progress bar


@cache
def _live_pool() -> Pool:
    """Warm workers, for what a learner is waiting on."""
    return Pool(settings.ANALYSIS_WORKERS)


@cache
def _background_pool() -> Pool:
    """A worker for lessons and their uploads, so that they never hold up an attempt."""
    return Pool(1, in_background=True)


@cache
def _files_pool() -> Pool:
    """A worker for attempts sent as videos. One may take as long as twenty live takes."""
    return Pool(1, in_background=True)


@cache
def _replays_pool() -> Pool:
    """A worker for replays and replies, so that they never wait for an upload."""
    return Pool(1, in_background=True)


@dataclass(frozen=True)
class _Lane:
    """Where one kind of work runs, for how long, and how often it is tried if its worker dies."""

    pool: Callable[[], Pool]
    timeout: float
    tries: int = 1

    def start(self, job: Callable[..., T], *args: Any) -> futures.Future[T]:
        return self.pool().submit(job, *args, timeout=self.timeout)

    def run(self, job: Callable[..., T], *args: Any) -> T:
        return self.retrying(lambda: self.start(job, *args).result())

    def retrying(self, call: Callable[[], T]) -> T:
        for _ in range(self.tries - 1):
            try:
                return call()
            except Unusable as error:
                if error.code != "crashed":
                    raise
        return call()


_PRACTICE = _Lane(_live_pool, ATTEMPT_TIMEOUT_SECONDS)
_START_UP = _Lane(_live_pool, REFERENCE_TIMEOUT_SECONDS)  # no learner is there yet
_FILES = _Lane(_files_pool, ATTEMPT_TIMEOUT_SECONDS)
_SHORT_VIDEOS = _Lane(_replays_pool, ATTEMPT_TIMEOUT_SECONDS, BACKGROUND_TRIES)
_LESSONS = _Lane(_background_pool, REFERENCE_TIMEOUT_SECONDS, BACKGROUND_TRIES)


def warm_up() -> None:
    """Start the live workers and load their models."""
    _live_pool().warm_up()


def stop() -> None:
    """End this process's workers. A later call starts new ones."""
    for pool in (_live_pool, _background_pool, _files_pool, _replays_pool):
        if pool.cache_info().currsize:
            pool().stop()


# Attempts


async def glance(jpeg: bytes) -> dict[str, Any]:
    """Advice on the camera, and where the face is in one preview picture."""
    return await asyncio.wrap_future(_PRACTICE.start(live.glance, jpeg))


async def judge_file(video: Path, briefing: Briefing) -> Judged:
    return await asyncio.wrap_future(_FILES.start(verdicts.judge_video, video, briefing))


async def pack_take(
    folder: Path, pictures: Pictures, sound: Pieces, kept: tuple[float, float]
) -> Path:
    """Write a live take as one file, which `transcode_attempt` later turns into a video."""
    path = folder / f"take{packed.SUFFIX}"
    await asyncio.to_thread(packed.write, path, pictures[:], sound[:], kept)
    return path


class LiveSession:
    """One live take on the worker that follows it. Its calls run in the order they are made."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._name = uuid.uuid4().hex
        self._began = time.monotonic()
        self._unanswered: set[asyncio.Future[Any]] = set()

    def begin(self, briefing: Briefing) -> asyncio.Future[None]:
        """The lesson's references are sent only if the worker does not have them already."""

        async def send() -> None:
            if not await self._call(live.begin, replace(briefing, references={})):
                await self._call(live.begin, briefing, True)

        return self._watch(asyncio.create_task(send()))

    def feed(self, pictures: Pictures) -> asyncio.Future[Progress]:
        return self._call(live.feed, pictures)

    def judge(self) -> asyncio.Future[Judged]:
        """Judge the pictures fed so far. The take may still be fed, and judged again."""
        return self._call(live.judge)

    def listen(self, sound: Pieces, kept: Span) -> asyncio.Future[Listened | None]:
        """Judge the sound between the capture times `kept`. The lips must have been judged."""
        return self._call(live.listen, sound, kept)

    def close(self) -> None:
        for call in list(self._unanswered):
            call.cancel()
        self._worker.submit(live.forget, self._name, timeout=_PRACTICE.timeout)

    def _call(self, job: Callable[..., T], *args: Any) -> asyncio.Future[T]:
        call = self._worker.submit(
            job, self._name, *args, timeout=_PRACTICE.timeout, since=self._began
        )
        return self._watch(asyncio.wrap_future(call))

    def _watch(self, call: asyncio.Future[T]) -> asyncio.Future[T]:
        self._unanswered.add(call)
        call.add_done_callback(self._unanswered.discard)
        return call


@contextmanager
def live_session() -> Iterator[LiveSession]:
    with _PRACTICE.pool().lease() as worker, closing(LiveSession(worker)) as session:
        yield session


# What pages draw


def mouth(clip: Clip) -> dict[str, Any]:
    return _PRACTICE.run(display.mouth, clip)


def comparison(attempt: Clip, reference: Clip, asked: Asked | None = None) -> dict[str, Any]:
    return _PRACTICE.run(display.comparison, attempt, reference, asked)


def voice_picture(
    curves: StoredCurves, same_speaker: list[StoredCurves], start: float, end: float
) -> dict[str, Any]:
    return _PRACTICE.run(voice.picture, curves, same_speaker, start, end)


# Copies that play in every browser and have no metadata


def transcode_attempt(source: Path, copy: Path, *, stored_as: str, with_sound: bool) -> None:
    """`stored_as` is the file's name in storage, which tells a packed take from a video."""
    if is_live := stored_as.endswith(packed.SUFFIX):
        unpacked = copy.with_name("unpacked")
        _SHORT_VIDEOS.run(packed.to_video, source, unpacked)
        source = unpacked
    transcode = videos.transcode_with_sound if with_sound else videos.transcode
    _SHORT_VIDEOS.run(transcode, source, copy, is_live)


def transcode_reply(source: Path, copy: Path) -> None:
    _SHORT_VIDEOS.run(videos.transcode, source, copy)


def transcode_sign_clip(source: Path, copy: Path) -> None:
    _LESSONS.run(videos.transcode, source, copy)


# Lessons


def prepare_video(source: Path, copy: Path, on_progress: Callable[[float], object]) -> Prepared:
    """Find a reference's takes and write its playable `copy`. Progress runs from 0 to 1."""
    progress = copy.with_name("progress")

    def prepare() -> Prepared:
        progress.write_bytes(b"")
        call = _LESSONS.start(references.prepare_video, source, copy, progress)
        while futures.wait([call], PROGRESS_EVERY_SECONDS).not_done:
            on_progress(progress.stat().st_size / 100)
        return call.result()

    return _LESSONS.retrying(prepare)


def prepare_track(track: bytes) -> Prepared:
    """Find the takes in a stored track."""
    return _LESSONS.run(references.prepare_track, track)


def prepare_takes(clips: list[Clip]) -> list[bytes]:
    """What to store as each one's prepared `track`. Empty for one that cannot be read."""
    return _LESSONS.run(references.prepare_takes, clips)


def prepare_sound(video: Path, takes: list[Span]) -> list[TakeSound | None]:
    """The sound of a reference's takes, which are in order. None for one with no clear sound."""
    return _LESSONS.run(listening.of_reference, video, takes)


def imagine(spoken: list[str], language: str, *, is_awaited: bool) -> list[list[Clip]]:
    """Each word's imagined takes. The warm workers make those that someone is waiting for."""
    lane = _PRACTICE if is_awaited else _LESSONS
    return lane.run(imagining.lips, spoken, language) if spoken else []


def speak(spoken: str, language: str, *, is_awaited: bool) -> tuple[bytes, StoredCurves]:
    """An imagined word in the computer's voice, as a WAV file, and its curves."""
    return (_PRACTICE if is_awaited else _LESSONS).run(imagining.voice, spoken, language)


def check_lesson(clips: dict[str, list[Clip]]) -> dict[str, Checked]:
    """Each word's poor or odd takes, its look-alikes, and how much of it shows on the lips."""
    return _LESSONS.run(references.check, clips) if clips else {}


def starter_look_alikes(clips: dict[str, list[Clip]]) -> dict[str, list[str]]:
    return _START_UP.run(references.look_alikes, clips)
