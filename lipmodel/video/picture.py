"""A timed picture that is turned upright, cropped and coloured only where it is looked at."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import av
import cv2
import numpy as np

from lipmodel.arrays import Array
from lipmodel.video import tones

# BT.601, rows R, G, B by columns Y, U, V, for samples that span the whole of 0..255.
_YUV_TO_RGB = np.array([[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]])
_SAMPLES = np.arange(256, dtype=np.float32)
_LEVELS = {True: _SAMPLES, False: np.maximum(_SAMPLES - 16, 0) * 255 / 219}  # by full range
_FULL_RANGE = 2  # FFmpeg's AVCOL_RANGE_JPEG
# OpenCV counts from the centres of pixels, and boxes from their corners.
_FROM_CENTRES = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
_HALF_PIXEL = np.array([[0, 0, 0.5], [0, 0, 0.5]])
_PLANAR = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p"}
_QUARTER_TURN = np.array([[0, -1], [1, 0]])
SAME_SHAPE = 0.02  # proportions that differ by less have only been rounded; a guess


@dataclass(frozen=True)
class Box:
    """A rectangle in upright pixels, turned clockwise by `angle` radians about its centre."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0.0

    def matrix(self, columns: int, rows: int) -> Array:
        """The 3 x 3 map from a `columns` x `rows` view of this box to the upright picture."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        across, down = self.width / columns, self.height / rows
        left = self.x - (cos * self.width - sin * self.height) / 2
        top = self.y - (sin * self.width + cos * self.height) / 2
        return np.array(
            [[cos * across, -sin * down, left], [sin * across, cos * down, top], [0, 0, 1]]
        )


@dataclass(frozen=True)
class Frame:
    """One picture at `time` seconds.

    `orientation` is the 2 x 2 map from stored pixels to upright, square ones. `canvas` is the
    video's first picture, where this one has another shape and lies in the middle of it.
    `wide` colours, such as HDR, are mapped to ordinary ones.
    """

    time: float
    picture: av.VideoFrame
    orientation: Array
    canvas: Box | None = None
    wide: tones.Wide | None = None

    @cached_property
    def whole(self) -> Box:
        """The upright picture."""
        width, height = self.size
        return self.canvas or Box(width / 2, height / 2, width, height)

    @cached_property
    def size(self) -> tuple[float, float]:
        """The width and height that the picture itself takes up."""
        width, height = (abs(across) + abs(down) for across, down in self._sides)
        return width, height

    def turned(self, quarters: int) -> "Frame":
        """The picture alone, turned clockwise."""
        turn = np.linalg.matrix_power(_QUARTER_TURN, quarters)
        return replace(self, orientation=turn @ self.orientation, canvas=None)

    def fitted(self, canvas: Box) -> "Frame":
        """As large as fits in `canvas`, in its own proportions."""
        scales = np.divide((canvas.width, canvas.height), self.size)
        if np.ptp(scales) < SAME_SHAPE * scales.min():
            return replace(self, orientation=np.diag(scales) @ self.orientation)
        return replace(self, orientation=scales.min() * self.orientation, canvas=canvas)

    def grey(self, box: Box, columns: int, rows: int) -> Array:
        """Brightness inside `box`, shape (rows, columns), 0 to 255."""
        if self.wide:
            return cv2.cvtColor(self.rgb(box, columns, rows), cv2.COLOR_RGB2GRAY).astype(np.float32)
        return cv2.LUT(self._view(0, box, columns, rows), _LEVELS[self._full_range])

    def rgb(self, box: Box, columns: int, rows: int, *, gain: float = 1.0) -> Array:
        """Colours inside `box`, shape (rows, columns, 3), contiguous uint8."""
        colour = [
            cv2.resize(self._view(plane, box, columns // 2, rows // 2), (columns, rows))
            for plane in (1, 2)
        ]
        yuv = cv2.merge([self._view(0, box, columns, rows), *colour])
        if self.wide:
            rgb = tones.mapped(yuv, self.wide, full_range=self._full_range)
            return cv2.convertScaleAbs(rgb, alpha=gain)
        black, spans = (0, (255, 255, 255)) if self._full_range else (16, (219, 224, 224))
        linear = _YUV_TO_RGB * (gain * 255 / np.array(spans))
        affine = np.column_stack([linear, -linear @ (black, 128, 128)])
        return cv2.transform(yuv, affine)

    @cached_property
    def _sides(self) -> list[list[float]]:
        """The stored picture's two edges in upright pixels, as columns."""
        return list((self.orientation * (self.picture.width, self.picture.height)).tolist())

    @cached_property
    def _planar(self) -> av.VideoFrame:
        if self.wide:
            return self.picture.reformat(format="yuv420p10le")
        if self.picture.format.name in _PLANAR:
            return self.picture
        return self.picture.reformat(format="yuv420p")

    @cached_property
    def _full_range(self) -> bool:
        return self._planar.color_range == _FULL_RANGE or "j" in self._planar.format.name

    @cached_property
    def _luma(self) -> tuple[Array, Array]:
        return self._plane(0)

    def _plane(self, index: int) -> tuple[Array, Array]:
        """A plane's pixels, with the 2 x 3 map to them from upright pixels."""
        plane = self._planar.planes[index]
        pixels = np.frombuffer(memoryview(plane), np.uint8, plane.height * plane.line_size)
        pixels = pixels.view(np.uint16) if self.wide else pixels
        (a, b), (c, d) = self._sides
        x, y, area = self.whole.x, self.whole.y, a * d - b * c
        across, down = plane.width / area, plane.height / area
        to_plane = [
            [d * across, -b * across, (b * y - d * x + area / 2) * across],
            [-c * down, a * down, (c * x - a * y + area / 2) * down],
        ]
        return pixels.reshape(plane.height, -1)[:, : plane.width], np.array(to_plane)

    def _view(self, index: int, box: Box, columns: int, rows: int) -> Array:
        pixels, to_plane = self._plane(index) if index else self._luma
        matrix = to_plane @ box.matrix(columns, rows)
        step = int(math.hypot(matrix[0, 0], matrix[1, 0]))
        if step >= 2:
            step -= step % 2 if step > 4 else 0  # so that it can be halved first
            pixels, matrix = _shrink(pixels, matrix, (columns, rows), step)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        centred = matrix @ _FROM_CENTRES - _HALF_PIXEL
        return cv2.warpAffine(
            pixels, centred, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


def _shrink(pixels: Array, matrix: Array, size: tuple[int, int], step: int) -> tuple[Array, Array]:
    """Average the part that `matrix` reaches over `step` x `step` blocks, so as not to alias."""
    spans = []
    for (a, b, origin), limit in zip(matrix.tolist(), pixels.shape[::-1], strict=True):
        reach = (0, a * size[0], b * size[1], a * size[0] + b * size[1])
        low = max(int(origin + min(reach)) // step * step, 0)
        spans.append((low, (min(int(origin + max(reach)) + step, limit) - low) // step))
    (left, across), (top, down) = spans
    if min(across, down) < 1:
        return pixels, matrix
    part = pixels[top : top + down * step, left : left + across * step]
    matrix[:, 2] -= (left, top)
    # OpenCV halves a picture several times as fast as it shrinks one by any other factor.
    while len(part) > down and len(part) % (2 * down) == 0:
        part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(part, (across, down), interpolation=cv2.INTER_AREA), matrix / step
