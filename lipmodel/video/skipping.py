"""Spares the decoder work that nobody needs. In a large video, decoding is most of the cost.

Only a frame that no other is predicted from can be left out. It is stored after both of its
neighbours, which tells the gap that it would leave. So a video with no reordered frames, such as
a browser's WebM, is decoded whole.
"""

import math
from collections import deque
from collections.abc import Callable

import av

Spacing = Callable[[], float]

LEAST_PIXELS = 500_000  # a smaller picture costs less to decode than to analyse; a guess
_FORMATS = {"mov", "matroska"}  # in others a packet may lack its time, or be half of a frame
_MOST_REORDERED = 16  # H.264 and HEVC hold back no more frames than this


def is_worthwhile(stream: av.VideoStream) -> bool:
    is_large = stream.width * stream.height >= LEAST_PIXELS
    return is_large and stream.container.format.name.split(",")[0] in _FORMATS


class Skipper:
    """Make it before `stream` is decoded, and show it each packet first."""

    def __init__(self, stream: av.VideoStream, spacing: Spacing) -> None:
        self._decoder, self._spacing = stream.codec_context, spacing
        self._shown: deque[float] = deque(maxlen=_MOST_REORDERED)
        # Shrinking smooths a frame's blocks anyway, but the error builds up in those predicted from
        # it. H.264's B-frames lie between other frames; HEVC may have no other kind.
        self._decoder.options["skip_loop_filter"] = (
            "bidir" if self._decoder.name == "h264" and self._decoder.has_b_frames else "noref"
        )

    def consider(self, packet: av.Packet) -> None:
        is_spare = False
        # A trimmed video has packets that are decoded but never shown.
        if packet.pts is not None and packet.time_base and not packet.is_discard:
            time = packet.pts * float(packet.time_base)
            before = max((other for other in self._shown if other < time), default=-math.inf)
            after = min((other for other in self._shown if other > time), default=math.inf)
            is_spare = after - before <= self._spacing()
            if not is_spare:
                self._shown.append(time)
        self._decoder.skip_frame = "NONREF" if is_spare else "DEFAULT"
