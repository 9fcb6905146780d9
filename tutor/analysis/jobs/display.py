"""Turns stored tracks into what pages draw. Each function returns plain JSON."""

from typing import Any

import numpy as np

import lipmodel
from lipmodel.arrays import RATE, Array, interpolate
from lipmodel.face import landmarks
from tutor.analysis.jobs import clip_cache
from tutor.analysis.results import Asked, Clip

SHOWN_REST_SECONDS = 0.32  # either side of the speech; chosen by eye
LONGEST_SHOWN_SECONDS = 20  # a guess, which bounds the size of a reply
_CHIN = landmarks.at(152)[0]


def mouth(clip: Clip) -> dict[str, Any]:
    """A take as static/js/mouth.js draws it, 25 shapes a second from `start`.

    Each of `places` is [a, b, x, y]: the turn and scale (a + bi) and the shift that take the
    video's pixels to the shape's units.
    """
    take = clip_cache.utterance(clip)
    recording, start = take.recording, max(take.start - SHOWN_REST_SECONDS, 0)
    end = min(take.end + SHOWN_REST_SECONDS, recording.duration, start + LONGEST_SHOWN_SECONDS)
    shown = recording.cut(start, end)
    shapes = _in_mouth_widths(shown.motion.shapes, recording.motion.shapes)
    outlines = lipmodel.outlines(shown)
    pixels = interpolate(outlines.outer, outlines.times, start + np.arange(len(shapes)) / RATE)
    jaws = shapes[:, _CHIN, 1] - shapes[:, _CHIN, 1].min()
    return {
        "start": start + _origin(clip, take),
        "size": _plain(np.asarray(outlines.picture_size)),
        "places": _plain(_places(pixels, shapes[:, landmarks.OUTER]), digits=6),
        "shapes": [
            {
                "outer": _plain(shape[landmarks.OUTER]),
                "inner": _plain(shape[landmarks.INNER]),
                "jaw": _plain(jaw),
            }
            for shape, jaw in zip(shapes, jaws, strict=True)
        ],
    }


def comparison(attempt: Clip, reference: Clip, asked: Asked | None) -> dict[str, Any]:
    """Both mouths, and the alignment. Pairs are in the order attempt, reference."""
    both = clip_cache.utterance(attempt), clip_cache.utterance(reference)
    alignment = lipmodel.align(*both)
    differed, origin = alignment.differed, _origin(reference, both[1])
    shown_at = _shown_at(asked, *both) if asked else {}
    return {
        "attempt": mouth(attempt),
        "reference": mouth(reference),
        "times": _plain(alignment.times + np.array([0, origin])),
        "opening": _plain(alignment.opening),
        "width": _plain(alignment.width),
        "differed": differed and [differed.start, differed.end],
        "shown_at": {kind: time + origin for kind, time in shown_at.items()},
    }


def _origin(clip: Clip, take: "lipmodel.Utterance") -> float:
    """Where in the video the take's own times start. A prepared take is only an excerpt."""
    return clip.start - take.start if clip.is_prepared else 0.0


def _shown_at(
    asked: Asked, attempt: "lipmodel.Utterance", reference: "lipmodel.Utterance"
) -> dict[str, float]:
    """When this reference makes each hint's shape. It need not be the one that gave the hint."""
    return {
        kind: lipmodel.example_moment(
            kind, time, attempt, reference, text=asked.word, language=asked.language
        )
        for kind, time in asked.hints.items()
        if kind in list(lipmodel.HintKind)
    }


def _in_mouth_widths(shapes: Array, whole_recording: Array) -> Array:
    """Scale `shapes` by the mouth's usual width, so that a child's outline fits an adult's."""
    right, left = np.median(whole_recording[:, landmarks.OUTER], axis=0)[[0, 10]]
    centre = np.median(whole_recording[:, landmarks.INNER[5]], axis=0)
    return np.asarray((shapes - centre) / max(left[0] - right[0], 0.1))


def _places(pixels: Array, shapes: Array) -> Array:
    """The similarity that best takes each outline in `pixels` to its frontal shape."""
    source, target = pixels @ (1, 1j), shapes @ (1, 1j)
    centred = source - source.mean(axis=1, keepdims=True)
    turn = (centred.conj() * target).sum() / max((np.abs(centred) ** 2).sum(), 1e-9)
    shift = target.mean(axis=1) - turn * source.mean(axis=1)
    return np.column_stack(np.broadcast_arrays(turn.real, turn.imag, shift.real, shift.imag))


def _plain(values: Array, digits: int = 3) -> Any:
    return np.round(np.asarray(values, float), digits).tolist()
