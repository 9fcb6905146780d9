"""What cannot be judged gets a message that names the cause."""

import io
import pickle
import wave
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel import errors
from lipmodel.face import landmarks
from tests import faces
from tests.lipmodel import footage


def refusal(source):
    with pytest.raises(lipmodel.LipModelError) as caught:
        lipmodel.analyse(source).cut()
    return caught.value.code, str(caught.value).lower()


def test_an_empty_room_has_no_face(tmp_path):
    code, message = refusal(faces.write(tmp_path / "room.mp4", faces.empty_room()))
    assert code == "no_face" and "no face" in message


def test_a_still_face_has_no_lip_movement(tmp_path):
    path = faces.write(tmp_path / "still.mp4", faces.still())
    code, message = refusal(path)
    assert code == "no_lip_movement" and "no lip movement" in message
    assert lipmodel.analyse(path).speech == []


def test_a_nodding_face_has_no_lip_movement():
    nods = enumerate(faces.still())
    frames = [np.roll(frame, round(14 * np.sin(index / 2.5)), axis=0) for index, frame in nods]
    assert footage.analysed(frames).utterances == []


def test_a_far_face_is_too_small(tmp_path):
    small = [
        cv2.resize(frame, (120, 90), interpolation=cv2.INTER_AREA) for frame in faces.talking()
    ]
    far = [np.pad(frame, ((75, 75), (100, 100), (0, 0)), "edge") for frame in small]
    code, message = refusal(faces.write(tmp_path / "far.mp4", far))
    assert code == "face_too_small" and "too small" in message


def test_a_face_seen_from_the_side_is_turned_away():
    track = footage.word("a").recording.track
    cos, sin = np.cos(np.radians(55)), np.sin(np.radians(55))
    centre = track.points[:, landmarks.SKULL].mean(axis=1, keepdims=True)
    points = (track.points - centre) @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]] + centre
    with pytest.raises(errors.FaceTurnedAway, match="turned away"):
        lipmodel.Recording(replace(track, points=points))


def test_sound_only_is_named():
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    code, message = refusal(sound)
    assert code == "sound_only" and "sound only" in message


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".bmp"])
def test_a_still_picture_is_named(suffix):
    code, message = refusal(io.BytesIO(cv2.imencode(suffix, faces.still()[0])[1].tobytes()))
    assert code == "still_picture" and "still picture" in message


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.webm", {}), ("a.avi", {})],
)
def test_a_cut_off_file_is_named(name, options, tmp_path):
    whole = faces.write(tmp_path / name, faces.talking(), container={"options": options})
    code, message = refusal(io.BytesIO(whole.read_bytes()[: whole.stat().st_size * 6 // 10]))
    assert code == "cut_off" and "cut off" in message


@pytest.mark.parametrize("content", [b"", b"name,word\n" * 200, b"%PDF-1.7\n" + bytes(999)])
def test_other_files_are_not_videos(content):
    code, message = refusal(io.BytesIO(content))
    assert code == "not_a_video" and "not a video" in message


def test_a_missing_file_is_named(tmp_path):
    assert "no such file" in refusal(tmp_path / "gone.mp4")[1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.ffconcat", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_does_not_open_the_file_that_it_names(name, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faces.write(tmp_path / "other.ts", faces.talking())
    (tmp_path / name).write_text(text)
    assert refusal(name)[0] == "not_a_video"


@pytest.mark.parametrize(
    ("shape", "count", "options", "limit"),
    [
        ((4400, 4400), 2, {}, "size limit"),
        ((8192, 4320), 2, {}, "size limit"),
        ((64, 64), 3, {"times": [0, 1, 3600]}, "length limit"),
        ((64, 64), 900, {"fps": 1000}, "frames a second"),
    ],
)
def test_each_limit_is_named(shape, count, options, limit, tmp_path):
    frames = [np.zeros((*shape, 3), np.uint8)] * count
    code, message = refusal(faces.write(tmp_path / "big.mp4", frames, **options))
    assert code == "over_limit" and limit in message


@pytest.fixture(scope="module", params=["mp4", "webm", "avi"])
def tiny_video(request, tmp_path_factory):
    frames = [cv2.resize(frame, (64, 48)) for frame in faces.talking()[20:28]]
    return faces.write(tmp_path_factory.mktemp("tiny") / f"a.{request.param}", frames).read_bytes()


@settings(max_examples=80, derandomize=True, deadline=None)
@given(changes=st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=30))
def test_a_damaged_video_gives_rising_times_or_a_message(tiny_video, changes):
    data = bytearray(tiny_video)
    for place, value in changes:
        data[int(place * len(data))] = value
    try:
        times = [frame.time for frame in lipmodel.video.frames(io.BytesIO(data))]
    except lipmodel.LipModelError as error:
        assert changes and str(error)
    else:
        assert times[0] == 0 and (np.diff(times) > 0).all()


def test_a_camera_picture_must_be_a_jpeg():
    jpeg = cv2.imencode(".jpg", faces.still()[0])[1].tobytes()
    assert lipmodel.decode_picture(jpeg, 1.5).whole.width == faces.WIDTH
    with pytest.raises(errors.NotAVideo):
        lipmodel.decode_picture(b"hello", 0)


def test_errors_cross_processes_whole():
    error = pickle.loads(pickle.dumps(errors.OverLimit("Too long.")))
    assert (error.code, str(error)) == ("over_limit", "Too long.")
