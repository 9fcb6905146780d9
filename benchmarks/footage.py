"""Webcam-like takes made from the corpus's isolated words."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np

import lipmodel

FPS = 30
WEBCAM_BITS = 2.5  # a pixel a second


def take(clip: Path, height: int, rest_s: float = 1.5) -> Iterator[np.ndarray]:
    """The clip at 16 by 9, with its own first and last frames played to and fro as rest."""
    frames = [frame.picture.to_ndarray(format="rgb24") for frame in lipmodel.video.frames(clip)]
    rest = range(round(rest_s * FPS))
    lead = [frames[(0, 1)[i % 2]] for i in rest]
    tail = [frames[(-1, -2, -3, -2)[i % 4]] for i in rest]
    margin = (frames[0].shape[0] * 16 // 9 - frames[0].shape[1]) // 2
    rng = np.random.default_rng(0)
    grain = rng.integers(0, 6, (height + 64, height * 16 // 9, 3), np.uint8)
    for pixels in lead + frames + tail:
        wide = cv2.copyMakeBorder(pixels, 0, 0, margin, margin, cv2.BORDER_REPLICATE)
        yield cv2.add(
            cv2.resize(wide, (height * 16 // 9, height)), grain[rng.integers(64) :][:height]
        )


def write(path: Path, frames: Iterable[np.ndarray], bits: float | None = WEBCAM_BITS) -> Path:
    """H.264, or VP8 as a browser writes it if `path` is a WebM. No `bits` is x264's own choice."""
    with av.open(str(path), "w") as output:
        if path.suffix == ".webm":
            stream = output.add_stream("libvpx", FPS, {"deadline": "realtime", "cpu-used": "8"})
        else:
            stream = output.add_stream("libx264", FPS, {"preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        for index, pixels in enumerate(frames):
            if index == 0:
                stream.height, stream.width = pixels.shape[:2]
                stream.bit_rate = round(stream.width * stream.height * (bits or 0))
            output.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        output.mux(stream.encode())
    return path


def repeated(source: Path, target: Path, seconds: float) -> Path:
    """`source` again and again for about `seconds`, without encoding it anew."""
    with av.open(str(target), "w") as output, av.open(str(source)) as first:
        template = first.streams.video[0]
        stream, length = output.add_stream_from_template(template), template.duration or 0
        for turn in range(round(seconds * FPS / template.frames)):
            with av.open(str(source)) as again:
                for packet in again.demux(video=0):
                    if packet.dts is not None and packet.pts is not None:
                        packet.pts, packet.dts = (
                            t + turn * length for t in (packet.pts, packet.dts)
                        )
                        packet.stream = stream
                        output.mux(packet)
    return target
