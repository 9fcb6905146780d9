"""Is the camera set up well enough for a take? One picture is enough to tell."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from lipmodel.face import landmarks, pose, tracking
from lipmodel.video import Box, Frame

# These are guesses.
LEAST_LIGHT = 45  # out of 255, in the face's brightest parts, so that dark skin is not called dim
SIZE_TO_SPARE = 1.1  # so that leaning back a little does not spoil the take
MOUTH_ROOM = 0.4  # face sizes from the mouth to any edge of the picture, for the jaw to drop


class Advice(StrEnum):
    SHOW_FACE = "show_face"
    COME_CLOSER = "come_closer"
    FACE_CAMERA = "face_camera"
    MORE_LIGHT = "more_light"


@dataclass(frozen=True)
class Face:
    """In upright pixels. `size` is about the distance between the eyes' outer corners."""

    x: float
    y: float
    size: float
    mouth_x: float
    mouth_y: float


@dataclass(frozen=True)
class Framing:
    advice: Advice | None
    face: Face | None


def framing(frame: Frame) -> Framing:
    """Check the camera's set-up from one picture.

    Parameters
    ----------
    frame : Frame
        As `decode_picture` gives.

    Returns
    -------
    Framing
        `advice`, the one thing to put right or None; and `face`, where it is or None.
    """
    points = tracking.Tracker()(frame)
    if points is None:
        return Framing(Advice.MORE_LIGHT if _is_dim(frame, frame.whole) else Advice.SHOW_FACE, None)
    x, y = points[landmarks.FACE_EDGE, :2].mean(axis=0).tolist()
    mouth_x, mouth_y = points[landmarks.OUTER, :2].mean(axis=0).tolist()
    size = float(pose.size(points))
    room = min(mouth_x, frame.whole.width - mouth_x, frame.whole.height - mouth_y)
    faults = {
        Advice.MORE_LIGHT: _is_dim(frame, Box(x, y, 1.2 * size, 1.5 * size)),
        Advice.SHOW_FACE: room < MOUTH_ROOM * size,
        Advice.COME_CLOSER: size < SIZE_TO_SPARE * pose.POOR_SIZE,
        Advice.FACE_CAMERA: pose.turn_degrees(points) > pose.POOR_TURN,
    }
    advice = next((advice for advice, found in faults.items() if found), None)
    return Framing(advice, Face(x, y, size, mouth_x, mouth_y))


def _is_dim(frame: Frame, box: Box) -> bool:
    return bool(np.percentile(frame.grey(box, 32, 32), 95) < LEAST_LIGHT)
