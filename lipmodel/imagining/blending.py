"""How neighbouring sounds share the mouth, after Cohen and Massaro (1993).

Each sound has a target, and a pull that fades either side of it. The mouth is the mean of the
targets, weighed by their pulls. So a p insists on closing, and a k takes the shape of its vowel.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special

from lipmodel.arrays import Array
from lipmodel.face import appearance, landmarks
from lipmodel.features.encoder import LIP_SHAPES, shapes_of
from lipmodel.imagining.pacing import Timed
from lipmodel.models import Weights

TARGETS = (*LIP_SHAPES, "before")
AFTER, BEFORE = 0, len(TARGETS) - 1  # the silences, of which the first is the encoder's "rest"

# GRID lacks these sounds, or has too few. SH, ZH and CH share the target of its J, and NG of its G.
STAND_INS = {"OY": ("AO", "IH"), "ER": ("R", "R"), "UH": ("UW", "AH")}
FIRST_PART = 0.6  # of a sound that glides between two targets, as in the encoder's training

_POINTS = 2 * landmarks.COUNT
GROUPS = np.concatenate([np.tile([0, 1], landmarks.COUNT), np.full(appearance.SHAPE, 2)])
"""Which pull each value of a pose follows: that across the face, up and down, or of the light."""


def pose(shapes: Array, looks: Array) -> Array:
    """Landmarks and looks as one row for each step."""
    return np.hstack([shapes.reshape(-1, _POINTS), looks])


def shapes_and_looks(poses: Array) -> tuple[Array, Array]:
    return poses[:, :_POINTS].reshape(len(poses), -1, 2), poses[:, _POINTS:]


def gestures(sounds: Sequence[Timed]) -> tuple[Array, Array]:
    """The target of each part of `sounds`, and its start and end."""
    targets: list[int] = []
    spans: list[tuple[float, float]] = []
    for index, sound in enumerate(sounds):
        shapes = [
            s for part in STAND_INS.get(sound.symbol, [sound.symbol]) for s in shapes_of(part)
        ]
        if sound.symbol == "HH" and sounds[index + 1 :]:  # it is breath through the next shape
            shapes = list(shapes_of(sounds[index + 1].symbol)[:1])
        middle = [sound.start + FIRST_PART * (sound.end - sound.start)] * (len(shapes) - 1)
        targets += shapes
        spans += zip([sound.start, *middle], [*middle, sound.end], strict=True)
    return np.array(targets), np.array(spans, np.float32)


def log_pulls(times: Any, targets: Any, spans: Any, weights: Mapping[str, Any]) -> Any:
    """Shape (..., times, gestures, groups). It takes NumPy's arrays or PyTorch's."""
    middle, half = spans.mean(-1), (spans[..., 1] - spans[..., 0]) / 2
    strength, lead, before, after = (
        weights[name][targets][..., None, :, :] for name in ("strength", "lead", "before", "after")
    )
    since = (times[:, None] - middle[..., None, :])[..., None] + lead
    reach = half[..., None, :, None] + (since < 0) * before + (since >= 0) * after
    return strength - weights["fading"] * (1 + (since / reach) ** 2) ** 0.5


def poses(times: Array, targets: Array, spans: Array, weights: Weights, voice: int) -> Array:
    """One voice's mouth at `times`, shape (times, values). The first and last shape are held."""
    pulls = special.softmax(log_pulls(times, targets, spans, weights), axis=1)
    own = weights["targets"][voice, targets]
    found = np.empty((len(times), len(GROUPS)), np.float32)
    for group in range(pulls.shape[2]):
        found[:, group == GROUPS] = pulls[..., group] @ own[:, group == GROUPS]
    return found
