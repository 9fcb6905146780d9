"""Stretch and point dynamics (Mazuera and Tian, section 2.1), and plain measures of the lips.

Each takes frontal shapes (..., landmarks.COUNT, 2) from `pose.frontal`, in face sizes.
"""

import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks


def _distance(shapes: Array, one: int, other: int) -> Array:
    a, b = landmarks.at(one, other)
    return np.asarray(np.linalg.norm(shapes[..., a, :] - shapes[..., b, :], axis=-1))


def stretch(shapes: Array) -> Array:
    """The 35 distances from the 7 upper to the 5 lower points of the outer contour."""
    top, bottom = shapes[..., landmarks.PAPER_TOP, :], shapes[..., landmarks.PAPER_BOTTOM, :]
    distances = np.linalg.norm(top[..., :, None, :] - bottom[..., None, :, :], axis=-1)
    return np.asarray(distances.reshape(*shapes.shape[:-2], 35))


def s1(shapes: Array) -> Array:
    """The "lip moving degree": the sum of the stretch dynamics (section 2.2)."""
    return np.asarray(stretch(shapes).sum(axis=-1))


def point(shapes: Array) -> Array:
    """The 19 points' coordinates, the mouth's width and the height of each lip: 41 values."""
    coordinates = shapes[..., landmarks.PAPER, :].reshape(*shapes.shape[:-2], 38)
    sizes = [width(shapes), _distance(shapes, 0, 13), _distance(shapes, 14, 17)]
    return np.concatenate([coordinates, np.stack(sizes, axis=-1)], axis=-1)


def opening(shapes: Array) -> Array:
    """The gap between the lips at their middle; about 0 when they are closed."""
    upper, lower = landmarks.at(13, 14)
    return shapes[..., lower, 1] - shapes[..., upper, 1]


def width(shapes: Array) -> Array:
    """From one corner of the mouth to the other."""
    return _distance(shapes, 61, 291)
