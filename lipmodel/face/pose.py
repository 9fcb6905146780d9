"""Takes the head's place, size and turn out of its landmarks."""

import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks

# A face past the first of each pair is refused. Past the second, the verdict is unsure. Guesses.
LEAST_SIZE, POOR_SIZE = 30, 40  # pixels between the outer corners of the eyes
MOST_TURN, POOR_TURN = 38, 28  # degrees to the side
BYSTANDER_SHARE = 0.6  # a face smaller than this share of the largest is somebody behind; a guess

_RIGHT = landmarks.at(33, 133, 234, 98)
_LEFT = landmarks.at(263, 362, 454, 327)
_BROW = landmarks.at(10, 168)
_NOSE_BASE = landmarks.at(2, 98, 327)
_SPREAD_TO_EYES = 1.7  # an adult's outer eye corners are about this many skull spreads apart


def axes(points: Array) -> Array:
    """The head's own left, down and back as unit rows, shape (..., 3, 3)."""
    left = (points[..., _LEFT, :] - points[..., _RIGHT, :]).sum(axis=-2)
    left /= np.linalg.norm(left, axis=-1, keepdims=True)
    down = points[..., _NOSE_BASE, :].mean(axis=-2) - points[..., _BROW, :].mean(axis=-2)
    down -= left * (down * left).sum(axis=-1, keepdims=True)
    down /= np.linalg.norm(down, axis=-1, keepdims=True)
    return np.stack([left, down, np.cross(left, down)], axis=-2)


def size(points: Array) -> Array:
    """The face's unit of length in pixels: about the distance between the eyes' outer corners."""
    skull = points[..., landmarks.SKULL, :]
    count = len(landmarks.SKULL)
    centred = skull - skull.sum(axis=-2, keepdims=True) / count
    return np.asarray(_SPREAD_TO_EYES * np.sqrt((centred**2).sum(axis=(-2, -1)) / count))


def tilt(points: Array) -> float:
    """How far one face leans clockwise in the picture, in radians."""
    right, left = points[landmarks.EYES]
    return float(np.arctan2(left[1] - right[1], left[0] - right[0]))


def yaw_degrees(points: Array) -> Array:
    """How far the face is turned to one side; negative for the other."""
    return np.asarray(np.degrees(np.arcsin(axes(points)[..., 0, 2])))


def turn_degrees(points: Array) -> Array:
    """How far the face is turned to either side."""
    return np.abs(yaw_degrees(points))


def aligned(points: Array) -> Array:
    """Landmarks (..., points, 3) on the head's own axes, from the base of the nose, in `size`s."""
    centred = points - points[..., _NOSE_BASE, :].mean(axis=-2, keepdims=True)
    return np.asarray(centred @ axes(points).swapaxes(-1, -2) / size(points)[..., None, None])


def frontal(points: Array) -> Array:
    """The `aligned` landmarks seen from the front, shape (..., points, 2).

    Each point is averaged with its twin, so a mirrored picture gives the same shape.
    """
    flat = aligned(points)[..., :2]
    return np.asarray((flat + flat[..., landmarks.MIRROR, :] * (-1, 1)) / 2, np.float32)
