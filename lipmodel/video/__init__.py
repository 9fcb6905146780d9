"""Video in, timed frames out; and the copy that browsers play."""

from lipmodel.video.clock import Clock
from lipmodel.video.decoding import Progress, Source, decode_picture, frames
from lipmodel.video.picture import Box, Frame
from lipmodel.video.transcoding import transcode

__all__ = ["Box", "Clock", "Frame", "Progress", "Source", "decode_picture", "frames", "transcode"]
