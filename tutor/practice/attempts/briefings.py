"""Gathers all that the judge may know about a lesson and a learner."""

from collections import defaultdict
from collections.abc import Container, Iterable
from hashlib import sha256
from uuid import UUID

from django.db.models import Case, QuerySet, When

from tutor.accounts import keeping
from tutor.accounts.models import Counts, User
from tutor.analysis import Briefing, Clip
from tutor.analysis.caches import SizedCache
from tutor.curriculum import clips, imagining
from tutor.curriculum.models import Take, Word
from tutor.practice.attempts import approved_takes, matched_takes, standards
from tutor.practice.models import AttemptTrack, MatchedTake

HISTORY_LENGTH = 10  # of a learner's latest attempts, as many as the judge reads
MOST_MATCHED_RIVALS = 27  # takes of other words, the latest; a guess: three each of nine words
MOST_KEPT_BYTES = 128 << 20  # of lessons' clips; as many as a worker keeps

_lessons = SizedCache[dict[str, list[Clip]]](MOST_KEPT_BYTES)


def gather(learner: User, word: Word, allowed: keeping.Allowed) -> Briefing:
    judges_sound = allowed.counts == Counts.SOUND
    imagining.ensure(word)
    version = _version(word.lesson_id)
    corrected = word.lesson.words.filter(retired_at=None).exclude(given_sounds="")
    references = _references(word.lesson_id, version)
    latest = (
        _tracks().filter(attempt__learner=learner).order_by("-attempt__created_at")[:HISTORY_LENGTH]
    )
    return Briefing(
        word=word.text,
        speaker=str(learner.pk),
        references=references,
        approved=_approved(learner, word, references),
        history=[track.clip for track in latest],
        history_words=[track.attempt.word.text for track in latest],
        language=word.lesson.language,
        lesson=str(word.lesson_id),
        lesson_version=version,
        matched=_by_word(_matched(learner, word), references),
        listens=allowed.microphone,
        judges_sound=judges_sound,
        sounds=standards.of_lesson(word) if judges_sound else {},
        approved_sounds=standards.approved(learner, word)
        if judges_sound and allowed.stored_sound
        else [],
        given={one.text: one.spoken for one in corrected.only("lesson", "text", "given_sounds")},
    )


def _version(lesson_id: UUID) -> str:
    """A digest that changes whenever the lesson's clips do.

    It can leave out the speakers and the tracks: a speaker never changes, and a track changes only
    with the model's version. It changes once when all takes are prepared, and not for each.
    """
    takes = Take.objects.in_use().filter(reference__word__lesson=lesson_id).order_by("pk")
    facts = takes.values_list(
        "pk", "start", "end", "reference__word__text", "reference__model_version"
    )
    is_waiting = clips.unprepared().filter(reference__word__lesson=lesson_id).exists()
    return sha256(repr([is_waiting, *facts]).encode()).hexdigest()


def _references(lesson_id: UUID, version: str) -> dict[str, list[Clip]]:
    """Read once for each version, since a class asks for the same lesson many times a second."""
    if (kept := _lessons.get(lesson_id, version)) is not None:
        return kept
    takes = Take.objects.in_use().filter(reference__word__lesson=lesson_id)
    found = defaultdict(list)
    for take, clip in clips.of(takes.order_by("start", "reference__created_at")).items():
        found[take.reference.word.text].append(clip)
    sizes = {id(clip.track): len(clip.track) for its in found.values() for clip in its}
    return _lessons.keep(lesson_id, dict(found), sum(sizes.values()), version)


def _approved(learner: User, word: Word, texts: Container[str]) -> dict[str, list[Clip]]:
    """Those of the lesson's words, in whichever lesson they were approved."""
    found = defaultdict(list)
    words = approved_takes.words_by_attempt(learner, word.lesson)
    for track in _tracks().filter(attempt__in=list(words)):
        if (text := words[track.attempt_id].text) in texts:
            found[text].append(track.clip)
    return dict(found)


def _matched(learner: User, word: Word) -> QuerySet[AttemptTrack]:
    """Those of this word, then the latest of the lesson's others."""
    matched = MatchedTake.objects.in_use().filter(
        attempt__learner=learner, attempt__word__lesson=word.lesson_id
    )
    tracks = _tracks().filter(attempt__in=matched.values("attempt"))
    first = tracks.order_by(
        Case(When(attempt__word=word, then=0), default=1), "-attempt__created_at"
    )
    return first[: matched_takes.MOST_FOR_A_WORD + MOST_MATCHED_RIVALS]


def _by_word(tracks: Iterable[AttemptTrack], words: Container[str]) -> dict[str, list[Clip]]:
    found = defaultdict(list)
    for track in tracks:
        if track.attempt.word.text in words:
            found[track.attempt.word.text].append(track.clip)
    return dict(found)


def _tracks() -> QuerySet[AttemptTrack]:
    tracks = AttemptTrack.objects.select_related("attempt__word")
    return tracks.only("data", "start", "end", "attempt__learner", "attempt__word__text")
