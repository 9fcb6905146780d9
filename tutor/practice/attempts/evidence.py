"""Gathers all that the judge may know about a lesson and a learner."""

from collections import defaultdict
from functools import lru_cache
from hashlib import sha256
from uuid import UUID

from tutor.accounts.models import User
from tutor.analysis import Clip, Evidence
from tutor.curriculum.models import Take, Word
from tutor.practice.models import ApprovedTake, AttemptTrack

HISTORY_LENGTH = 10


def gather(learner: User, word: Word) -> Evidence:
    version = _version(word.lesson_id)
    references = _references(word.lesson_id, version)
    tracks = AttemptTrack.objects.filter(attempt__learner=learner)
    latest = tracks.order_by("-attempt__created_at")[:HISTORY_LENGTH]
    return Evidence(
        word=word.text,
        speaker=str(learner.pk),
        references=references,
        approved={
            text: clips for text, clips in _approved(learner, word).items() if text in references
        },
        history=[_clip(track, learner) for track in latest],
        language=word.lesson.language,
        lesson_version=version,
    )


def _version(lesson_id: UUID) -> str:
    """A reference's speaker never changes, and its track only with the model's version."""
    takes = Take.objects.in_use().filter(reference__word__lesson=lesson_id).order_by("pk")
    facts = takes.values_list(
        "pk", "start", "end", "reference__word__text", "reference__model_version"
    )
    return sha256(repr(list(facts)).encode()).hexdigest()


@lru_cache(maxsize=16)
def _references(lesson_id: UUID, version: str) -> dict[str, list[Clip]]:
    """Read once for each version, since a class asks for the same lesson many times a second."""
    takes = Take.objects.in_use().filter(reference__word__lesson=lesson_id)
    clips = defaultdict(list)
    for text, track, start, end, speaker in takes.values_list(
        "reference__word__text", "reference__track", "start", "end", "reference__speaker"
    ):
        clips[text].append(Clip(bytes(track), start, end, str(speaker)))
    return dict(clips)


def _approved(learner: User, word: Word) -> dict[str, list[Clip]]:
    approved = ApprovedTake.objects.in_use().filter(
        ruling__learner=learner, ruling__attempt__word__lesson=word.lesson_id
    )
    tracks = AttemptTrack.objects.filter(attempt__in=approved.values("ruling__attempt"))
    clips = defaultdict(list)
    for text, data, start, end in tracks.values_list("attempt__word__text", "data", "start", "end"):
        clips[text].append(Clip(bytes(data), start, end, str(learner.pk)))
    return dict(clips)


def _clip(track: AttemptTrack, learner: User) -> Clip:
    return Clip(bytes(track.data), track.start, track.end, str(learner.pk))
