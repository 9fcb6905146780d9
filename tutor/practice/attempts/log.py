"""Writes attempts to the log, each exactly once."""

from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from tutor.accounts.models import Counts
from tutor.analysis import Briefing, Judged
from tutor.analysis.results import Hinted, Listened
from tutor.media import files, space
from tutor.practice.attempts import feedback, matched_takes, pair_takes
from tutor.practice.attempts.submissions import Submission
from tutor.practice.models import (
    Attempt,
    AttemptSound,
    AttemptTrack,
    Hint,
    Outcome,
    Result,
    Sound,
    SoundFlaw,
)
from tutor.practice.schedule import scheduling


def find(submission: Submission) -> Attempt | None:
    """The logged attempt with the same key, if this take has been sent before."""
    return Attempt.objects.filter(learner=submission.learner, key=submission.key).first()


def record_verdict(
    submission: Submission,
    briefing: Briefing,
    judged: Judged,
    video: str,
) -> Attempt:
    """`video` is from `store_video`, or is empty."""
    expiry = submission.created_at + timedelta(days=settings.VIDEO_RETENTION_DAYS)
    of_sound = _of_sound(briefing, judged.listened)
    told = pair_takes.tell(submission, judged, of_sound)
    try:
        with transaction.atomic():
            attempt, is_new = _get_or_create(
                submission,
                briefing,
                outcome=judged.outcome,
                probability=judged.probability,
                flaw=judged.flaw,
                looked_like=judged.looked_like,
                **of_sound,
                result=told.result if told else "",
                duration=judged.duration,
                model_version=judged.model_version,
                upload=video,
                keeps_sound=submission.allowed.new_sound,
                video_expires_at=expiry if video else None,
            )
            if is_new:
                _add_details(attempt, judged)
                if told:
                    pair_takes.record(submission, attempt, told)
                matched_takes.consider(attempt)
                feedback.send_if_unchecked(attempt)
                scheduling.refresh(submission.learner, submission.word)
    except IntegrityError:  # the learner has just been erased
        discard_video(video)
        raise
    if not is_new:
        discard_video(video)
    return attempt


def record_problem(submission: Submission, briefing: Briefing, problem: str) -> Attempt:
    """Log a take that could not be judged. It does not count as a failure, and has no video."""
    return _get_or_create(submission, briefing, outcome=Outcome.UNUSABLE, problem=problem)[0]


def store_video(take: Path) -> str:
    """Returns its name in storage."""
    space.require(take.stat().st_size)
    name = files.random_name(Attempt(), "") + take.suffix  # which tells a packed take from a video
    with take.open("rb") as stream:
        return default_storage.save(name, File(stream))


def discard_video(name: str) -> None:
    """Delete a stored video that no attempt names after all."""
    if name:
        with suppress(OSError):  # a file that no row names is swept up later
            default_storage.delete(name)


def _get_or_create(
    submission: Submission, briefing: Briefing, **result: Any
) -> tuple[Attempt, bool]:
    """Another connection may have just logged the same take. Its attempt then stands."""
    return Attempt.objects.get_or_create(
        learner=submission.learner,
        key=submission.key,
        defaults={
            "word": submission.word,
            "reference": submission.reference,
            "run": submission.run,
            "session": submission.session,
            "counts": submission.allowed.counts,
            "is_trial": submission.is_trial,
            "created_at": submission.created_at,
            "approved_take_count": len(briefing.approved.get(briefing.word, [])),
            **result,
        },
    )


def _of_sound(briefing: Briefing, listened: Listened | None) -> dict[str, Any]:
    if listened is None:
        return {"sound_flaw": SoundFlaw.NO_SOUND if briefing.judges_sound else ""}
    fields = {
        "voice": listened.finding,
        "sound": listened.outcome,
        "sound_probability": listened.probability,
        "sound_flaw": listened.flaw,
    }
    if listened.flaw in (SoundFlaw.MODEL_MISSING, SoundFlaw.NO_EXAMPLE):
        fields["counts"] = Counts.VOICE  # or the learner could never earn a star
    return fields


def _add_details(attempt: Attempt, judged: Judged) -> None:
    curves, sounds = (
        (judged.listened.curves, judged.listened.sounds) if judged.listened else (None, ())
    )
    AttemptTrack.objects.create(
        attempt=attempt, data=judged.track, start=judged.start, end=judged.end, voice=curves
    )
    AttemptSound.objects.bulk_create(
        AttemptSound(attempt=attempt, index=index, **asdict(sound))
        for index, sound in enumerate(sounds)
    )
    Hint.objects.bulk_create(
        Hint(attempt=attempt, rank=rank, **asdict(hint))
        for rank, hint in enumerate(_lip_hints(attempt, judged))
    )


def _lip_hints(attempt: Attempt, judged: Judged) -> tuple[Hinted, ...]:
    """Where sound counts there is one hint at a time, and a wrong sound comes before the lips."""
    if attempt.counts != Counts.SOUND:
        return judged.hints
    sounds = judged.listened.sounds if judged.listened else ()
    has_sound_hint = any(sound.outcome == Sound.NO_MATCH for sound in sounds)
    lips_need_work = attempt.result in (Result.NO_MATCH, Result.UNSURE)
    return judged.hints[:1] if lips_need_work and not has_sound_hint else ()
