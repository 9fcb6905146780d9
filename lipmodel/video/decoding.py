"""Reads a video file as timed frames, one at a time."""

import contextlib
import os
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from lipmodel.arrays import Array
from lipmodel.errors import CutOff, NotAVideo, OverLimit, SoundOnly, StillPicture
from lipmodel.video import tones
from lipmodel.video.clock import Clock
from lipmodel.video.picture import Frame
from lipmodel.video.skipping import Skipper, Spacing, is_worthwhile

Source = str | os.PathLike[str] | BinaryIO
Progress = Callable[[float], object]

MOST_SECONDS = 20 * 60
MOST_PIXELS = 4096 * 3072
MOST_RATE = 250  # frames a second

# Sound and picture formats are let in only so that they can be named. Playlists, which would open
# other files or addresses, are not among these, and no protocol is allowed either.
_FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,gif,yuv4mpegpipe,"
    "wav,mp3,flac,aac,aiff,amr,caf,png_pipe,jpeg_pipe,mjpeg,webp_pipe,bmp_pipe,tiff_pipe"
)
_OPTIONS = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
_DECODER_OPTIONS = {"max_pixels": str(MOST_PIXELS * 5 // 4)}  # with room for a codec's padding
# PyAV 15, the last for macOS 13 on Apple's chips, crashes on these if a stream turns up late.
_PROBE_OPTIONS = {} if av.__version__.startswith("15.") else _DECODER_OPTIONS
_PICTURE_CODECS = {"mjpeg", "png", "bmp", "tiff", "webp"}
_MISSING_S = 0.35  # a file that ends this long before it says it will is cut off; a guess


@contextlib.contextmanager
def opened(source: Source) -> Iterator[InputContainer]:
    """`source` as a container, known by its content and never by its name."""
    with contextlib.ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            try:
                source = stack.enter_context(Path(source).open("rb"))
            except OSError as error:
                raise NotAVideo(f"The file cannot be read: {error.strerror}.") from error
        source.seek(0)
        head = source.read(12)
        source.seek(0)
        if not head:
            raise NotAVideo("This file is empty, not a video.")
        try:
            container = av.open(
                _Nameless(source),
                "r",
                container_options=_OPTIONS,
                options=_PROBE_OPTIONS,
                metadata_errors="ignore",
            )
        except (av.FFmpegError, OSError) as error:
            began_well = head[4:8] == b"ftyp" or head[:4] == b"\x1aE\xdf\xa3" or head[8:] == b"AVI "
            raise (CutOff if began_well else NotAVideo) from error
        yield stack.enter_context(container)


class _Nameless:
    """A file with its name hidden, so that FFmpeg cannot guess the format from it."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.tell, self._file = file.read, file.tell, file

    def seek(self, offset: int, whence: int = 0) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError):  # a damaged file asks for impossible places
            return -1


def picture_stream(container: InputContainer) -> av.VideoStream:
    """The moving picture of `container`, once it is known to be within the limits."""
    streams = [s for s in container.streams.video if Disposition.attached_pic not in s.disposition]
    if not streams:
        raise SoundOnly if container.streams.audio else NotAVideo
    stream = min(streams, key=_rank)
    if stream.codec_context is None:
        raise NotAVideo("This file is not a video of a kind that can be read.")
    _check_limits(stream.width * stream.height, _promised_seconds(container, stream), stream.frames)
    stream.codec_context.options = dict(_DECODER_OPTIONS)
    stream.codec_context.thread_count = 1  # the other cores serve other recordings
    return stream


def _rank(stream: av.VideoStream) -> tuple[bool, ...]:
    """Lowest for the film itself, where a cover picture is stored as one more track."""
    return (
        stream.codec_context is None,
        stream.frames == 1 or stream.metadata.get("DURATION", "").startswith("00:00:00."),
        stream.codec_context is not None and stream.codec_context.name in _PICTURE_CODECS,
        Disposition.default not in stream.disposition,
    )


def _check_limits(pixels: int, seconds: float, count: int) -> None:
    if pixels > MOST_PIXELS:
        raise OverLimit("The picture is over the size limit of 4096 by 3072 pixels.")
    if seconds > MOST_SECONDS:
        raise OverLimit(f"The video is over the length limit of {MOST_SECONDS // 60} minutes.")
    if seconds and count > MOST_RATE * (seconds + 0.2):
        raise OverLimit(f"The video is over the limit of {MOST_RATE} frames a second.")


def _promised_seconds(container: InputContainer, stream: av.VideoStream) -> float:
    """How long the file says that it is; 0 where it does not say."""
    if container.format.name == "avi" and stream.time_base:
        return float(stream.frames * stream.time_base)  # FFmpeg hides a cut in `duration`
    seconds = (container.duration or 0) / av.time_base
    if "matroska" in container.format.name:  # it counts from zero, wherever the first frame is
        seconds -= (container.start_time or 0) / av.time_base
    elif stream.duration and stream.time_base:
        seconds = float(stream.duration * stream.time_base)
    return max(seconds, 0.0)


def _orientation(picture: av.VideoFrame, pixel_shape: Fraction | None) -> Array:
    stretch = np.diag([float(pixel_shape or 1), 1.0])
    display = picture.side_data.get("DISPLAYMATRIX")
    if display is None:
        return stretch
    turn = np.frombuffer(bytes(display), np.int32).reshape(3, 3)[:2, :2].T.astype(float)
    return turn / np.hypot(*turn) @ stretch if np.linalg.det(turn) else stretch


class _Canvas:
    """Gives all of a video's pictures the upright size of its first, and stretches none."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame, turns: int) -> None:
        self._stream, self._turns, self._size = stream, turns, (first.width, first.height)
        self._latest = Frame(0, first, _orientation(first, stream.sample_aspect_ratio)).turned(
            turns
        )
        self._whole, self._wide = self._latest.whole, tones.wide(stream.codec_context)

    def frame(self, time: float, picture: av.VideoFrame) -> Frame:
        if (picture.width, picture.height) != self._size:
            self._size = picture.width, picture.height
            pixel_shape = self._stream.codec_context.sample_aspect_ratio
            alone = Frame(time, picture, _orientation(picture, pixel_shape))
            self._latest = alone.turned(self._turns).fitted(self._whole)
        return Frame(time, picture, self._latest.orientation, self._latest.canvas, self._wide)


def frames(
    source: Source,
    progress: Progress | None = None,
    *,
    spacing: Spacing | None = None,
    turns: int = 0,
) -> Generator[Frame, None, None]:
    """Each frame of a video, at its own time. Times rise, from 0 for the first.

    `spacing` tells how many seconds apart frames may be for now, so that some need no decoding.
    `turns` are quarter turns clockwise, after any that the file asks for.
    """
    with opened(source) as container:
        stream = picture_stream(container)
        promised = _promised_seconds(container, stream)
        is_avi = container.format.name == "avi"
        period = 1 / float(stream.guessed_rate or 25)
        time, count, origin, tick = -period, 0, 0.0, float(stream.time_base or 0)
        clock = Clock()
        skipper = Skipper(stream, spacing) if spacing and is_worthwhile(stream) else None
        for count, picture in enumerate(_pictures(container, stream, promised, skipper), 1):
            if count == 1:
                canvas = _Canvas(stream, picture, turns)
            # AVI stores no times of showing, and other files lose a few.
            stamped = picture.dts if is_avi else picture.pts
            if stamped is None or not tick:
                time += period
            else:
                origin = stamped * tick if count == 1 else origin
                time = max(clock.steadied(stamped * tick - origin), time + 1e-4)
            _check_limits(picture.width * picture.height, time, count)
            if progress and promised:
                progress(min(time / promised, 1.0))
            yield canvas.frame(time, picture)
        if count < 2:
            raise StillPicture if count else CutOff


def _pictures(
    container: InputContainer, stream: av.VideoStream, promised: float, skipper: Skipper | None
) -> Iterator[av.VideoFrame]:
    """Decode `stream`, and raise CutOff at its end if much of it was missing or unreadable."""
    first, last, good, bad = np.inf, -np.inf, 0, 0
    try:
        for packet in container.demux():
            if packet.dts is not None:
                tick = float(packet.time_base or 0)
                first = min(first, packet.dts * tick)
                last = max(last, (packet.dts + (packet.duration or 0)) * tick)
            if packet.stream.index == stream.index:
                if skipper:
                    skipper.consider(packet)
                try:
                    yield from stream.decode(packet)
                    good += 1
                except av.InvalidDataError:
                    bad += 1
    except av.FFmpegError as error:
        raise CutOff from error
    if bad > 0.1 * good or (good > 1 and last - first < promised - _MISSING_S):
        raise CutOff


def decode_picture(data: bytes, time: float) -> Frame:
    """Decode one picture from a live camera.

    Parameters
    ----------
    data : bytes
        A JPEG.
    time : float
        When it was taken, in seconds from the first picture.

    Returns
    -------
    Frame
        For `Analyser.feed`.

    Raises
    ------
    LipModelError
        With the code ``not_a_video``, if it is not a JPEG or is over the size limit.
    """
    decoder = av.CodecContext.create("mjpeg", "r")
    decoder.options, decoder.thread_count = dict(_DECODER_OPTIONS), 1
    try:
        return Frame(time, decoder.decode(av.Packet(data))[0], np.eye(2))
    except (av.FFmpegError, IndexError) as error:
        raise NotAVideo("The camera's picture is not a JPEG within the size limit.") from error
