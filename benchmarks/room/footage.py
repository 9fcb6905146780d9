"""A corpus clip as pictures in memory, and the two ways in which pictures reach the judge."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

import lipmodel
from lipmodel.arrays import Array, interpolate
from lipmodel.face import landmarks, pose
from lipmodel.video import Box, Frame

# As the practice page films: a square around the face, so many pixels and face sizes wide.
SIDE, FACE_SIZES, JPEG_QUALITY = 208, 2.9, 60
FACE_SIZE = SIDE / FACE_SIZES
BEFORE_S, AFTER_S = 0.8, 1.6  # of rest, added to every clip
_GRAIN = np.random.default_rng(0).normal(0, 1.5, (31, SIDE, SIDE, 1)).astype(np.float32)


@dataclass(frozen=True)
class Footage:
    pictures: list[Array]  # RGB
    times: Array  # in seconds
    points: Array  # the landmarks in each picture, as they were before any accident
    start: float  # of the speech
    end: float
    other_words: Callable[[], list["Footage"]] = list  # two more by the same person

    @classmethod
    def of(cls, path: Path, recording: lipmodel.Recording) -> "Footage":
        """The clip between two rests, which hold its first and last pictures."""
        track, said = recording.track, recording.cut()
        side = FACE_SIZES * float(np.median(pose.size(track.points)))
        x, y = track.points[:, landmarks.FACE_EDGE, :2].mean(axis=(0, 1)).tolist()
        box, frames = Box(x, y, side, side), list(lipmodel.video.frames(path))
        shown = track.times[track.tracked[0]]  # some clips begin with a black picture
        pictures = [frame.rgb(box, SIDE, SIDE) for frame in frames if frame.time >= shown]
        period = frames[-1].time / (len(frames) - 1)
        before, after = round(BEFORE_S / period), round(AFTER_S / period)
        pictures = pictures[:1] * before + pictures + pictures[-1:] * after
        times, lead = np.arange(len(pictures)) * period, before * period - shown
        points = interpolate(track.points, track.times[track.tracked], times - lead)
        points = (points - (x - side / 2, y - side / 2, 0)) * SIDE / side
        return cls(grainy(pictures), times, points, said.start + lead, said.end + lead)

    def at(self, share: float) -> float:
        """The time by which `share` of the speech is over."""
        return self.start + share * (self.end - self.start)


def grainy(pictures: list[Array], amount: float = 1) -> list[Array]:
    """With a camera's noise, so that a held picture is not a frozen one."""
    return [
        np.clip(picture + amount * _GRAIN[index % len(_GRAIN)], 0, 255).astype(np.uint8)
        for index, picture in enumerate(pictures)
    ]


def frames(footage: Footage) -> list[Frame]:
    return [
        Frame(time, av.VideoFrame.from_ndarray(picture, format="rgb24"), np.eye(2))
        for time, picture in zip(footage.times.tolist(), footage.pictures, strict=True)
    ]


def as_file(footage: Footage) -> lipmodel.Recording:
    analyser = lipmodel.Analyser()
    for frame in frames(footage):
        analyser.feed(frame)
    return analyser.finish()


def as_live_take(footage: Footage, *, phrase: bool) -> lipmodel.Recording:
    take = lipmodel.LiveTake(phrase=phrase)
    for time, picture in zip(footage.times.tolist(), footage.pictures, strict=True):
        jpeg = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
        take.feed(lipmodel.decode_picture(jpeg.tobytes(), time))
        if take.phase == "ended":
            break
    return take.finish()
