"""Test footage: a real portrait whose mouth is redrawn to follow a known motion.

The portrait is NASA's public-domain photograph of Eileen Collins, which scikit-image ships.
"""

from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator, RBFInterpolator
from skimage import data

from lipmodel.face import landmarks, pose
from lipmodel.face.tracking import Tracker
from lipmodel.video import Frame

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
WIDTH, HEIGHT, FPS = 480, 360, 25
REST_S = 0.8

# Each pose is (seconds, opening, widening), in face sizes.
PATTERNS = {
    # Like "mama": open wide, close, open wide.
    "a": [(0, 0, 0), (0.2, 0.2, 0.02), (0.4, 0, 0), (0.46, 0, 0), (0.66, 0.22, 0.02), (0.96, 0, 0)],
    # Like "who's he": rounded, then spread.
    "b": [
        (0, 0, 0),
        (0.16, 0.06, -0.15),
        (0.4, 0.05, -0.17),
        (0.6, 0.1, 0.08),
        (0.76, 0.09, 0.09),
        (0.96, 0, 0),
    ],
}
GESTURES = {
    "yawn": ((0, 0, 0), (0.9, 0.36, -0.05), (2.0, 0.38, -0.05), (2.7, 0, 0)),
    "smile": ((0, 0, 0), (0.5, 0.04, 0.14), (1.5, 0.04, 0.14), (2.0, 0, 0)),
    "chewing": tuple((0.3 * i, 0.05 * (i % 2), -0.03 * (i % 2)) for i in range(11)),
}
SPEECH = (REST_S, REST_S + 0.96)
_CODECS = {".y4m": "rawvideo", ".webm": "libvpx", ".avi": "mpeg4", ".mpg": "mpeg2video"}
_QUALITY = {"libx264": {"crf": "18", "preset": "ultrafast"}, "libvpx": {"deadline": "realtime"}}


def corpus(name=""):
    """A file of the shared corpus; the test is skipped where there is none."""
    if not CORPUS.is_dir():
        pytest.skip("needs the recordings in ../shared/corpus")
    return CORPUS / name


@cache
def _portrait():
    picture = cv2.resize(
        data.astronaut()[10:235, 75:375], (WIDTH, HEIGHT), None, 0, 0, cv2.INTER_CUBIC
    )
    frame = Frame(0, av.VideoFrame.from_ndarray(picture, format="rgb24"), np.eye(2))
    return picture, Tracker()(frame)


def _closed():
    """The portrait's frontal shape with its smile relaxed and its lips together."""
    shape = pose.frontal(_portrait()[1])
    top, bottom = landmarks.OUTER[:11], landmarks.OUTER[:10:-1]
    inner_top, inner_bottom = landmarks.INNER[:11], landmarks.INNER[:10:-1]
    across = -np.cos(np.linspace(0, np.pi, 11))
    across = (across + np.linspace(-1, 1, 11)) / 2
    arch = np.sqrt(1 - across**2)
    line = shape[inner_top[5], 1] + 0.035
    shape[top] = np.column_stack([0.28 * across, line - 0.06 * arch])
    shape[bottom] = np.column_stack([0.28 * across, line + 0.085 * arch])[1:-1]
    shape[inner_top] = np.column_stack([0.25 * across, np.full(11, line)])
    shape[inner_bottom] = np.add(shape[inner_top][1:-1], (0, 0.002))
    shape[landmarks.at(18, 200, 199, 176, 152, 400), 1] -= 0.04
    shape[landmarks.at(216, 436, 212, 432), 0] *= 0.9
    return shape


def _posed(opening, widening):
    shape = _closed()
    lips = landmarks.OUTER + landmarks.INNER
    arch = np.sqrt(np.clip(1 - (shape[:, 0] / 0.29) ** 2, 0, 1))
    lower, upper = (
        landmarks.OUTER[11:] + landmarks.INNER[11:],
        landmarks.OUTER[:11] + landmarks.INNER[:11],
    )
    shape[lower, 1] += opening * (0.3 + 0.6 * arch[lower])
    shape[upper, 1] += opening * (0.3 - 0.42 * arch[upper])
    shape[landmarks.at(18, 200, 199, 176, 152, 400), 1] += 0.7 * opening
    shape[lips, 0] *= 1 + widening / 0.56
    shape[landmarks.OUTER[1:10], 1] += 0.12 * min(widening, 0)
    shape[landmarks.OUTER[11:], 1] -= 0.15 * min(widening, 0)
    shape[landmarks.at(216, 436, 212, 432), 0] *= 1 + widening
    return shape


def draw(shape):
    """The portrait with its mouth in the given frontal shape."""
    picture, points = _portrait()
    source = points[:, :2].astype(float)
    to_picture = pose.axes(points)[:2, :2] * pose.size(points)
    target = source + (shape - pose.frontal(points)) @ to_picture
    target[landmarks.SKULL] = source[landmarks.SKULL]
    pinned = np.unique([*landmarks.OUTER, *range(40, landmarks.COUNT)])
    left, top = (source[landmarks.OUTER].mean(axis=0) - (80, 50)).astype(int)
    coarse = np.stack(np.meshgrid(np.arange(40) * 4 + left, np.arange(36) * 4 + top), -1) + 1.5
    field = RBFInterpolator(target[pinned], (source - target)[pinned], smoothing=1.0)
    fade = np.outer(*(np.clip(np.sin(np.linspace(0, np.pi, n)) * 3, 0, 1) for n in (36, 40)))
    moved = cv2.resize(
        field(coarse.reshape(-1, 2)).reshape(36, 40, 2) * fade[..., None], (160, 144)
    )
    fine = np.stack(np.meshgrid(np.arange(160) + left, np.arange(144) + top), -1) + moved
    frame = picture.copy()
    frame[top : top + 144, left : left + 160] = cv2.remap(
        picture, fine.astype(np.float32), None, cv2.INTER_LINEAR
    )

    def fill(canvas, outline, colour):
        cv2.fillPoly(canvas, [np.int32((outline - 0.5) * 16)], colour, cv2.LINE_AA, shift=4)

    outer, inner = target[landmarks.OUTER], target[landmarks.INNER]
    fill(frame, outer, (188, 108, 100))
    fill(frame, np.vstack([outer[:11], inner[10::-1]]), (165, 88, 82))
    fill(frame, inner, (48, 18, 18))
    gap = np.clip(inner[:10:-1] - inner[1:10], -9, 9)[1:-1]
    if gap[3, 1] > 2:
        fill(frame, np.vstack([inner[2:9], (inner[2:9] + 0.5 * gap)[::-1]]), (215, 205, 190))
    mouth = np.s_[top + 20 : top + 100, left + 30 : left + 130]
    frame[mouth] = cv2.GaussianBlur(frame[mouth], (0, 0), 0.7)
    return frame


def _grainy(frames):
    rng = np.random.default_rng(0)
    grain = rng.normal(0, 1.5, (7, HEIGHT, WIDTH, 3)).astype(np.float32)
    return [np.clip(f + grain[rng.integers(7)], 0, 255).astype(np.uint8) for f in frames]


@cache
def moving(poses, fps=FPS, rest=REST_S):
    """Frames that pass through `poses`, a tuple like those of PATTERNS, with rest either side."""
    times, *values = np.array(poses, float).T
    curve = PchipInterpolator(times, np.transpose(values))
    at = np.clip(np.arange(round((times[-1] + 2 * rest) * fps)) / fps - rest, 0, times[-1])
    drawn = {time: draw(_posed(*curve(time))) for time in set(at)}
    return _grainy([drawn[time] for time in at])


def talking(pattern="a", fps=FPS):
    """One "word" between SPEECH's times."""
    return list(moving(tuple(PATTERNS[pattern]), fps))


def said_with_a_pause():
    """Two "words", with a rest between them that is very nearly long enough to end a live take."""
    return talking("a")[:52] + talking("a")[20:]


def saying(shapes):
    """Frames whose lips move as `shapes`, an utterance's frontal shapes from closed lips on."""
    frames = [draw(_closed() + shape - shapes[0]) for shape in shapes]
    rest = round(REST_S * FPS)
    return _grainy(frames[:1] * rest + frames + frames[-1:] * rest)


def still(seconds=2.0):
    return _grainy([draw(_closed())] * round(seconds * FPS))


def empty_room(seconds=2.0):
    return _grainy([cv2.resize(data.coffee(), (WIDTH, HEIGHT))] * round(seconds * FPS))


def write(path, frames, fps=FPS, *, times=None, codec=None, container=None, prepare=None):
    """Encode RGB `frames`, at `times` if given. `prepare(stream)` may change the stream."""
    path = Path(path)
    codec = codec or _CODECS.get(path.suffix, "libx264")
    with av.open(str(path), "w", **(container or {})) as output:
        stream = output.add_stream(codec, fps, _QUALITY.get(codec))
        stream.height, stream.width = frames[0].shape[:2]
        stream.pix_fmt = "yuv420p"
        if codec != "libx264":
            stream.bit_rate = 3_000_000
        if times is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            if times is not None:
                frame.pts, frame.time_base = round(times[index] * 1000), Fraction(1, 1000)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path
