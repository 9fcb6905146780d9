"""What the pages' players are given: a reference to watch, or two mouths side by side."""

from typing import Any

from django.core.cache import cache
from django.urls import reverse

from tutor.analysis import Clip, api
from tutor.analysis.results import Asked
from tutor.curriculum import clips, imagining, synthetic_voices
from tutor.curriculum.models import Reference, Take, Word
from tutor.practice.attempts import retention, voices
from tutor.practice.models import Attempt, AttemptTrack


def watchable(word: Word) -> list[Reference]:
    """Each speaker's newest reference with a video. If none has one, a single one to be drawn.

    That is the imagined one if there is one, even for a starter, since the voice keeps its time.
    """
    references = Reference.objects.filter(word=word).select_related("speaker").defer("track")
    in_use = list(references.filter(pk__in=Take.objects.in_use().values("reference")))
    if filmed := {reference.speaker_id: reference for reference in in_use if reference.video}:
        return list(filmed.values())
    imagining.ensure(word)
    return list(references.active().filter(is_imagined=True)[:1]) or in_use[:1]


def shown_take(reference: Reference) -> Take | None:
    """Its first good take in use, or else any, so that past attempts stay whole."""
    takes = reference.takes.all()
    return min(takes, key=lambda take: (bool(take.retired_at), take.is_left_out), default=None)


def reference_mouth(take: Take) -> dict[str, Any]:
    # A take never changes, and a whole class asks for the same few.
    mouth = cache.get_or_set(f"mouth:{take.pk}", lambda: api.mouth(clips.one(take)))
    return {**(mouth or {}), **_media(take.reference)}


def beside_reference(track: AttemptTrack) -> dict[str, Any]:
    """Or alone, if the word has no take to compare with."""
    attempt = track.attempt
    watched = Reference.objects.filter(pk__in=[attempt.reference_id]).defer("track").first()
    reference = watched or next(iter(watchable(attempt.word)), None)
    take = shown_take(reference) if reference else None
    if take is None:
        return _compared(track, track.clip, None) | {"is_alone": True}
    hints = {
        h.kind: (h.start + h.end) / 2 for h in attempt.hints.all() if h.end and h.start is not None
    }
    asked = Asked(attempt.word.spoken, attempt.word.lesson.language, hints) if hints else None
    data = _compared(track, clips.one(take), None, asked)
    data["reference"] |= _media(take.reference)
    data["reference"]["voice"] = voices.reference_picture(
        take.reference, *_shown(data["reference"])
    )
    return data


def beside_attempt(track: AttemptTrack, earlier: AttemptTrack) -> dict[str, Any]:
    data = _compared(track, earlier.clip, _attempt_video(earlier.attempt))
    data["reference"]["is_silent"] = not earlier.attempt.has_sound
    data["reference"]["voice"] = voices.attempt_picture(earlier, *_shown(data["reference"]))
    return data


def _compared(
    track: AttemptTrack, other: Clip, other_video: str | None, asked: Asked | None = None
) -> dict[str, Any]:
    data = api.comparison(track.clip, other, asked)
    data["attempt"]["video"] = _attempt_video(track.attempt)
    data["attempt"]["is_coming"] = retention.is_being_made(track.attempt)
    data["attempt"]["is_silent"] = not track.attempt.has_sound
    data["attempt"]["voice"] = voices.attempt_picture(track, *_shown(data["attempt"]))
    data["reference"]["video"] = other_video
    return data


def _shown(mouth: dict[str, Any]) -> tuple[float, float]:
    return mouth["start"], mouth["start"] + len(mouth["shapes"]) / api.SHAPES_A_SECOND


def _media(reference: Reference) -> dict[str, Any]:
    video = reverse("curriculum:reference_video", args=[reference.pk]) if reference.video else None
    voiced = synthetic_voices.holder(reference)
    return {
        "video": video,
        "sound": voiced and reverse("curriculum:synthetic_voice", args=[voiced.pk]),
        "is_sound_slow": bool(voiced and not voiced.synthetic_voice),  # it is made when asked for
        "is_imagined": reference.is_imagined,
    }


def _attempt_video(attempt: Attempt) -> str | None:
    is_shown = retention.may_serve(attempt)
    return reverse("practice:attempt_video", args=[attempt.pk]) if is_shown else None
