"""What a learner is told about a word and an attempt, beyond the verdict."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.analysis import phonetics
from tutor.curriculum.models import Word
from tutor.practice.models import Attempt, Hint, Outcome, Result

VERDICTS = {
    Result.MATCH: _("Your lips matched!"),
    Result.HALF_WAY: _("Your lips matched. Now work on the sound."),
    Result.NO_VOICE: _("Your lips matched. Now add your voice."),
    Result.NO_MATCH: _("Not yet. Look, then try again."),
    Result.LIPS_ONLY: _("Your lips matched. I could not check the sound."),
    Result.SOMEONE_ELSE: _("Not sure. Was that you? Try once more."),
    Result.UNSURE: _("Not sure. Try once more."),
}
HINTS = {
    "close_lips": _("Close your lips"),
    "open_wider": _("Open wider"),
    "round_lips": _("Round your lips"),
    "lip_to_teeth": _("Touch your lip to your teeth"),
    "ending_missing": _("Say the end of the word too"),
    "smaller": _("Make it smaller"),
    "quicker": _("Say it a little quicker"),
    "extra_movement": _("Rest your lips when the word ends"),
}
# The other hints are about the whole word, or name their place themselves.
PLACED = {"close_lips", "open_wider", "round_lips", "lip_to_teeth"}
PLACE_NAMES = {"start": _("At the start"), "middle": _("In the middle"), "end": _("At the end")}
FLAWS = {
    "low_frame_rate": _("The video was jumpy. More light can help."),
    "face_lost": _("Your face left the picture. Stay in the middle."),
    "face_small": _("Your face was small. Come closer."),
    "face_turned": _("Your face was turned. Look at the camera."),
}


@dataclass(frozen=True)
class ShownHint:
    hint: Hint
    text: str
    place: str


def about_word(word: Word) -> dict[str, Any]:
    """The word's sounds, and which of them a camera cannot see or tell apart."""
    sounds = phonetics.sounds(word.text, word.lesson.language)
    return {
        "word": word,
        "sounds": sounds,
        "has_hidden_sounds": not all(sound.visible for sound in sounds),
        "look_alikes": word.look_alikes.filter(retired_at=None),
        "shows_little": word.shows_little,
    }


def about_attempt(attempt: Attempt) -> dict[str, Any]:
    hints = [
        ShownHint(hint, str(HINTS[hint.kind]), _place(hint))
        for hint in attempt.hints.all()
        if hint.kind in HINTS
    ]
    return about_word(attempt.word) | {
        "attempt": attempt,
        "hints": hints,
        "flaw": FLAWS.get(attempt.flaw),
        "ruling": attempt.rulings.filter(undone_at=None).select_related("instructor").first(),
        "can_send": can_send(attempt),
    }


def can_send(attempt: Attempt) -> bool:
    """Whether there is something to review, and someone to review it."""
    reviewers = User.objects.active().filter(
        Q(taught_classes__learners=attempt.learner_id) | Q(reviewed_learners=attempt.learner_id)
    )
    return attempt.outcome != Outcome.UNUSABLE and not attempt.is_trial and reviewers.exists()


def send_for_review(attempt: Attempt) -> None:
    unsent = Attempt.objects.filter(pk=attempt.pk, sent_for_review_at=None)
    unsent.update(sent_for_review_at=timezone.now())


def mark_reply_seen(attempt: Attempt) -> None:
    attempt.rulings.filter(undone_at=None, seen_at=None).update(seen_at=timezone.now())


def _place(hint: Hint) -> str:
    return str(PLACE_NAMES.get(hint.place, "")) if hint.kind in PLACED else ""
