"""An attempt's verdicts, and the one result that they make together.

A ruling outranks the result: see `success.py`.
"""

from django.db import models
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import Counts
from tutor.analysis.results import NO_EXAMPLE, POOR_EXAMPLE


class Outcome(models.TextChoices):
    """The lips' verdict."""

    MATCH = "match", _("Lips matched")
    NO_MATCH = "no_match", _("Not yet")
    UNSURE = "unsure", _("Not sure")
    UNUSABLE = "unusable", _("Could not check")


class Voice(models.TextChoices):
    """Whether the learner's voice was on, whatever it said."""

    NOT_CHECKED = "not_checked", _("Voice not checked")
    HEARD = "heard", _("Voice on")
    SILENT = "silent", _("No voice")
    MUTED = "muted", _("Microphone muted")
    TOO_NOISY = "too_noisy", _("Too noisy to tell")
    OUT_OF_STEP = "out_of_step", _("Maybe another voice")


class Sound(models.TextChoices):
    """The sound's verdict."""

    NOT_CHECKED = "not_checked", _("Sound not checked")
    MATCH = "match", _("Sound matched")
    NO_MATCH = "no_match", _("Sound not yet")
    UNSURE = "unsure", _("Not sure of the sound")


class SoundFlaw(models.TextChoices):
    """Why the sound was not checked, though it was to count."""

    NO_SOUND = "no_sound", _("No sound came with the video")
    MUTED = "muted", _("The microphone was muted")
    SILENT = "silent", _("There was no voice")
    TOO_NOISY = "too_noisy", _("The room was too noisy")
    OUT_OF_STEP = "out_of_step", _("The sound did not go with the lips")
    # These two are not the learner's to mend, so lips with voice count instead.
    MODEL_MISSING = "model_missing", _("The speech model is not installed")
    NO_EXAMPLE = "no_example", _("The word has no recording with clear sound")


class Result(models.TextChoices):
    MATCH = "match", _("Matched")
    HALF_WAY = "half_way", _("Lips matched, sound not yet")
    NO_VOICE = "no_voice", _("Lips matched, no voice")
    NO_MATCH = "no_match", _("Not yet")
    LIPS_ONLY = "lips_only", _("Lips matched, sound not checked")
    SOMEONE_ELSE = "someone_else", _("Not sure who spoke")
    UNSURE = "unsure", _("Not sure")
    UNUSABLE = "unusable", _("Could not check")

    @property
    def counts_as(self) -> Outcome:
        """A match is a success and no match a miss. The other two count as nothing."""
        return next(outcome for outcome, results in COUNTED_AS.items() if self in results)


COUNTED_AS = {
    Outcome.MATCH: (Result.MATCH,),
    Outcome.NO_MATCH: (Result.HALF_WAY, Result.NO_VOICE, Result.NO_MATCH),
    Outcome.UNSURE: (Result.LIPS_ONLY, Result.SOMEONE_ELSE, Result.UNSURE),
    Outcome.UNUSABLE: (Result.UNUSABLE,),
}


# For instructors: what made the lips' verdict unsure.
FLAW_NAMES = {
    "two_speakers": _("two people spoke"),
    "face_lost": _("the face was out of sight"),
    "mouth_covered": _("the mouth was covered"),
    "camera_froze": _("the camera froze"),
    "low_frame_rate": _("the video was jerky"),
    "face_small": _("the face was small"),
    "face_turned": _("the face was turned"),
    "poor_light": _("the light was poor"),
    "head_moving": _("the head turned"),
    POOR_EXAMPLE: _("every example of the word has a flaw"),
    NO_EXAMPLE: _("the word has no example"),
}
GOOD_VIDEO = ("", POOR_EXAMPLE, NO_EXAMPLE)  # the flaws that are not the attempt's own


def combine(
    counts: str, *, lips: str, voice: str, sound: str, sound_flaw: str, flaw: str = ""
) -> Result:
    """The result of an attempt. docs/instructor/voice.md has this as a table."""
    if counts == Counts.LIPS or lips == Outcome.UNUSABLE:
        return Result(lips)
    if counts == Counts.VOICE:
        if lips != Outcome.MATCH or voice == Voice.HEARD:
            return Result(lips)
        return Result.NO_VOICE if voice == Voice.SILENT else Result.LIPS_ONLY
    if flaw == "two_speakers":  # the sound may be either's
        return Result.SOMEONE_ELSE
    if sound == Sound.MATCH:
        return Result.SOMEONE_ELSE if lips == Outcome.NO_MATCH else Result.MATCH
    if sound == Sound.NO_MATCH:
        return Result.HALF_WAY if lips == Outcome.MATCH else Result.NO_MATCH
    if lips == Outcome.MATCH:
        return Result.LIPS_ONLY
    return Result.SOMEONE_ELSE if sound_flaw == SoundFlaw.OUT_OF_STEP else Result(lips)
