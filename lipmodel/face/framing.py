"""Is the camera set up well enough for a take? One picture is enough to tell."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks, pose, tracking
from lipmodel.video import Box, Frame

# These are guesses.
LEAST_LIGHT = 45  # out of 255, in the face's brightest parts, so that dark skin is not called dim
# The light is behind a face if a quarter of the picture is this bright, and so many times as bright
# as the face's brightest parts.
GLARE, GLARE_RATIO = 235, 2.2
SIZE_TO_SPARE = 1.1  # so that leaning back a little does not spoil the take
MOUTH_ROOM = 0.4  # face sizes from the mouth to any edge of the picture, for the jaw to drop


class Advice(StrEnum):
    SHOW_FACE = "show_face"
    COME_CLOSER = "come_closer"
    FACE_CAMERA = "face_camera"
    MORE_LIGHT = "more_light"
    BACK_LIGHT = "back_light"


@dataclass(frozen=True)
class Face:
    """In upright pixels. `size` is about the distance between the eyes' outer corners."""

    x: float
    y: float
    size: float
    mouth_x: float
    mouth_y: float

    @classmethod
    def of(cls, points: Array) -> "Face":
        x, y = points[landmarks.FACE_EDGE, :2].mean(axis=0).tolist()
        mouth_x, mouth_y = points[landmarks.OUTER, :2].mean(axis=0).tolist()
        return cls(x, y, float(pose.size(points)), mouth_x, mouth_y)


@dataclass(frozen=True)
class Framing:
    advice: Advice | None
    face: Face | None
    others: tuple[Face, ...] = ()


def framing(frame: Frame) -> Framing:
    """Check the camera's set-up from one picture.

    Parameters
    ----------
    frame : Frame
        As `decode_picture` gives.

    Returns
    -------
    Framing
        `advice`, the one thing to put right or None; `face`, where the nearest is or None; and
        `others`, the faces beside it, any of which may be the one to speak.
    """
    points = tracking.Tracker()(frame)
    if points is None:
        is_dim = _light(frame, frame.whole, 95) < LEAST_LIGHT
        return Framing(Advice.MORE_LIGHT if is_dim else Advice.SHOW_FACE, None)
    face = Face.of(points)
    room = min(face.mouth_x, frame.whole.width - face.mouth_x, frame.whole.height - face.mouth_y)
    light = _light(frame, Box(face.x, face.y, 1.2 * face.size, 1.5 * face.size), 95)
    faults = {
        Advice.BACK_LIGHT: _light(frame, frame.whole, 75) > max(GLARE, GLARE_RATIO * light),
        Advice.MORE_LIGHT: light < LEAST_LIGHT,
        Advice.SHOW_FACE: room < MOUTH_ROOM * face.size,
        Advice.COME_CLOSER: face.size < SIZE_TO_SPARE * pose.POOR_SIZE,
        Advice.FACE_CAMERA: pose.turn_degrees(points) > pose.POOR_TURN,
    }
    advice = next((advice for advice, found in faults.items() if found), None)
    others = [
        Face.of(points) for _, points in tracking.other_faces(frame, [tracking.around(points)])
    ]
    near = [other for other in others if other.size >= pose.BYSTANDER_SHARE * face.size]
    return Framing(advice, face, tuple(near))


def _light(frame: Frame, box: Box, percentile: float) -> float:
    return float(np.percentile(frame.grey(box, 32, 32), percentile))
