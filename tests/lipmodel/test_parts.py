"""Attempts that hold more than the word, or less."""

from functools import cache

import av
import numpy as np
import pytest

import lipmodel
from lipmodel.video import Frame
from lipmodel.voice import SAMPLE_RATE, timing
from tests import faces
from tests.lipmodel import footage

PAUSE_S, WORD_S = 0.2, 0.96
GIGGLE = [(0, 0, 0), *((0.2 + i / 10, 0.07 + 0.04 * (i % 2), 0.12) for i in range(7)), (0.96, 0, 0)]


def filmed(*names):
    """The drawn words one after another, with pauses too short to end a live take."""
    poses = tuple(
        (index * (WORD_S + PAUSE_S) + time, *pose)
        for index, name in enumerate(names)
        for time, *pose in (faces.PATTERNS | {"giggle": GIGGLE})[name]
    )
    return faces.moving(poses)


@cache
def said(*names):
    return footage.analysed(filmed(*names)).cut()


def judge():
    return lipmodel.Judge({"мама": [footage.word("a")], "你好": [footage.word("b")]})


def test_a_word_alone_is_judged_whole():
    assert judge().verdict(said("a"), "мама").part is None


@pytest.mark.parametrize("more", [("a",), ("a", "a"), ("b",), ("giggle",)])
def test_a_word_is_judged_without_what_follows_it(more):
    attempt = said("a", *more)
    verdict = judge().verdict(attempt, "мама")
    assert verdict.outcome == "match"
    assert (verdict.part.start, verdict.part.end) == pytest.approx(faces.SPEECH, abs=0.25)
    hints = lipmodel.hints(attempt, [footage.word("a")], verdict, outcome="unsure")
    assert [hint.kind for hint in hints] == ["extra_movement"]


def test_a_live_take_of_a_word_said_twice_is_judged_on_the_first():
    take = lipmodel.LiveTake()
    for index, pixels in enumerate(filmed("a", "a")):
        picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
        take.feed(Frame(index / faces.FPS, picture, np.eye(2)))
    attempt = take.finish().cut()
    verdict = judge().verdict(attempt, "мама")
    assert verdict.outcome == "match" and attempt.end - attempt.start > 2 * WORD_S
    assert (verdict.part.start, verdict.part.end) == pytest.approx(
        (attempt.start, attempt.start + WORD_S), abs=0.25
    )


def test_the_sound_of_what_follows_is_left_out_too():
    attempt = said("a", "b")
    sound = lipmodel.Speech(np.zeros(round(attempt.recording.duration * SAMPLE_RATE), np.float32))
    heard = timing.around(sound, judge().verdict(attempt, "мама").part)
    assert heard.start + len(heard.samples) / SAMPLE_RATE < faces.SPEECH[1] + PAUSE_S + 0.1


@pytest.mark.parametrize("words", [("b", "a"), ("a", "b", "b"), ("b", "a", "b")])
def test_a_word_among_others_is_neither_praised_nor_failed(words):
    verdict = judge().verdict(said(*words), "мама")
    assert (verdict.outcome, verdict.part) == ("unsure", None)


def test_half_the_word_does_not_match_and_its_ending_is_missing():
    half = footage.analysed(faces.moving(tuple(faces.PATTERNS["a"][:3]))).cut()
    verdict = judge().verdict(half, "мама")
    assert verdict.outcome != "match"
    assert lipmodel.hints(half, [footage.word("a")], verdict)[0].kind == "ending_missing"
