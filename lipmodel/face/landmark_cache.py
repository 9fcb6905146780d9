"""Landmarks without FaceMesh, for a mouth that looks like a blend of frames already tracked.

Speech returns to a few shapes again and again. If the mouth's picture is a weighted mean of
remembered pictures, give or take a small move of the head, its landmarks are the same mean of
theirs. Any shape that is new, such as the first closure of the lips, is left to FaceMesh.
"""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks, pose
from lipmodel.video import Box, Frame

# These are guesses. scripts/bench every_frame measures what the cache costs in accuracy.
MOST_REMEMBERED = 24  # frames
MOST_NOVELTY = 0.11  # the share of the picture's contrast that the blend may leave unexplained
LOCALITY = 0.1  # how strongly near pictures are preferred to a clever blend of far ones
MOST_MOVE = 1.0  # pixels of the small picture, from one frame to the next
_SIDE = 20
_NOSE_BASE = landmarks.at(2, 98, 327)


def _below_the_nose(points: Array) -> Box:
    """A square from the nostrils to the chin, which moves with the head and not with the jaw."""
    size, tilt = float(pose.size(points)), pose.tilt(points)
    x, y = points[_NOSE_BASE, :2].mean(axis=0) + 0.27 * size * np.array(
        [-np.sin(tilt), np.cos(tilt)]
    )
    return Box(float(x), float(y), 0.85 * size, 0.85 * size, tilt)


def _picture(frame: Frame, box: Box) -> Array:
    grey = cv2.GaussianBlur(frame.grey(box, 2 * _SIDE, 2 * _SIDE), (5, 5), 0)[::2, ::2]
    shade = np.log(grey + (0.25 * cv2.mean(grey)[0] + 1))
    mean, std = (value.item() for value in cv2.meanStdDev(shade))
    return np.asarray((shade - mean) / (std + 0.01))  # so that skin and light do not matter


def _to_picture(box: Box) -> tuple[Array, Array]:
    """The matrix and offset that take landmarks from the box's own frame to upright pixels."""
    cos, sin = np.cos(box.angle), np.sin(box.angle)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return box.width * turn, np.array([box.x, box.y, 0])


class Memory:
    """The latest tracked frames of one face."""

    def __init__(self) -> None:
        self._pictures: deque[Array] = deque(maxlen=MOST_REMEMBERED)
        self._points: deque[Array] = deque(maxlen=MOST_REMEMBERED)
        self._box: Box | None = None

    def remember(self, frame: Frame, points: Array) -> None:
        self._box = _below_the_nose(points)
        matrix, offset = _to_picture(self._box)
        self._pictures.append(_picture(frame, self._box).ravel())
        self._points.append(((points - offset) @ matrix.T / self._box.width**2).ravel())

    def recall(self, frame: Frame) -> Array | None:
        """The landmarks in `frame`, or None if it shows something new."""
        if self._box is None:
            return None
        picture = _picture(frame, self._box)
        slopes = [cv2.Sobel(picture, -1, x, 1 - x, ksize=1, scale=0.5).ravel() for x in (1, 0)]
        basis = np.vstack([np.array(self._pictures) - picture.ravel(), slopes], dtype=float)
        # The weights that sum to one and leave the least, as in locally linear embedding.
        gram = basis @ basis.T / picture.size
        gram += np.diag(LOCALITY * gram.diagonal() + 1e-7)
        is_weight = np.arange(len(gram)) < len(self._pictures)
        solution = np.linalg.solve(gram, is_weight.astype(float))
        left_over = 1 / solution[:-2].sum()
        weights, move = solution[:-2] * left_over, solution[-2:] * -left_over
        if left_over > MOST_NOVELTY**2 or np.abs(move).max() > MOST_MOVE:
            return None
        matrix, offset = _to_picture(self._box)
        offset[:2] += move / _SIDE @ matrix[:2, :2]
        self._box = replace(self._box, x=float(offset[0]), y=float(offset[1]))
        blend = (weights @ np.array(self._points)).reshape(-1, 3)
        return np.asarray(blend @ matrix + offset, np.float32)
