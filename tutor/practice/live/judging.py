"""From a take's first message to a logged attempt, without blocking the event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from channels.db import database_sync_to_async

from tutor import analysis
from tutor.accounts.models import Consent, User
from tutor.curriculum.models import Reference, Word
from tutor.practice.attempts import evidence, log, voices
from tutor.practice.live import protocol
from tutor.practice.live.incoming import IncomingTake
from tutor.practice.live.protocol import Refusal
from tutor.practice.models import Attempt, Run

logger = logging.getLogger(__name__)

Send = Callable[[str], Awaitable[None]]


def draft_attempt(learner: User, begin: protocol.Begin) -> Attempt:
    """An unsaved attempt. It is refused unless they may practise its word."""
    wanted = Reference.objects.filter(pk=begin.reference_id).select_related("word__lesson")
    reference = wanted.defer("track", "voice", "opening").first()
    if not (reference and Word.objects.practisable_by(learner).contains(reference.word)):
        raise Refusal("unknown_word")
    if learner.has_withdrawn(Consent.Purpose.RECORDING):
        raise Refusal("no_consent")
    return Attempt(
        key=begin.key,
        learner=learner,
        word=reference.word,
        reference=reference,
        run=Run.objects.filter(learner=learner, pk=begin.run_id).first() if begin.run_id else None,
        is_trial=not learner.is_learner,
    )


async def settle(draft: Attempt, take: IncomingTake, send: Send) -> None:
    """Judge the take as it arrives, log it with its video, and send the verdict. Sound waits."""
    known = await database_sync_to_async(evidence.gather)(draft.learner, draft.word)
    draft.approved_take_count = len(known.approved.get(known.word, []))
    try:
        judged = await _judge_and_store(draft, take, known, send)
    except analysis.Unusable as error:
        if error.code == "crashed" and take.is_worth_resending:
            raise Refusal("server_error") from error
        await send(
            protocol.verdict(await database_sync_to_async(log.record_problem)(draft, error.code))
        )
        return
    attempt = await database_sync_to_async(log.record_verdict)(draft, judged)
    listening = attempt is draft and take.keeps_sound
    await send(protocol.verdict(attempt, take.origin, listening=listening))
    if listening:
        await _listen(attempt, take, judged)
        await send(protocol.voice(attempt))
    try:
        await database_sync_to_async(log.queue_replay)(attempt)
    except (OSError, analysis.Unusable):  # the next start queues it again
        logger.exception("Attempt %s is logged, but its replay must wait", attempt.pk)


async def _judge_and_store(
    draft: Attempt, take: IncomingTake, known: analysis.Evidence, send: Send
) -> analysis.Judged:
    """The video is stored while the judge works, and is discarded if there is no verdict."""
    storing: asyncio.Task[None] | None = None

    def store() -> None:
        nonlocal storing
        storing = asyncio.create_task(_store(draft, take, after=storing))

    try:
        judged = await take.judge(known, lambda name: send(protocol.phase(draft.key, name)), store)
    except BaseException:
        if storing:
            await asyncio.wait([storing])
            await asyncio.to_thread(log.discard_video, draft)
        raise
    assert storing
    await storing
    return judged


async def _store(draft: Attempt, take: IncomingTake, after: asyncio.Task[None] | None) -> None:
    """`after` stored less of the take, which has since gone on."""
    if after:
        await after
        await asyncio.to_thread(log.discard_video, draft)
    if await database_sync_to_async(log.wants_video)(draft):
        try:
            await asyncio.to_thread(log.store_video, draft, await take.as_file())
        except OSError:
            logger.exception("The video of attempt %s could not be kept", draft.pk)


async def _listen(attempt: Attempt, take: IncomingTake, judged: analysis.Judged) -> None:
    try:
        if listened := await take.listen(judged):
            await database_sync_to_async(voices.record)(attempt, listened)
    except Exception:  # the verdict stands, and the replay is still to be made
        logger.exception("Attempt %s is logged, but its voice could not be checked", attempt.pk)
