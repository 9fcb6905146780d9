"""A lesson's words as its author sees them: what is ready, and what to fix."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Prefetch, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from tutor.accounts import alphabet
from tutor.curriculum.models import Lesson, Reference, Take, Word

Status = Reference.Status
UNUSABLE_SHOWN = timedelta(days=1)
NO_CLEAR_SOUND = _(
    "No recording has clear sound, so a wrong sound can earn a star. Record it with the voice."
)


@dataclass(frozen=True)
class WordState:
    word: Word
    references: list[Reference]
    lacks_sound: bool = False  # sound counts, and there is nothing to judge this word's by

    @property
    def pending(self) -> list[Reference]:
        return [reference for reference in self.references if reference.status == Status.PENDING]

    @property
    def takes(self) -> list[Take]:
        ready = (reference for reference in self.references if reference.status == Status.READY)
        return [take for reference in ready for take in reference.takes.all()]

    @property
    def is_ready(self) -> bool:
        """Whether it has an example to show and to judge by, recorded or imagined."""
        return bool(self.takes) or (self.word.can_be_imagined and not self.word.is_provisional)

    @property
    def speakers(self) -> list[str]:
        return sorted({take.reference.speaker.name for take in self.takes}, key=alphabet.key)

    @property
    def warnings(self) -> list[str]:
        """What to fix. Looking like another word is not among these."""
        failures = [reference.advice for reference in self.references if reference.problem]
        found = failures + [advice for take in self.takes for advice in take.advice]
        found += [str(NO_CLEAR_SOUND)] if self.lacks_sound else []
        return list(dict.fromkeys(filter(None, [*found, self.word.sign_advice])))


def states(lesson: Lesson, *, judges_sound: bool = False) -> list[WordState]:
    references = Reference.objects.recorded().active()
    references = references.select_related("speaker").defer("track", "opening")
    kept = Prefetch("takes", Take.objects.filter(retired_at=None))
    words = lesson.words.filter(retired_at=None).prefetch_related(
        Prefetch("references", references.prefetch_related(kept)),
        Prefetch("look_alikes", Word.objects.active()),
    )
    unheard = _without_sound(lesson) if judges_sound else set()
    return [WordState(word, list(word.references.all()), word in unheard) for word in words]


def _without_sound(lesson: Lesson) -> set[Word]:
    """Recorded words that neither the dictionary nor any of their takes gives the sound of."""
    takes = Take.objects.in_use().filter(reference__word__lesson=lesson)
    may_have_sound = takes.exclude(Q(reference__video="") | Q(speech__outline=b""))
    silent = lesson.words.filter(pk__in=takes.values("reference__word")).exclude(
        pk__in=may_have_sound.values("reference__word")
    )
    return {word for word in silent if not word.sounds}


def unusable_files(lesson: Lesson) -> list[Reference]:
    """Videos that were to bring a new word and could not be used. The word was not added."""
    failed = Reference.objects.active().filter(
        word__lesson=lesson,
        word__is_provisional=True,
        word__retired_at__gt=timezone.now() - UNUSABLE_SHOWN,
    )
    added_since = lesson.words.filter(retired_at=None).values("text")
    return list(failed.exclude(word__text__in=added_since).select_related("word").defer("track"))


class StillChecking(Exception):
    """Its text says how many of the lesson's videos are not ready."""


def finished_states(lesson: Lesson) -> list[WordState]:
    """For a copy or an export, which would lack whatever is still being checked."""
    found = states(lesson)
    clips = sum(bool(state.word.sign_upload and not state.word.sign_problem) for state in found)
    if waiting := clips + sum(len(state.pending) for state in found):
        raise StillChecking(
            ngettext(
                "%d video is still being checked, and would be left out. Try again soon.",
                "%d videos are still being checked, and would be left out. Try again soon.",
                waiting,
            )
            % waiting
        )
    return found
