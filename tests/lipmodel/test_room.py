"""The accidents of a real room, in a file and in a live take."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from benchmarks.room import footage as filming
from benchmarks.room import scenes
from benchmarks.room.hands import Hand
from lipmodel import cli, video
from lipmodel.face import landmarks
from lipmodel.track import Track
from tests import faces
from tests.lipmodel import footage

both_ways = pytest.mark.parametrize("live", [False, True], ids=["file", "live"])
MID_WORD = slice(26, 38)


def take(pictures, times=None):
    times = np.arange(len(pictures)) / faces.FPS if times is None else times
    points = np.tile(footage.word("a").recording.track.points[0], (len(pictures), 1, 1))
    return filming.Footage(list(pictures), times, points, *faces.SPEECH)


def recorded(filmed, live):
    return filming.as_live_take(filmed, phrase=False) if live else filming.as_file(filmed)


def verdict(recording, word="a"):
    judge = lipmodel.Judge({"a": [footage.word("a")], "b": [footage.word("b")]})
    found = judge.verdict(recording.cut(), word)
    return found.outcome, found.flaw


def said():
    return faces.talking("a") + faces.still(0.6)


def beside(*people):
    return [np.hstack([p[:, 120:360] for p in pictures]) for pictures in zip(*people, strict=False)]


def covered(pictures, part):
    points = footage.word("a").recording.track.points[0]
    hand = Hand(np.array([215, 170, 140]), -1.0, 0.2, 0.3, (0, 0))
    pictures[part] = [hand.over(picture, points, 1) for picture in pictures[part]]
    return pictures


@both_ways
@pytest.mark.parametrize("part", [MID_WORD, slice(14, 50), slice(None)], ids=str)
def test_a_hand_over_the_mouth_is_unsure_and_gets_no_hint(part, live):
    recording = recorded(take(covered(said(), part)), live)
    assert verdict(recording) == ("unsure", "mouth_covered")
    assert lipmodel.hints(recording.cut(), [footage.word("a")], outcome="unsure") == []


@both_ways
@pytest.mark.parametrize("order", [1, -1])
def test_of_two_faces_the_one_that_speaks_is_judged(order, live):
    grow = cv2.getRotationMatrix2D((240, 180), 0, 1.2)
    parent = [cv2.warpAffine(picture, grow, (480, 360)) for picture in faces.still(3.2)]
    assert verdict(recorded(take(beside(*[said(), parent][::order])), live)) == ("match", None)


@both_ways
def test_two_faces_that_speak_are_unsure_and_the_stored_track_says_so(live):
    recording = recorded(take(beside(said(), faces.talking("b") + faces.still(0.6))), live)
    stored = lipmodel.Recording.from_bytes(recording.to_bytes())
    assert verdict(recording) == verdict(stored) == ("unsure", "two_speakers")


def test_the_camera_is_told_of_a_second_face():
    (frame,) = filming.frames(take(beside(faces.still(0.04), faces.still(0.04))))
    found = lipmodel.framing(frame)
    assert sorted(round(face.x // 240) for face in [found.face, *found.others]) == [0, 1]


def test_speakers_names_each_face_and_its_turn(tmp_path, capsys):
    word, wait = faces.talking("a"), faces.still(2.56)
    path = faces.write(tmp_path / "three.mp4", beside(wait + word, wait + wait, word + wait))
    assert cli.main(["speakers", str(path), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["faces"]
    assert [face["x"] // 240 for face in found] == [0, 1, 2]
    turns = [[time for span in face["speech"] for time in span.values()] for face in found]
    expected = [np.add(faces.SPEECH, 2.56), [], faces.SPEECH]
    assert turns == [pytest.approx(list(turn), abs=0.35) for turn in expected]


def lost():
    pictures = said()
    pictures[MID_WORD] = faces.empty_room(0.48)
    return take(pictures)


def frozen():
    pictures = said()
    pictures[23:58] = pictures[23:24] * 35
    return take(pictures + faces.still(1))


def stalled():
    filmed = take(said())
    return replace(filmed, times=filmed.times + 0.8 * (filmed.times > 1.2))


@both_ways
@pytest.mark.parametrize(
    ("scene", "flaw"), [(lost, "face_lost"), (frozen, "camera_froze"), (stalled, "camera_froze")]
)
def test_a_gap_in_the_word_is_not_rest(scene, flaw, live):
    assert verdict(recorded(scene(), live)) == ("unsure", flaw)


def test_a_freeze_on_closed_lips_in_the_midst_of_movement_is_not_rest():
    track = footage.word("a").recording.track
    turnover = track.turnover.copy()
    turnover[2:13] = [0.05, *[0] * 9, 0.05]
    assert len(lipmodel.Recording(replace(track, turnover=turnover)).flaws.frozen) == 1
    turnover[[2, 12]] = 0.005  # a compressed video's rest
    assert lipmodel.Recording(replace(track, turnover=turnover)).flaws.frozen == []


def test_a_live_take_goes_on_while_the_face_is_lost_between_closed_lips():
    pictures = said()
    pictures[31:31] = faces.empty_room(0.6)
    recording = recorded(take(pictures), live=True)
    assert recording.track.seen[-1] and len(recording.flaws.lost) == 1


@both_ways
def test_a_clock_that_is_set_back_loses_nothing(live):
    filmed = take(said())
    filmed = replace(filmed, times=filmed.times - 1.0 * (filmed.times > 1.2))
    assert verdict(recorded(filmed, live)) == ("match", None)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.01, 3) | st.floats(-9, -0.3), min_size=1, max_size=30))
def test_steadied_times_always_rise(changes):
    clock = video.Clock()
    assert (np.diff([clock.steadied(time) for time in np.cumsum([0, *changes])]) > 0).all()


def test_a_turning_head_is_never_failed_and_is_told_why():
    track = footage.word("b").recording.track
    angles = np.radians(np.interp(track.times[track.tracked], faces.SPEECH, [0, 22]))
    middle = track.points[0, landmarks.SKULL].mean(axis=0)
    turns = np.array([cv2.Rodrigues(np.array([0, angle, 0]))[0] for angle in angles])
    turning = lipmodel.Recording(replace(track, points=(track.points - middle) @ turns + middle))
    assert verdict(turning, "a") == ("unsure", "head_moving")
    assert turning.cut().flaw is None


@cache
def real(name="grid/s30/pgbb4s.mp4"):
    return filming.Footage.of(faces.corpus(name), footage.from_corpus(name))


def test_back_light_is_named_before_the_take_and_in_the_verdict():
    lit = scenes.back_light(real(), real(), np.random.default_rng(3))
    assert [lipmodel.framing(filming.frames(f)[0]).advice for f in (real(), lit)] == [
        None,
        "back_light",
    ]
    assert verdict(filming.as_file(lit)) == ("unsure", "poor_light")


def test_a_track_of_one_face_holds_nothing_new():
    data = footage.word("a").recording.to_bytes()
    assert b"others_spoke" not in data and Track.from_bytes(data).others_spoke.shape == (0, 2)
