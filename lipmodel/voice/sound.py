"""Sound on a video's time line: out of a file or a microphone's pieces, and into a video."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from scipy.io import wavfile

from lipmodel.arrays import Array
from lipmodel.errors import SoundOnly
from lipmodel.video import decoding

SAMPLE_RATE = 16_000
# These two are guesses.
JITTER_S = 0.025  # a piece stamped this near to the end of the last one simply follows it
LEAST_COVERED = 0.9  # the share of a live take that must have sound, or gaps would pass for silence
_FULL_SCALE = 32768

Piece = tuple[float, Array]


def read(source: decoding.Source, seconds: float | None = None) -> Array | None:
    """Read the sound of a video or a sound file.

    Parameters
    ----------
    source : path or binary file
    seconds : float, optional
        The most to read.

    Returns
    -------
    ndarray of float32, shape (samples,), or None
        Mono at SAMPLE_RATE, with time 0 at the first picture. None if no sound can be decoded.
    """
    with decoding.opened(source) as container:
        if not container.streams.audio or container.streams.audio[0].codec_context is None:
            return None
        origin = _first_picture_time(container)
    with decoding.opened(source) as container:
        limit = decoding.MOST_SECONDS if seconds is None else seconds
        samples, covered = _placed(_decoded(container, origin, limit), limit)
    return samples if covered else None


def from_pieces(pieces: Sequence[tuple[float, bytes]], start: float, end: float) -> Array | None:
    """The sound between two times, from timed pieces of 16-bit little-endian samples.

    It stops early if the pieces do. None if too much of it is missing.
    """
    timed = (
        (time - start, np.frombuffer(data, "<i2", len(data) // 2) / np.float32(_FULL_SCALE))
        for time, data in pieces
    )
    samples, covered = _placed(timed, end - start)
    return samples if covered and covered >= LEAST_COVERED * len(samples) else None


def dub(video: str | os.PathLike[str], samples: Array) -> None:
    """Give a silent MP4 or Matroska file this sound. Its pictures are not encoded again."""
    dubbed = Path(f"{os.fspath(video)}.dubbed")
    try:
        with decoding.opened(video) as silent, dubbed.open("w+b") as file:
            is_mp4 = "mp4" in silent.format.name
            with av.open(file, "w", "mp4" if is_mp4 else "matroska") as output:
                pictures = output.add_stream_from_template(silent.streams.video[0])
                sound = output.add_stream("aac" if is_mp4 else "pcm_s16le", SAMPLE_RATE)
                assert isinstance(sound, av.AudioStream)
                sound.layout, sound.bit_rate = "mono", 48_000
                written = 0
                for packet in silent.demux(video=0):
                    if packet.dts is None or packet.time_base is None:
                        continue
                    shown_until = (packet.dts + (packet.duration or 0)) * packet.time_base
                    until = min(round(shown_until * SAMPLE_RATE), len(samples))
                    packet.stream = pictures
                    output.mux(packet)
                    if until > written:
                        output.mux(sound.encode(_frame(samples[written:until], written)))
                        written = until
                output.mux(sound.encode())
        dubbed.replace(video)
    finally:
        dubbed.unlink(missing_ok=True)


def to_wav(samples: Array) -> bytes:
    """The samples as a WAV file, which every browser plays."""
    file = io.BytesIO()
    wavfile.write(file, SAMPLE_RATE, (samples.clip(-1, 1) * (_FULL_SCALE - 1)).astype("<i2"))
    return file.getvalue()


def _frame(samples: Array, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
    frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
    frame.pts = position
    return frame


def _first_picture_time(container: InputContainer) -> float:
    try:
        first = next(container.decode(decoding.picture_stream(container)), None)
    except (av.FFmpegError, SoundOnly):
        return 0.0
    # AVI has no times of showing: both of its streams start together.
    return 0.0 if first is None or container.format.name == "avi" else first.time or 0.0


def _decoded(container: InputContainer, origin: float, seconds: float) -> Iterator[Piece]:
    """Damaged sound ends where the damage starts: it never costs the lips their verdict."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    time, total = 0.0, 0.0
    try:
        for frame in container.decode(audio=0):
            for part in resampler.resample(frame):
                time = time if part.time is None else part.time - origin
                if time > seconds or total > 2 * decoding.MOST_SECONDS:
                    return
                yield time, np.clip(np.nan_to_num(part.to_ndarray()[0]), -1, 1)
                time += part.samples / SAMPLE_RATE
                total += part.samples / SAMPLE_RATE
    except (av.FFmpegError, ValueError):
        return


def _placed(pieces: Iterable[Piece], seconds: float) -> tuple[Array, int]:
    """The pieces at their times, with silence in the gaps; and how many samples they filled."""
    samples = np.zeros(max(round(seconds * SAMPLE_RATE), 0), np.float32)
    position: int | None = None
    covered = reached = 0
    for time, piece in pieces:
        stamped = round(time * SAMPLE_RATE)
        if position is None or abs(stamped - position) > JITTER_S * SAMPLE_RATE:
            position = stamped
        first, last = max(position, reached), min(position + len(piece), len(samples))
        if first < last:
            samples[first:last] = piece[first - position : last - position]
            covered, reached = covered + last - first, last
        position += len(piece)
    return samples[:reached].copy(), covered
