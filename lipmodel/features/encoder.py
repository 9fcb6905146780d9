"""Small temporal convolutions that name the lip shape of each step, whoever is speaking."""

import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import appearance, landmarks
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.models import Weights

LIP_SHAPES = {
    "rest": "SIL",
    "p": "P B M",
    "f": "F V",
    "th": "TH DH",
    "t": "T D N",
    "l": "L",
    "s": "S Z",
    "sh": "SH ZH CH JH",
    "k": "K G NG HH",
    "r": "R ER",
    "w": "W",
    "oo": "UW UH",
    "or": "OW AO OY",
    "ah": "AA AE",
    "uh": "AH",
    "eh": "EH",
    "ih": "IH",
    "ee": "IY Y",
}
"""The classes, in order, each with its ARPAbet sounds."""

_CLASS = {sound: i for i, sounds in enumerate(LIP_SHAPES.values()) for sound in sounds.split()}
_GLIDES = {"AY": ("AA", "IH"), "AW": ("AA", "OW"), "EY": ("EH", "IY"), "OW": ("AH", "OW")}

DILATIONS = (1, 1, 2)  # so each step sees four either side

# Frontal shapes are symmetric, so one half of the lips, chin and cheeks says it all.
_HALF = landmarks.at(
    *(61, 185, 40, 39, 37, 0, 146, 91, 181, 84, 17),
    *(78, 191, 80, 81, 82, 13, 95, 88, 178, 87, 14),
    *(164, 18, 200, 199, 152, 176, 172, 216, 212),
)
GROUPS = (slice(0, 62), slice(62, 102), slice(102, 134))
"""Where the shape, the brightness profile and the shading stand in `measurements`."""


def shapes_of(sound: str) -> tuple[int, ...]:
    """The class of LIP_SHAPES that an ARPAbet sound has, or the two that it glides between."""
    return tuple(_CLASS.get(part, 0) for part in _GLIDES.get(sound, (sound,)))


def measurements(motion: Motion) -> Array:
    """The GROUPS and then the opening, shape (steps, 135)."""
    shape = motion.shapes[:, _HALF].reshape(len(motion), -1)
    profile, shading = motion.looks[:, appearance.PROFILE], motion.looks[:, appearance.SHADING]
    return np.column_stack([shape, profile, shading, dynamics.opening(motion.shapes)])


def inputs(measured: Array, spreads: Array) -> Array:
    """The networks' inputs, from measurements of shape (..., steps, 135).

    Each group has its mean removed and is scaled by how much it moves, so that neither a face's
    look nor the size of its movements counts. `spreads` is each group's usual spread. The opening
    is not centred, because closed lips are closed on every face.
    """
    parts = []
    for group, spread in zip(GROUPS, spreads, strict=True):
        change = (measured[..., group] - measured[..., group].mean(axis=-2, keepdims=True)) / spread
        liveliness = np.sqrt(np.mean(change**2, axis=(-2, -1), keepdims=True))
        parts.append(change / (liveliness + 0.1) ** 0.85)
    parts.append(3 * np.tanh(20 * np.maximum(measured[..., -1:], 0)) - 1.5)
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def encode(measured: Array, weights: Weights) -> tuple[Array, Array]:
    """Each step's scores for LIP_SHAPES, and the hidden layers of all the networks side by side.

    Every weight has the networks on its first axis.
    """
    last, index = len(measured) - 1, np.arange(len(measured))[:, None]
    hidden = np.maximum(inputs(measured, weights["spreads"]) @ weights["in"] + weights["in+"], 0)
    for layer, dilation in enumerate(DILATIONS):
        around = hidden[:, np.clip(index + np.array([-dilation, 0, dilation]), 0, last)]
        mixed = around.reshape(*hidden.shape[:2], -1) @ weights[f"{layer}"] + weights[f"{layer}+"]
        hidden = hidden + np.maximum(mixed, 0)
    scores = (hidden @ weights["out"] + weights["out+"]).mean(axis=0)
    return scores - scores.mean(axis=1, keepdims=True), np.hstack(list(hidden))
