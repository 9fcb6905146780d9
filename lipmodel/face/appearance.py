"""Light and shade of the mouth, which show the teeth and tongue that landmarks miss.

Every value is the same for a mirrored picture, and relative to the mouth's mean brightness.
"""

import cv2
import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks, pose
from lipmodel.video import Box, Frame

PROFILE = slice(0, 40)
"""Brightness at 10 depths from the upper lip to below the lower, along 4 pairs of lines."""
SHADING = slice(40, 72)
"""The 8 x 4 coarsest symmetric cosine waves of the mouth's log brightness."""
SHAPE = (72,)

_COLUMNS, _ROWS = 64, 48
_MIDDLE = np.s_[5:43, 5:59]
# Each line crosses the upper lip's outer and inner edge, then the lower lip's inner and outer.
_LINES = np.array(
    [
        [landmarks.at(0, 13, 14, 17), landmarks.at(0, 13, 14, 17)],
        [landmarks.at(37, 82, 87, 84), landmarks.at(267, 312, 317, 314)],
        [landmarks.at(39, 81, 178, 181), landmarks.at(269, 311, 402, 405)],
        [landmarks.at(40, 80, 88, 91), landmarks.at(270, 310, 318, 321)],
    ]
)
_DEPTHS = np.array(
    [
        [0.5, 0.5, 0, 0],
        [0.15, 0.85, 0, 0],
        *([0, 1 - share, share, 0] for share in (0.1, 0.3, 0.5, 0.7, 0.9)),
        [0, 0, 0.85, 0.15],
        [0, 0, 0.5, 0.5],
        [0, 0, -0.3, 1.3],
    ]
)


def _cosines(length: int, orders: range) -> Array:
    waves = np.cos(np.outer(orders, np.arange(length) + 0.5) * np.pi / length)
    return np.asarray(waves / np.sqrt(length * np.sum(waves**2, axis=1, keepdims=True)), np.float32)


_DOWN, _ACROSS = _cosines(38, range(8)), _cosines(54, range(0, 8, 2))


def mouth_box(points: Array) -> Box:
    """A 4 by 3 box on the mouth, one face size wide."""
    x, y = points[landmarks.OUTER, :2].mean(axis=0).tolist()
    width = float(pose.size(points))
    return Box(x, y, width, 0.75 * width, pose.tilt(points))


def measure(frame: Frame, points: Array, box: Box) -> Array:
    """PROFILE and SHADING of the mouth that `points` outline, in their `mouth_box`."""
    grey = frame.grey(box, _COLUMNS, _ROWS)
    grey /= max(cv2.mean(grey[_MIDDLE])[0], 1.0)
    to_view = cv2.invertAffineTransform(box.matrix(_COLUMNS, _ROWS)[:2])
    lines = points[_LINES.reshape(8, 4).T, :2] @ to_view[:, :2].T + (to_view[:, 2] - 0.5)
    places = (_DEPTHS @ lines.reshape(4, 16)).reshape(10, 8, 2).astype(np.float32)
    x, y = cv2.split(places)
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    profile = cv2.remap(smooth, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    shading = _DOWN @ np.log(grey[_MIDDLE] + 0.25) @ _ACROSS.T
    paired = (profile[:, ::2] + profile[:, 1::2]) / 2
    return np.concatenate([paired, shading], axis=None, dtype=np.float16)


def contrast(looks: Array) -> Array:
    """How far the lips' brightness lies from the mean around them, for `looks` (steps, *SHAPE)."""
    lips = looks[:, PROFILE].reshape(len(looks), len(_DEPTHS), -1)[:, :-1]
    return np.asarray(np.sqrt(np.mean((lips - 1) ** 2, axis=(1, 2))))


def lip_line(looks: Array) -> Array:
    """How much darker than that mean it is where the lips meet, or between them."""
    between = looks[:, PROFILE].reshape(len(looks), len(_DEPTHS), -1)[:, 1:-2]
    return np.asarray(1 - between.min(axis=1).mean(axis=1))


def relief(looks: Array) -> Array:
    """How much the brightness varies from the upper lip to the chin."""
    lines = looks[:, PROFILE].reshape(len(looks), len(_DEPTHS), -1)
    return np.asarray(lines.std(axis=1).mean(axis=1))
