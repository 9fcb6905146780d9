"""What a learner is told about a word and an attempt, beyond the verdict."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.analysis.results import NO_EXAMPLE, POOR_EXAMPLE
from tutor.curriculum.models import Word
from tutor.practice.attempts import sound_hints, tiles
from tutor.practice.models import (
    Attempt,
    Hint,
    Outcome,
    Result,
    Ruling,
    Sound,
    SoundFlaw,
)


@dataclass(frozen=True)
class Notice:
    text: Promise
    drawing: str


VERDICTS = {
    Result.MATCH: _("Your lips matched!"),
    Result.HALF_WAY: _("Your lips matched. Now work on the sound."),
    Result.NO_VOICE: _("Your lips matched. Now add your voice."),
    Result.NO_MATCH: _("Not yet. Look, then try again."),
    Result.LIPS_ONLY: _("Your lips matched. I could not check the sound."),
    Result.SOMEONE_ELSE: _("Not sure. Was that you? Try once more."),
    Result.UNSURE: _("Not sure. Try once more."),
    "sound_match": _("It matched! That sounded right."),
    "sound_unsure": _("Your lips matched. Not sure about the sound."),
}
HINTS = {
    "close_lips": _("Close your lips"),
    "open_wider": _("Open wider"),
    "round_lips": _("Round your lips"),
    "lip_to_teeth": _("Put your bottom lip on your top teeth"),
    "ending_missing": _("Say the end of the word too"),
    "smaller": _("Make it smaller"),
    "quicker": _("Say it a little quicker"),
    "extra_movement": _("Rest your lips when the word ends"),
}
# The other hints are about the whole word, or name their place themselves.
PLACED = {"close_lips", "open_wider", "round_lips", "lip_to_teeth"}
PLACE_NAMES = {"start": _("At the start"), "middle": _("In the middle"), "end": _("At the end")}
FLAWS = {
    "mouth_covered": Notice(_("I could not see your mouth. Keep it in view."), "show_mouth"),
    "two_speakers": Notice(_("Two people spoke. Only you, please."), "one_speaker"),
    "camera_froze": Notice(_("The camera stopped for a moment."), "no_camera"),
    "low_frame_rate": Notice(_("The video was jumpy. More light can help."), "more_light"),
    "poor_light": Notice(_("Your face was dark. Turn to face the light."), "back_light"),
    "face_lost": Notice(_("Your face left the picture. Stay in the middle."), "show_face"),
    "face_small": Notice(_("Your face was small. Come closer."), "come_closer"),
    "face_turned": Notice(_("Your face was turned. Look at the camera."), "face_camera"),
    "head_moving": Notice(_("Your head turned. Keep it still."), "face_camera"),
    POOR_EXAMPLE: Notice(_("The example is not clear. It needs a new video."), "no_camera"),
    NO_EXAMPLE: Notice(_("This word has no example yet, so I cannot check it."), "speaker"),
}
# In place of "Not sure. Try once more.", where no try can be checked.
WITHOUT_EXAMPLE = {Result.UNSURE: _("Thank you. A person must check this word.")}
# Why lips with voice counted, where lips and sound were to.
SOUND_STOOD_DOWN = {
    SoundFlaw.MODEL_MISSING: _(
        "This computer cannot check sounds yet. For now, your lips and your voice count."
    ),
    SoundFlaw.NO_EXAMPLE: _(
        "This word has no example with sound yet. For now, your lips and your voice count."
    ),
}


@dataclass(frozen=True)
class ShownHint:
    hint: Hint
    text: str
    place: str
    symbol: str  # of the sound whose card would help, if that is known


def about_word(word: Word, *, hinted: int | None = None) -> dict[str, Any]:
    """The word's sounds, and which of them a camera cannot see or tell apart."""
    letters = tiles.of_word(word, hinted=hinted)
    return {
        "word": word,
        "letters": letters,
        "has_hidden_sounds": not all(tile.is_visible for tile in letters),
        "look_alikes": word.look_alikes.filter(retired_at=None),
        "shows_little": word.shows_little,
    }


def lip_hints(attempt: Attempt) -> list[ShownHint]:
    hints = [hint for hint in attempt.hints.all() if hint.kind in HINTS]
    symbols: dict[int | None, str] = {at: s.symbol for at, s in enumerate(attempt.word.sounds)}
    return [
        ShownHint(hint, str(HINTS[hint.kind]), _place(hint), symbols.get(hint.sound_index, ""))
        for hint in hints
    ]


def about_attempt(attempt: Attempt) -> dict[str, Any]:
    """No correction or praise is shown that an instructor has overruled."""
    ruling = attempt.rulings.filter(undone_at=None).select_related("instructor").first()
    is_right = ruling.decision == Ruling.Decision.RIGHT if ruling else None
    is_overruled = is_right is not None and is_right != (attempt.sound == Sound.MATCH)
    is_shown = not is_overruled and attempt.result != Result.SOMEONE_ELSE
    hints = [] if is_right else lip_hints(attempt)
    sound = _about_sound(attempt, is_shown=is_shown)
    flaw = FLAWS.get(attempt.flaw) if attempt.result != Result.MATCH and not is_right else None
    # Of all that could be said, the first of these is the one hint.
    found = {"flaw": flaw, "sound": sound["sound_hint"], "lips": hints}
    found["whole_sound"] = sound["sounded_different"]
    main = next((kind for kind, hint in found.items() if hint), "")
    return (
        about_word(attempt.word, hinted=hints[0].hint.sound_index if main == "lips" else None)
        | sound
        | {
            "attempt": attempt,
            "hints": hints,
            "main_hint": main,
            "more_hints": hints[1:] if main == "lips" else hints,
            "flaw": flaw,
            "looked_like": attempt.looked_like
            if attempt.result == Result.NO_MATCH and not is_right
            else "",
            "lips_alone_matched": attempt.outcome == Outcome.MATCH and attempt.sound != Sound.MATCH,
            "ruling": ruling,
            "shows_stars": Outcome.MATCH in (attempt.outcome, attempt.counts_as),
            "can_send": can_send(attempt),
        }
    )


def can_send(attempt: Attempt) -> bool:
    """Whether there is something to review, and someone to review it."""
    reviewers = User.objects.active().filter(
        Q(taught_classes__learners=attempt.learner_id) | Q(reviewed_learners=attempt.learner_id)
    )
    return attempt.outcome != Outcome.UNUSABLE and not attempt.is_trial and reviewers.exists()


def send_for_review(attempt: Attempt) -> None:
    unsent = Attempt.objects.filter(pk=attempt.pk, sent_for_review_at=None)
    unsent.update(sent_for_review_at=timezone.now())


def send_if_unchecked(attempt: Attempt) -> None:
    """At a word with no example. It takes the last one's place, so that the queue keeps room."""
    if attempt.flaw == NO_EXAMPLE and attempt.counts_as == Outcome.UNSURE and can_send(attempt):
        same = Attempt.objects.filter(learner=attempt.learner_id, word=attempt.word_id)
        same.filter(flaw=NO_EXAMPLE, decision="").update(sent_for_review_at=None)
        send_for_review(attempt)


def mark_reply_seen(attempt: Attempt) -> None:
    attempt.rulings.filter(undone_at=None, seen_at=None).update(seen_at=timezone.now())


def _about_sound(attempt: Attempt, *, is_shown: bool) -> dict[str, Any]:
    """The tiles, and a hint for the worst sound."""
    sounds = list(attempt.sounds.all()) if is_shown else []
    wrong = [sound for sound in sounds if sound.outcome == Sound.NO_MATCH]
    worst = min(wrong, key=lambda sound: sound.score, default=None)
    shown = tiles.of_attempt(attempt.word, sounds, hinted=worst)
    return {
        "tiles": shown,
        "worst": next((tile for tile in shown if tile.is_hinted), None),
        "sounded_different": is_shown and attempt.sound == Sound.NO_MATCH,
        "sound_hint": worst
        and sound_hints.for_sound(
            worst.symbol, worst.heard_as, is_sure=attempt.sound == Sound.NO_MATCH
        ),
        "sound_stood_down": SOUND_STOOD_DOWN.get(SoundFlaw(attempt.sound_flaw))
        if attempt.sound_flaw and attempt.flaw != NO_EXAMPLE
        else None,
    }


def _place(hint: Hint) -> str:
    return str(PLACE_NAMES.get(hint.place, "")) if hint.kind in PLACED else ""
