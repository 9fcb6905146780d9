"""Finds faces and their landmarks. The only module that imports MediaPipe."""

import contextlib
import locale
import os
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lipmodel.arrays import Array
from lipmodel.face import landmarks, pose
from lipmodel.face.landmark_cache import Memory
from lipmodel.video import Box, Frame

# MediaPipe imports sounddevice, which opens the machine's sound system, and fails on some servers.
# Nothing here needs it, and MediaPipe does without it.
sys.modules.setdefault("sounddevice", None)  # type: ignore[arg-type]
import mediapipe as mp  # noqa: E402

if sys.modules["sounddevice"] is None:
    del sys.modules["sounddevice"]

MESH_SIDE = 192  # pixels that FaceMesh looks at
SEARCH_SIDES = {"Short": 128, "Full": 192}  # and each of the detectors
FACE_MARGIN = 1.5  # FaceMesh expects a picture this many times as wide as the face

# These are guesses.
BRIGHTNESS = 125  # dim faces are lifted to this, so that light and skin matter less
MOST_GAIN = 8  # the most that a dim face is brightened by
FIT_EVERY_S = 1.0  # FaceMesh runs this often at least, however familiar the mouth looks
AWAY_S = 3.0  # until a face has been gone this long, a much smaller one is not taken for it
SAME_SHARE = 0.65  # of its size, that is
SAME_PLACE = 0.3  # boxes whose centres are nearer than this share of a width hold one face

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


@contextlib.contextmanager
def _paths_in_utf8() -> Iterator[None]:
    """MediaPipe gives its models' paths to C in UTF-8, and Windows reads them in the locale's."""
    before = locale.setlocale(locale.LC_CTYPE)
    if sys.platform == "win32":
        locale.setlocale(locale.LC_CTYPE, ".UTF8")
    try:
        yield
    finally:
        locale.setlocale(locale.LC_CTYPE, before)


class _Graph:
    """A MediaPipe graph as a function of one picture."""

    def __init__(self, config: str, sides: dict[str, Any], inputs: dict[str, Any]) -> None:
        mp.resource_util.set_resource_dir(str(Path(mp.__file__).parent.parent))
        self._inputs = inputs
        self._results: list[Any] = []
        self._clock = 0
        self._lock = threading.Lock()
        with _quiet(), _paths_in_utf8():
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


def detected(frame: Frame, reach: str) -> list[tuple[Box, float]]:
    """Where one of the detectors sees faces, and how sure it is of each."""
    side = max(frame.whole.width, frame.whole.height)
    square = replace(frame.whole, width=side, height=side)
    rgb = frame.rgb(square, *[SEARCH_SIDES[reach]] * 2, gain=max(_gain(frame, square) * 0.7, 1))
    packet = _detector(reach)(rgb)
    faces = []
    for face in mp.packet_getter.get_proto_list(packet) if packet else []:
        found, (right, left, *_) = (
            face.location_data.relative_bounding_box,
            face.location_data.relative_keypoints,
        )
        x = square.x + (found.xmin + found.width / 2 - 0.5) * side
        y = square.y + (found.ymin + found.height / 2 - 0.5) * side
        size = FACE_MARGIN * max(found.width, found.height) * side
        angle = float(np.arctan2(left.y - right.y, left.x - right.x))
        faces.append((Box(x, y, size, size, angle), face.score[0]))
    return faces


def _faces(frame: Frame, reach: str) -> list[Box]:
    """Largest first."""
    return sorted((box for box, _ in detected(frame, reach)), key=lambda box: -box.width)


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


def around(points: Array) -> Box:
    top, chin, right, left = points[landmarks.FACE_EDGE, :2].astype(float)
    size = FACE_MARGIN * float(max(np.hypot(*(top - chin)), np.hypot(*(right - left))))
    x, y = (top + chin + right + left) / 4
    return Box(x, y, size, size, pose.tilt(points))


def shift(old: Box, new: Box) -> float:
    """How far a box moved, grew or turned, as a share of its size."""
    moved = np.hypot(new.x - old.x, new.y - old.y) + abs(new.width - old.width) / 2
    return float(moved / old.width + abs(new.angle - old.angle) / 4)


def is_among(box: Box, others: Sequence[Box]) -> bool:
    """Whether one of `others` holds the same face as `box`."""
    return any(
        np.hypot(box.x - other.x, box.y - other.y) < SAME_PLACE * max(box.width, other.width)
        for other in others
    )


def other_faces(frame: Frame, known: Sequence[Box]) -> list[tuple["Tracker", Array]]:
    """A tracker and the landmarks of each face outside the `known` boxes, largest first."""
    found, taken = [], list(known)
    for box in _faces(frame, "Full"):
        tracker = Tracker()
        if not is_among(box, taken) and (points := tracker.start(frame, box, taken)) is not None:
            found.append((tracker, points))
            taken.append(box)
    return found


class Tracker:
    """Follows one face through a recording: the nearest, unless it is started on another."""

    def __init__(self) -> None:
        self.box: Box | None = None  # where the face was last seen
        self._memory = Memory()
        self._gain = 1.0
        self._seen = -np.inf

    def __call__(self, frame: Frame, taken: Sequence[Box] = ()) -> Array | None:
        """The face's landmarks in `frame`, or None. The faces in `taken` are other people's."""
        points = self._memory.recall(frame) if frame.time - self._seen < FIT_EVERY_S else None
        if points is not None:
            return points
        points = None if self.box is None else self._follow(frame, self.box, taken)
        if points is None:
            points = self._search(frame, taken)
        if points is not None:
            self._seen = frame.time
            self._memory.remember(frame, points)
        return points

    def start(self, frame: Frame, box: Box, taken: Sequence[Box]) -> Array | None:
        """Take up the face that a detector saw in `box`, if FaceMesh sees it too."""
        self._gain = _gain(frame, replace(box, width=box.width / 3, height=box.width / 3))
        rough = _fit(frame, box, self._gain)
        if rough is None:
            return None
        self._memory = Memory()  # it may be another face
        return self._follow(frame, around(rough), taken)

    def _follow(self, frame: Frame, box: Box, taken: Sequence[Box]) -> Array | None:
        """Fit in `box`, and again wherever the face proves to be."""
        for _ in range(3):
            points = _fit(frame, box, self._gain)
            if points is None or is_among(better := around(points), taken):
                return None
            moved = shift(box, better)
            # A box that is left alone adds no jitter of its own to the landmarks.
            self.box = box = better if moved > 0.025 else box
            if moved < 0.08:
                break
        return points

    def _search(self, frame: Frame, taken: Sequence[Box]) -> Array | None:
        is_near = self.box is not None and frame.time - self._seen < AWAY_S
        least = SAME_SHARE * self.box.width if self.box and is_near else 0.0
        for reach in SEARCH_SIDES:
            free = [b for b in _faces(frame, reach) if b.width >= least and not is_among(b, taken)]
            for box in free[:2]:
                if (points := self.start(frame, box, taken)) is not None:
                    return points
        return None
