"""Large video is decoded sparsely at rest, and fully once the mouth moves."""

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel import video
from tests import faces
from tests.lipmodel import footage

REORDERING = {
    "libx264": {"preset": "veryfast", "crf": "18", "x264-params": "b-adapt=0"},
    "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"},
    "mpeg2video": {"bf": "2"},
}


def large(path, frames, fps=faces.FPS, codec="libx264", **options):
    def prepare(stream):
        stream.options = REORDERING[codec] | options

    enlarged = [cv2.resize(frame, (960, 720)) for frame in frames]
    return faces.write(path, enlarged, fps, codec=codec, prepare=prepare)


@pytest.mark.parametrize("codec", REORDERING)
def test_rest_is_thinned_and_speech_is_not(tmp_path, codec):
    recording = lipmodel.analyse(large(tmp_path / "take.mp4", faces.talking(), codec=codec))
    times, (start, end) = recording.track.times, faces.SPEECH
    gaps = np.diff(times) * faces.FPS
    assert gaps[times[1:] < start].mean() > 1.3 and gaps.max() < 3.5
    assert gaps[(times[:-1] > start + 0.2) & (times[1:] < end)].max() < 1.5

    said, clean = recording.cut(), footage.word("a")
    assert (said.start, said.end) == pytest.approx((clean.start, clean.end), abs=0.09)
    judge = lipmodel.Judge({"a": [clean], "b": [footage.word("b")]})
    assert [judge.verdict(said, word).outcome for word in "ab"] == ["match", "no_match"]


@pytest.mark.parametrize("fps", [15, 50, 60])
def test_speech_is_tracked_as_often_as_in_a_small_copy(tmp_path, fps):
    frames = faces.talking(fps=fps)
    path = large(tmp_path / "take.mp4", frames, fps, **{"x264-params": "b-adapt=0:bframes=2"})
    recording, small = lipmodel.analyse(path), footage.analysed(frames, fps)
    start, end = faces.SPEECH
    counts = [
        np.ptp(np.searchsorted(r.track.times, [start + 0.2, end])) for r in (recording, small)
    ]
    assert counts[0] == pytest.approx(counts[1], abs=1)
    assert recording.duration == pytest.approx(small.duration, abs=0.035)
    assert recording.cut(0, start).flaw is None


@pytest.mark.parametrize("hidden", range(1, 5))
def test_a_trimmed_video_keeps_its_time_line(tmp_path, hidden):
    """Its first frames are stored before time zero, and an edit list hides them."""
    whole, trimmed = large(tmp_path / "whole.mp4", faces.still(0.6)), tmp_path / "trimmed.mp4"
    with av.open(whole) as source, av.open(trimmed, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.dts is not None:
                shift = round(hidden / faces.FPS / packet.time_base)
                packet.pts, packet.dts, packet.stream = (
                    packet.pts - shift,
                    packet.dts - shift,
                    stream,
                )
                output.mux(packet)
    every = {frame.picture.pts: frame.time for frame in video.frames(trimmed)}
    some = {frame.picture.pts: frame.time for frame in video.frames(trimmed, spacing=lambda: 0.1)}
    assert len(every) == 15 - hidden and some.items() < every.items()


@pytest.fixture(scope="module")
def deeply_reordered(tmp_path_factory):
    path = tmp_path_factory.mktemp("skipping") / "take.mp4"
    large(path, faces.talking()[10:40], 60, **{"x264-params": "b-adapt=0:bframes=9"})
    return path, {frame.time: frame.grey(frame.whole, 240, 180) for frame in video.frames(path)}


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.floats(0, 0.3))
def test_frames_keep_their_times_and_pictures_within_the_spacing(deeply_reordered, spacing):
    path, whole = deeply_reordered
    frames = list(video.frames(path, spacing=lambda: spacing))
    times = [frame.time for frame in frames]
    assert (times[0], times[-1]) == (min(whole), max(whole))
    assert np.diff(times).max() <= max(spacing, 1 / 60) + 1e-6
    assert (len(frames) < len(whole)) == (spacing > 2 / 60) or spacing == pytest.approx(2 / 60)
    for frame in frames:
        assert np.abs(frame.grey(frame.whole, 240, 180) - whole[frame.time]).mean() < 0.5


def test_a_copy_for_browsers_keeps_every_frame(tmp_path):
    video.transcode(large(tmp_path / "take.mp4", faces.still(1)), tmp_path / "copy.mp4")
    assert len(list(video.frames(tmp_path / "copy.mp4"))) == faces.FPS
