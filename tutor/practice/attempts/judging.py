"""The one way from a take to a logged attempt: live or from a file, alone or in a session."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass

from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async as in_database

from tutor.analysis import Judged, Unusable
from tutor.analysis.results import Phase
from tutor.practice import tasks
from tutor.practice.attempts import briefings, log, pair_takes
from tutor.practice.attempts.submissions import Submission
from tutor.practice.attempts.takes import Judgeable, Whole
from tutor.practice.models import Attempt

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Logged:
    """The attempt is in the log, with its verdict or its problem."""

    attempt: Attempt
    origin: float | None = None  # the capture time at which a live take's track starts
    said: dict[str, str] | None = None  # which word of a pair; see `pair_takes.said`


News = Phase | Logged


async def judge_and_log(submission: Submission, take: Judgeable) -> AsyncGenerator[News, None]:
    """Judge, store and log a take, and yield what its sender should be told along the way.

    The video is stored while the judge works, and before the row that names it, so that a kill
    cannot part an attempt from its video. The replay waits until the verdict is out.
    """
    briefing = await in_database(briefings.gather)(
        submission.learner, submission.word, submission.allowed
    )
    if submission.contrast:
        briefing = await in_database(pair_takes.brief)(briefing, submission.contrast)
    storing: asyncio.Task[str] | None = None
    try:
        async with aclosing(take.steps(briefing)) as steps:
            async for step in steps:
                match step:
                    case Phase():
                        yield step
                    case Whole():
                        storing = asyncio.create_task(_store(submission, take, replaces=storing))
                    case Judged():
                        judged = step
    except Unusable as error:
        await _discard(storing)
        yield Logged(await in_database(log.record_problem)(submission, briefing, error.code))
        return
    except BaseException:
        await _discard(storing)
        raise

    video = await storing if storing else ""
    attempt = await in_database(log.record_verdict)(submission, briefing, judged, video)
    yield await logged(submission, attempt, take.origin)
    await _queue_replay(attempt)


async def logged(submission: Submission, attempt: Attempt, origin: float | None = None) -> Logged:
    said = await in_database(pair_takes.said)(attempt) if submission.contrast else None
    return Logged(attempt, origin, said)


@async_to_sync
async def logged_attempt(submission: Submission, take: Judgeable) -> Attempt:
    """`judge_and_log` for a view, which wants only the result."""
    news = [item async for item in judge_and_log(submission, take)]
    return next(item.attempt for item in news if isinstance(item, Logged))


async def _store(
    submission: Submission, take: Judgeable, *, replaces: asyncio.Task[str] | None
) -> str:
    """The stored video's name, or "" if none is kept. `replaces` stored less of the same take."""
    await _discard(replaces)
    if not (submission.learner.is_learner and submission.allowed.new_video):
        return ""
    try:
        file = await take.as_file(with_sound=submission.allowed.new_sound)
        return await asyncio.to_thread(log.store_video, file)
    except OSError:
        logger.exception("The video of take %s could not be kept", submission.key)
        return ""


async def _discard(storing: asyncio.Task[str] | None) -> None:
    if storing:
        with suppress(Exception):  # a file that no row names is swept up later
            await asyncio.to_thread(log.discard_video, await storing)


async def _queue_replay(attempt: Attempt) -> None:
    if attempt.upload:
        await in_database(tasks.make_replay)(attempt.pk)
