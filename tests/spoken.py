"""Real speech from GRID's test speakers: one clip's picture and sound, cut at its words' times."""

import csv
import io

import pytest

from lipmodel import video, voice
from tests import faces, voices
from tutor.analysis import speech_model

REST_S = 0.8


def need_the_model():
    if not speech_model.is_here():
        pytest.skip("needs the speech model: run `liptutor fetch-models`")


def need_the_voice():
    if not speech_model.voice_is_here():
        pytest.skip("needs the synthetic voice: run `liptutor fetch-models`")


def opening(name, words):
    """The frames and sound of a clip's first `words` words, with a still, quiet rest each side."""
    path = faces.corpus(f"grid/{name}.mp4")
    rows = csv.DictReader(io.StringIO(faces.corpus("index.csv").read_text()))
    end = [float(row["end_s"]) for row in rows if row["file"] == f"grid/{name}.mp4"][words - 1]
    frames = [
        frame.rgb(frame.whole, round(frame.whole.width), round(frame.whole.height))
        for frame in video.frames(path)
        if frame.time <= end
    ]
    rest = round(REST_S * faces.FPS)
    said = voice.read(path)[: round(end * voice.SAMPLE_RATE)]
    room = voices.room(2 * REST_S + len(frames) / faces.FPS)
    return frames[:1] * rest + frames + frames[-1:] * rest, voices.mixed(room, (REST_S, said))


def write(path, frames, sound=None):
    faces.write(path, frames)
    if sound is not None:
        voice.dub(path, sound)
    return path
