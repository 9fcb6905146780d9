"""Writes attempts to the log, each exactly once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import IntegrityError, transaction

from tutor.analysis import Judged
from tutor.media import files, space
from tutor.practice import tasks
from tutor.practice.models import Attempt, AttemptTrack, Hint, Outcome
from tutor.practice.schedule import scheduling


def find(draft: Attempt) -> Attempt | None:
    """The logged attempt with the same key, if this take has been sent before."""
    return Attempt.objects.filter(learner=draft.learner, key=draft.key).first()


def record_verdict(draft: Attempt, judged: Judged) -> Attempt:
    draft.outcome = judged.outcome
    draft.probability = judged.probability
    draft.flaw = judged.flaw
    draft.duration = judged.duration
    draft.model_version = judged.model_version
    if draft.upload:
        draft.video_expires_at = draft.created_at + timedelta(days=settings.VIDEO_RETENTION_DAYS)
    with _once(draft) as logged:
        if logged is draft:
            AttemptTrack.objects.create(
                attempt=draft, data=judged.track, start=judged.start, end=judged.end
            )
            Hint.objects.bulk_create(
                Hint(attempt=draft, position=position, **asdict(hint))
                for position, hint in enumerate(judged.hints)
            )
            scheduling.refresh(draft.learner, draft.word)
        return logged


def record_problem(draft: Attempt, problem: str) -> Attempt:
    """Log a take that could not be judged. It is no failure, and its video is not kept."""
    draft.outcome = Outcome.UNUSABLE
    draft.problem = problem
    discard_video(draft)
    with _once(draft) as logged:
        return logged


def wants_video(attempt: Attempt) -> bool:
    return not attempt.is_trial and attempt.learner.may_keep_video()


def store_video(draft: Attempt, take: Path) -> None:
    """Call it before `record_verdict`, so that a kill cannot part an attempt from its video."""
    space.require(take.stat().st_size)
    name = files.random_name(draft, "") + take.suffix  # which tells a packed take from a video
    with take.open("rb") as stream:
        draft.upload = draft.upload.storage.save(name, File(stream))


def discard_video(draft: Attempt) -> None:
    """For a draft that is not logged with a verdict after all."""
    with suppress(OSError):  # a file that no row names is swept up later
        draft.upload.delete(save=False)
    draft.upload = ""


def queue_replay(attempt: Attempt) -> None:
    """Call it after the voice is recorded, which decides whether the replay keeps the sound."""
    if attempt.upload:
        tasks.make_replay(attempt.pk)


@contextmanager
def _once(draft: Attempt) -> Iterator[Attempt]:
    """A transaction that saves `draft`, or finds that another connection has just logged it."""
    try:
        with transaction.atomic():
            try:
                with transaction.atomic():
                    draft.save(force_insert=True)
                logged = draft
            except IntegrityError:
                if (earlier := find(draft)) is None:
                    raise
                logged = earlier
            yield logged
    except IntegrityError:  # the learner has just been erased
        discard_video(draft)
        raise
    if logged is not draft:
        discard_video(draft)
