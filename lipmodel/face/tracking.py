"""Finds the speaker's face and its landmarks. The only module that imports MediaPipe."""

import contextlib
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import mediapipe as mp
import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks, pose
from lipmodel.face.landmark_cache import Memory
from lipmodel.video import Box, Frame

MESH_SIDE = 192  # pixels that FaceMesh looks at
SEARCH_SIDES = {"Short": 128, "Full": 192}  # and each of the detectors
FACE_MARGIN = 1.5  # FaceMesh expects a picture this many times as wide as the face

# These are guesses.
BRIGHTNESS = 125  # dim faces are lifted to this, so that light and skin matter less
MOST_GAIN = 8  # the most that a dim face is brightened by
FIT_EVERY_S = 1.0  # FaceMesh runs this often at least, however familiar the mouth looks
SEARCH_EVERY_S = 3.0  # how often to look for a nearer face
BYSTANDER_SHARE = 0.65  # a face smaller than this share of the speaker's is somebody behind them

# FaceMesh's own graph remembers the last face that it saw. Its two halves are stateless, so used
# apart they stay warm and serve any number of recordings, each with the same result as alone.
_MESH = """
input_stream: "image"  input_stream: "box"  output_stream: "result"
executor { type: "ApplicationThreadExecutor" }
node {
  calculator: "FaceLandmarkCpu"
  input_stream: "IMAGE:image"  input_stream: "ROI:box"
  input_side_packet: "WITH_ATTENTION:refine"  output_stream: "LANDMARKS:result"
}"""
_DETECTOR = """
input_stream: "image"  output_stream: "result"
executor { type: "ApplicationThreadExecutor" }
node { calculator: "%s"  input_stream: "IMAGE:image"  output_stream: "DETECTIONS:result" }"""

warnings.filterwarnings("ignore", r"SymbolDatabase\.GetPrototype", UserWarning)


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Hide what MediaPipe's C++ prints as it loads a model; it has no setting for that."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class _Graph:
    """A MediaPipe graph as a function of one picture."""

    def __init__(self, config: str, sides: dict[str, Any], inputs: dict[str, Any]) -> None:
        mp.resource_util.set_resource_dir(str(Path(mp.__file__).parent.parent))
        self._inputs = inputs
        self._results: list[Any] = []
        self._clock = 0
        self._lock = threading.Lock()
        with _quiet():
            self._graph = mp.CalculatorGraph(graph_config=config)
            self._graph.observe_output_stream("result", lambda _, got: self._results.append(got))
            self._graph.start_run(sides)
            self(np.zeros((MESH_SIDE, MESH_SIDE, 3), np.uint8))

    def __call__(self, rgb: Array) -> Any:
        image = mp.packet_creator.create_image_frame(rgb, image_format=mp.ImageFormat.SRGB)
        with self._lock:
            self._clock += 1
            for name, packet in {"image": image, **self._inputs}.items():
                self._graph.add_packet_to_input_stream(name, packet.at(self._clock))
            self._graph.wait_until_idle()
            return self._results.pop() if self._results else None


@cache
def _mesh() -> _Graph:
    from mediapipe.framework.formats import rect_pb2

    whole = rect_pb2.NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)
    refine = mp.packet_creator.create_bool(True)
    return _Graph(_MESH, {"refine": refine}, {"box": mp.packet_creator.create_proto(whole)})


@cache
def _detector(reach: str) -> _Graph:
    return _Graph(_DETECTOR % f"FaceDetection{reach}RangeCpu", {}, {})


def warm_up() -> None:
    _mesh()
    _detector("Short")
    _detector("Full")


def _gain(frame: Frame, box: Box) -> float:
    level = float(frame.grey(box, 24, 24).mean())
    return min(max(BRIGHTNESS / max(level, 1.0), 1.0), MOST_GAIN)


def _faces(frame: Frame, reach: str) -> list[Box]:
    """Where the detector sees faces, largest first."""
    side = max(frame.whole.width, frame.whole.height)
    square = replace(frame.whole, width=side, height=side)
    rgb = frame.rgb(square, *[SEARCH_SIDES[reach]] * 2, gain=max(_gain(frame, square) * 0.7, 1))
    packet = _detector(reach)(rgb)
    boxes = []
    for face in mp.packet_getter.get_proto_list(packet) if packet else []:
        found, (right, left, *_) = (
            face.location_data.relative_bounding_box,
            face.location_data.relative_keypoints,
        )
        x = square.x + (found.xmin + found.width / 2 - 0.5) * side
        y = square.y + (found.ymin + found.height / 2 - 0.5) * side
        size = FACE_MARGIN * max(found.width, found.height) * side
        boxes.append(Box(x, y, size, size, float(np.arctan2(left.y - right.y, left.x - right.x))))
    return sorted(boxes, key=lambda box: -box.width)


def _fit(frame: Frame, box: Box, gain: float) -> Array | None:
    """The landmarks of the face in `box`, shape (landmarks.COUNT, 3), in upright pixels."""
    packet = _mesh()(frame.rgb(box, MESH_SIDE, MESH_SIDE, gain=gain))
    if packet is None:
        return None
    mesh = mp.packet_getter.get_proto(packet).landmark
    points = np.array([(p.x, p.y, p.z) for p in map(mesh.__getitem__, landmarks.MESH_INDICES)])
    matrix = box.matrix(1, 1)
    points[:, :2] = points[:, :2] @ matrix[:2, :2].T + matrix[:2, 2]
    points[:, 2] *= box.width
    return points.astype(np.float32)


def _around(points: Array) -> Box:
    top, chin, right, left = points[landmarks.FACE_EDGE, :2].astype(float)
    size = FACE_MARGIN * float(max(np.hypot(*(top - chin)), np.hypot(*(right - left))))
    x, y = (top + chin + right + left) / 4
    return Box(x, y, size, size, pose.tilt(points))


def shift(old: Box, new: Box) -> float:
    """How far a box moved, grew or turned, as a share of its size."""
    moved = np.hypot(new.x - old.x, new.y - old.y) + abs(new.width - old.width) / 2
    return float(moved / old.width + abs(new.angle - old.angle) / 4)


class Tracker:
    """Follows the nearest face through one recording."""

    def __init__(self) -> None:
        self._box: Box | None = None
        self._memory = Memory()
        self._gain = 1.0
        self._size = 0.0
        self._searched = self._seen = -np.inf

    def __call__(self, frame: Frame) -> Array | None:
        """The face's landmarks in `frame`, or None where there is no face."""
        points = self._memory.recall(frame) if frame.time - self._seen < FIT_EVERY_S else None
        if points is not None:
            return points
        points = None if self._box is None else self._follow(frame, self._box)
        if points is None or frame.time - self._searched >= SEARCH_EVERY_S:
            nearer = self._search(frame, following=points is not None)
            points = points if nearer is None else nearer
        if points is not None and self._box is not None:
            self._size, self._seen = self._box.width, frame.time
            self._memory.remember(frame, points)
        return points

    def _follow(self, frame: Frame, box: Box) -> Array | None:
        """Fit in `box`, and again wherever the face proves to be."""
        for _ in range(3):
            points = _fit(frame, box, self._gain)
            if points is None:
                return None
            better = _around(points)
            moved = shift(box, better)
            # A box that is left alone adds no jitter of its own to the landmarks.
            self._box = box = better if moved > 0.025 else box
            if moved < 0.08:
                break
        return points

    def _search(self, frame: Frame, *, following: bool) -> Array | None:
        self._searched = frame.time
        least = self._size * BYSTANDER_SHARE if frame.time - self._seen < SEARCH_EVERY_S else 0.0
        if following:
            least = self._size / BYSTANDER_SHARE
        for reach in ["Short"] if following else ["Short", "Full"]:
            for box in _faces(frame, reach)[:2]:
                if box.width < least:
                    break
                self._gain = _gain(frame, replace(box, width=box.width / 3, height=box.width / 3))
                rough = _fit(frame, box, self._gain)
                if rough is not None:
                    self._memory = Memory()  # it may be another face
                    return self._follow(frame, _around(rough))
        return None
