import cv2
import numpy as np
import pytest

import lipmodel
from lipmodel import errors, video
from lipmodel.face import tracking
from tests import faces


def jpeg(pixels):
    return cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()


def stream(pictures, **options):
    """The take, and the time at which it ended by itself."""
    take = lipmodel.LiveTake(**options)
    for index, pixels in enumerate(pictures):
        take.feed(lipmodel.decode_picture(jpeg(pixels), index / faces.FPS))
        if take.phase == "ended":
            return take, index / faces.FPS
    raise AssertionError("The take did not end.")


@pytest.mark.parametrize("pattern", ["a", "b"])
def test_a_word_ends_soon_after_the_lips_rest_and_the_wait_is_left_out(pattern):
    take, ended = stream(faces.still(3) + faces.talking(pattern) + faces.still(2))
    start, end = np.add(faces.SPEECH, 3)
    assert 0 < ended - end <= 0.6
    assert start - 1.3 < take.origin < start - 0.3
    said = take.finish().cut()
    assert (said.start + take.origin, said.end + take.origin) == pytest.approx(
        (start, end), abs=0.2
    )


def test_a_phrase_allows_for_a_pause_and_a_word_does_not():
    pictures = faces.talking("a")[:-12] + faces.talking("b")[10:] + faces.still(2)
    word, phrase = (stream(pictures, phrase=phrase)[0].finish().cut() for phrase in (False, True))
    assert word.end - word.start < 1.3 < 2.2 < phrase.end - phrase.start


def test_a_breath_held_before_the_word_does_not_end_the_take():
    breath = ((0, 0, 0), (0.2, 0.1, 0), (1.0, 0.1, 0), (1.2, 0, 0), (1.4, 0.2, 0), (1.7, 0, 0))
    _, ended = stream(faces.moving(breath) + faces.still(1))
    assert ended > faces.REST_S + 1.7


def closings(pictures):
    """The take, and each recording that it offered while closing, with the time it first did."""
    take, offered = lipmodel.LiveTake(), {}
    for index, pixels in enumerate(pictures):
        take.feed(lipmodel.decode_picture(jpeg(pixels), index / faces.FPS))
        if take.phase == "ended":
            return take, index / faces.FPS, offered
        if take.is_closing:
            offered.setdefault(take.finish(), index / faces.FPS)
    raise AssertionError("The take did not end.")


def test_the_recording_is_whole_before_the_take_ends():
    take, ended, offered = closings(faces.talking("a") + faces.still(1))
    assert offered == {take.finish(): take.end}
    assert ended - take.end == pytest.approx(0.12, abs=0.05)
    assert take.finish().track.times[-1] == pytest.approx(take.end - take.origin)


def test_lips_that_move_again_while_closing_go_on_with_the_take():
    take, _, offered = closings(faces.said_with_a_pause() + faces.still(1))
    first, last = offered
    assert last is take.finish() and last.cut().end > first.cut().end + 1


def test_a_camera_that_stalls_in_mid_word_does_not_end_the_take():
    take = lipmodel.LiveTake()
    for index, pixels in enumerate(faces.talking("a")[:36]):
        stall = 0.6 if index > 30 else 0
        take.feed(lipmodel.decode_picture(jpeg(pixels), index / faces.FPS + stall))
    assert take.phase == "speaking"


def test_a_word_already_under_way_is_not_the_take():
    take, _ = stream(faces.talking("b")[26:] + faces.talking("a"))
    said = take.finish().cut()
    assert said.start + take.origin == pytest.approx(38 / faces.FPS + faces.REST_S, abs=0.2)


def test_a_take_is_not_ready_until_a_word_begun_too_soon_is_over():
    take, ready = lipmodel.LiveTake(), []
    for index, pixels in enumerate(faces.talking("a")[18:]):
        take.feed(lipmodel.decode_picture(jpeg(pixels), index / faces.FPS))
        ready.append(take.is_ready)
    assert 1.0 < ready.index(True) / faces.FPS < 1.6 and take.phase == "waiting"


@pytest.mark.parametrize(
    ("scene", "error"), [(faces.still, errors.NoLipMovement), (faces.empty_room, errors.NoFace)]
)
def test_a_take_with_nothing_in_it_ends_and_says_why(scene, error):
    take, _ = stream(scene(1) * 10)
    with pytest.raises(error):
        take.finish()


def test_pictures_are_stored_at_their_own_times(tmp_path):
    times = [3.0, 3.04, 3.1, 3.25]
    lipmodel.write_pictures([(t, jpeg(faces.still(0.04)[0])) for t in times], tmp_path / "take")
    stored = [frame.time for frame in video.frames(tmp_path / "take")]
    assert stored == pytest.approx([0, 0.04, 0.1, 0.25])


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda face: face, None),
        (lambda face: face // 2, None),
        (lambda face: face // 8, "more_light"),
        (np.zeros_like, "more_light"),
        (lambda face: cv2.resize(face, None, fx=0.4, fy=0.4), "come_closer"),
        (lambda face: face[:226], "show_face"),
        (lambda face: faces.empty_room(0.04)[0], "show_face"),
    ],
)
def test_framing_advice(change, advice):
    picture = lipmodel.decode_picture(jpeg(change(faces.still(0.04)[0])), 0)
    assert lipmodel.framing(picture).advice == advice


def test_a_turned_face_is_asked_to_face_the_camera(monkeypatch):
    picture = lipmodel.decode_picture(jpeg(faces.still(0.04)[0]), 0)
    points = tracking.Tracker()(picture)
    cos, sin = np.cos(0.7), np.sin(0.7)
    centre = points.mean(axis=0)
    turned = (points - centre) @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]) + centre
    monkeypatch.setattr(tracking.Tracker, "__call__", lambda self, frame: turned)
    assert lipmodel.framing(picture).advice == "face_camera"


@pytest.mark.parametrize("word", ["bag", "dad", "fish", "guise"])
def test_a_real_word_is_kept_whole_and_ends_in_time(word):
    path = faces.corpus(f"minimal-pairs/t1/{word}.mp4")
    whole = lipmodel.analyse(path).cut()
    frames = list(video.frames(path))
    take = lipmodel.LiveTake()
    for index, frame in enumerate(frames[:1] * 30 + frames + frames[-1:] * 60):
        take.feed(video.Frame(index / 30, frame.picture, frame.orientation))
        if take.phase == "ended":
            break
    assert whole.end < index / 30 - 1 <= whole.end + 0.6
    said = take.finish().cut()
    assert said.end - said.start == pytest.approx(whole.end - whole.start, abs=0.25)
