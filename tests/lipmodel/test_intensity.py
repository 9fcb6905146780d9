import numpy as np
import pytest

from lipmodel.speech import intensity
from tests import faces
from tests.lipmodel import footage


def test_each_threshold_gives_its_false_alarm_rate_on_noise():
    noise = np.random.default_rng(0).normal(0, 0.3, (200_000, 5))
    level = intensity.averager_threshold(0.3, window=5, false_alarm=0.01)
    energy = intensity.energy_threshold(0.3, window=5, false_alarm=0.01)
    assert np.mean(noise.mean(axis=1) > level) == pytest.approx(0.01, rel=0.1)
    assert np.mean((noise**2).sum(axis=1) > energy) == pytest.approx(0.01, rel=0.1)


def test_the_noise_estimate_climbs_from_the_lowest_tenth_to_the_truth():
    rng = np.random.default_rng(0)
    x = rng.normal(0.1, 0.01, 1000)
    x[400:700] += rng.normal(0.15, 0.04, 300)
    noise = intensity.estimate_noise(x)
    assert (noise.mean, noise.std) == pytest.approx((0.1, 0.01), rel=0.1)
    flags = intensity.speaking_as_published(x)
    assert flags[400:700].all() and flags[:395].mean() < 0.02


def test_the_dark_threshold_rises_only_until_enough_pixels_are_below_it():
    dark, pale = np.full((2, 24, 32), 200, np.float32)
    dark[:6], pale[:6] = 20, 140
    assert intensity.dark_threshold(dark) == 0.5
    assert intensity.dark_threshold(pale) == pytest.approx(140 / 185, abs=0.011)


def test_a_rest_with_parted_lips_is_not_speech():
    dark = np.repeat([0.1, 0.2], [50, 100])
    turnover = np.repeat([0.003, 0.03, 0.003], [50, 25, 75])
    assert intensity.speaking_as_published(dark)[90:].all()
    flags = intensity.speaking(dark, turnover)
    assert flags[50:75].all() and not flags[:40].any() and not flags[90:].any()


def test_speech_covers_the_word_and_not_the_rest():
    (span,) = footage.word("a").recording.speech
    start, end = faces.SPEECH
    assert start - 0.35 < span.start <= start + 0.05 and end - 0.05 <= span.end < end + 0.45


def test_a_clip_with_no_silence_is_all_speech():
    recording = footage.analysed(faces.talking()[23:42])
    assert [(s.start, s.end) for s in recording.speech] == [(0, pytest.approx(recording.duration))]
    assert recording.cut().end - recording.cut().start > 0.6


def test_resting_frames_are_spared_the_tracker():
    track = footage.analysed(faces.still(4) + faces.talking()).track
    tracked = track.times[track.tracked] - 4
    assert np.sum(tracked < 0) < 20
    assert np.sum((tracked > faces.SPEECH[0]) & (tracked < faces.SPEECH[1])) > 18
