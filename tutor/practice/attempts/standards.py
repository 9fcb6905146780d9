"""The stored sound that an attempt is compared with. There is as little in any size of lesson."""

import logging
from collections import defaultdict
from hashlib import sha256
from uuid import UUID

from django.db.models import QuerySet

from tutor.accounts.models import User
from tutor.analysis import api
from tutor.analysis.caches import SizedCache
from tutor.analysis.results import SoundClip
from tutor.curriculum.models import Take, TakeSpeech, Word
from tutor.practice.attempts import approved_takes, retention
from tutor.practice.models import Voice

logger = logging.getLogger(__name__)

# As many as the listener reads.
MOST_TAKES, MOST_APPROVED = 8, 5
MOST_RIVALS, RIVAL_TAKES = 6, 3

Outlines = dict[str, dict[UUID, bytes]]  # by word and take, latest first
_lessons = SizedCache[Outlines](32 << 20)  # a guess


def of_lesson(word: Word) -> dict[str, list[SoundClip]]:
    """The takes of the word, and of the lesson's words that sound most like it."""
    rows = TakeSpeech.objects.filter(take__in=_takes(word.lesson_id)).exclude(outline=b"")
    facts = rows.order_by("pk").values_list("pk", "prepared_at", "take__reference__word__text")
    outlines = _outlines(word.lesson_id, sha256(repr(list(facts)).encode()).hexdigest())
    if word.text not in outlines:
        return {}
    by_word = {text: list(takes.values()) for text, takes in outlines.items()}
    rivals = api.sounding_like(word.text, by_word)[:MOST_RIVALS]
    chosen = {take: text for text in rivals for take in list(outlines[text])[:RIVAL_TAKES]}
    chosen |= dict.fromkeys(list(outlines[word.text])[:MOST_TAKES], word.text)
    clips = defaultdict(list)
    for row in TakeSpeech.objects.filter(pk__in=chosen).defer("outline"):
        clips[chosen[row.pk]].append(SoundClip(f"{row.pk} {row.prepared_at}", bytes(row.data)))
    return dict(clips)


def approved(learner: User, word: Word) -> list[SoundClip]:
    """The learner's takes that an instructor approved, latest first, while their sound is kept.

    They are read from the videos themselves, so no other copy of a learner's voice is stored.
    A take with no voice, or with one that may be another's, sets no standard.
    """
    words = approved_takes.words_by_attempt(learner, word.lesson)
    attempts = (
        retention.with_sound()
        .filter(pk__in=[attempt for attempt, its in words.items() if its == word])
        .filter(voice=Voice.HEARD)
        .exclude(video="")
        .select_related("track")
        .only("video", "track__start", "track__end")
    )
    clips = []
    for attempt in attempts.order_by("-created_at")[:MOST_APPROVED]:
        try:
            with attempt.video.open("rb") as video:
                said = attempt.track.start, attempt.track.end
                clips.append(SoundClip(f"{attempt.video.name} {said}", video.read(), said))
        except OSError:
            logger.exception("The sound of approved attempt %s could not be read", attempt.pk)
    return clips


def _takes(lesson_id: UUID) -> QuerySet[Take]:
    return Take.objects.in_use().filter(reference__word__lesson=lesson_id)


def _outlines(lesson_id: UUID, version: str) -> Outlines:
    if (kept := _lessons.get(lesson_id, version)) is not None:
        return kept
    rows = TakeSpeech.objects.filter(take__in=_takes(lesson_id)).exclude(outline=b"")
    outlines: Outlines = defaultdict(dict)
    latest = rows.order_by("-take__created_at", "take__start")
    for text, take, outline in latest.values_list("take__reference__word__text", "pk", "outline"):
        outlines[text][take] = bytes(outline)
    size = sum(len(outline) for its in outlines.values() for outline in its.values())
    return _lessons.keep(lesson_id, dict(outlines), size, version)
