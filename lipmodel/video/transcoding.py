"""Makes the copy of a video that browsers play."""

import os
from fractions import Fraction
from pathlib import Path

import av

from lipmodel.arrays import Array
from lipmodel.errors import BadRequest
from lipmodel.video import decoding, interlacing
from lipmodel.video.picture import Frame

LONG_SIDE, SHORT_SIDE = 1280, 720
LEAST_KEPT_GAP_S = 0.015  # no more than about 60 frames a second are kept
_TICK = Fraction(1, 90_000)
_BT601 = 6  # ITU-T H.273's code for the matrix with which RGB is encoded here


def transcode(
    source: decoding.Source,
    target: str | os.PathLike[str],
    start: float | None = None,
    end: float | None = None,
    *,
    progress: decoding.Progress | None = None,
    turns: int = 0,
) -> None:
    """Write a video as upright H.264 MP4 of at most 720p, with no metadata and no sound.

    HDR is mapped to ordinary colours. A picture that changes shape gets black bars.

    Parameters
    ----------
    source : path or binary file
    target : path
    start, end : float, optional
        The seconds to keep. The copy's times are those of `analyse`, less `start`.
    progress : callable, optional
        Called now and then with the share that is done, from 0 to 1.
    turns : int, optional
        Quarter turns clockwise, as `lipmodel.turns` gives them.

    Raises
    ------
    LipModelError
        If the source is not a usable video, or has no frame between the times.
    """
    with Path(target).open("w+b") as file, av.open(file, "w", "mp4") as output:
        stream: av.VideoStream | None = None
        origin, last = start or 0.0, -1.0
        for frame in interlacing.progressive(decoding.frames(source, progress, turns=turns)):
            if end is not None and frame.time > end:
                break
            if frame.time < origin or frame.time - last < LEAST_KEPT_GAP_S:
                continue
            if stream is None:
                stream = output.add_stream("libx264", 30, {"crf": "23", "preset": "veryfast"})
                stream.width, stream.height = _fitted(frame.whole.width, frame.whole.height)
                stream.codec_context.time_base = stream.time_base = _TICK
                stream.codec_context.gop_size = 15  # so that stepping backwards is quick
                stream.codec_context.max_b_frames = 0
                if frame.wide:
                    stream.codec_context.colorspace = _BT601
            rgb = _between_bars(frame, stream.width, stream.height)
            picture = av.VideoFrame.from_ndarray(rgb, format="rgb24")
            picture.pts, picture.time_base = round((frame.time - origin) / _TICK), _TICK
            output.mux(stream.encode(picture))
            last = frame.time
        if stream is None:
            raise BadRequest("The video has no frame between those times.")
        output.mux(stream.encode())


def _between_bars(frame: Frame, columns: int, rows: int) -> Array:
    rgb = frame.rgb(frame.whole, columns, rows)
    width, height = frame.size
    left = round(columns * (1 - width / frame.whole.width) / 2)
    top = round(rows * (1 - height / frame.whole.height) / 2)
    rgb[:top] = rgb[rows - top :] = rgb[:, :left] = rgb[:, columns - left :] = 0
    return rgb


def _fitted(width: float, height: float) -> tuple[int, int]:
    scale = min(1, LONG_SIDE / max(width, height), SHORT_SIDE / min(width, height))
    return max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2)
