"""The voice: whether it was on, and pictures of its strength and height.

See docs/contributor/voice.md.
"""

from typing import Any

from django.utils.translation import gettext_lazy as _

from tutor.analysis import api
from tutor.curriculum.models import Reference
from tutor.practice.models import AttemptTrack, Voice

RANGE_RECORDINGS = 10  # a speaker's range of pitch is taken from this many, their latest; a guess

SENTENCES = {
    Voice.HEARD: _("Your voice was on."),
    Voice.SILENT: _("Your lips moved, but no voice came."),
    Voice.MUTED: _("The microphone is muted. Voice not checked."),
    Voice.TOO_NOISY: _("The room is too noisy. Not sure about your voice."),
    Voice.OUT_OF_STEP: _("I heard a voice, but it may not be yours."),
    Voice.NOT_CHECKED: _("No sound came. Voice not checked."),
}


def attempt_picture(track: AttemptTrack, start: float, end: float) -> dict[str, Any] | None:
    if not track.voice:
        return None
    heard = AttemptTrack.objects.filter(
        attempt__learner=track.attempt.learner_id, attempt__voice=Voice.HEARD
    )
    others = heard.exclude(pk=track.pk).order_by("-attempt__created_at")
    latest = others.values_list("voice", flat=True)[:RANGE_RECORDINGS]
    return api.voice_picture(track.voice, [curves for curves in latest if curves], start, end)


def reference_picture(reference: Reference, start: float, end: float) -> dict[str, Any] | None:
    if not reference.voice:
        return None
    voiced = Reference.objects.in_use().filter(speaker=reference.speaker_id, voice__isnull=False)
    others = voiced.exclude(pk=reference.pk).order_by("-created_at")
    latest = others.values_list("voice", flat=True)[:RANGE_RECORDINGS]
    return api.voice_picture(reference.voice, [curves for curves in latest if curves], start, end)
