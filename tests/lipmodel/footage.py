"""Recordings for the library's tests, each made once."""

from dataclasses import replace
from functools import cache

import av
import numpy as np

import lipmodel
from lipmodel.face import landmarks
from lipmodel.video import Frame
from tests import faces


def analysed(frames, fps=faces.FPS, speaker=None):
    analyser = lipmodel.Analyser(speaker)
    for index, pixels in enumerate(frames):
        picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
        analyser.feed(Frame(index / fps, picture, np.eye(2)))
    return analyser.finish()


@cache
def word(pattern):
    return analysed(faces.talking(pattern)).cut()


def gesture(name):
    recording = analysed(faces.moving(faces.GESTURES[name]))
    return recording.cut(faces.REST_S, recording.duration - faces.REST_S)


@cache
def from_corpus(name, speaker=None):
    return lipmodel.analyse(faces.corpus(name), speaker)


def slowed(recording, factor):
    track = recording.track
    return lipmodel.Recording(replace(track, times=track.times * factor), recording.speaker)


def backwards(recording):
    track = recording.track
    flipped = {name: getattr(track, name)[::-1] for name in ("seen", "dark", "points", "looks")}
    return lipmodel.Recording(
        replace(
            track,
            times=track.times[-1] - track.times[::-1],
            turnover=np.roll(track.turnover[::-1], 1),
            tracked=len(track.times) - 1 - track.tracked[::-1],
            **flipped,
        ),
        recording.speaker,
    )


def exaggerated(recording, factor):
    track = recording.track
    centred = track.points - track.points[:, landmarks.SKULL].mean(axis=1, keepdims=True)
    extra = (factor - 1) * (centred - centred[-1])
    extra[:, landmarks.SKULL] = 0
    looks = track.looks[-1] + factor * (track.looks - track.looks[-1])
    return lipmodel.Recording(
        replace(track, points=track.points + extra, looks=looks), recording.speaker
    )
