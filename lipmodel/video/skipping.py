"""Spares the decoder work that nobody needs. In a large video, decoding is most of the cost.

Only a frame that no other is predicted from can be left out. It is stored after both of its
neighbours, which tells the gap that it would leave. The other in-between frames are not deblocked,
which moves pixels by a fraction of a level; doing so for all frames would let the error build up.
A video with no reordered frames, such as a browser's WebM, is decoded whole.
"""

import math
from collections import deque
from collections.abc import Callable

import av

Spacing = Callable[[], float]

LEAST_PIXELS = 500_000  # a smaller picture costs less to decode than to look at
_MOST_REORDERED = 16  # H.264 and HEVC hold back no more frames than this


class Skipper:
    """Make it before `stream` is decoded, and show it each packet first."""

    def __init__(self, stream: av.VideoStream, spacing: Spacing) -> None:
        self._decoder, self._spacing = stream.codec_context, spacing
        self._decoder.options["skip_loop_filter"] = "bidir"  # shrinking smooths their blocks
        self._decoded: deque[float] = deque(maxlen=_MOST_REORDERED)

    def consider(self, packet: av.Packet) -> None:
        is_spare = False
        if packet.pts is not None and packet.time_base:
            time = packet.pts * float(packet.time_base)
            before = max((other for other in self._decoded if other < time), default=-math.inf)
            after = min((other for other in self._decoded if other > time), default=math.inf)
            is_spare = after - before <= self._spacing()
            if not is_spare:
                self._decoded.append(time)
        self._decoder.skip_frame = "NONREF" if is_spare else "DEFAULT"
