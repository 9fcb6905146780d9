"""A take is prepared once, from its own part of a long track, and is judged as by the whole."""

from dataclasses import replace

import numpy as np
import pytest

import lipmodel
from tests.lipmodel import footage
from tests.long_tracks import repeated
from tutor.accounts import keeping
from tutor.analysis import Briefing, Clip, api
from tutor.analysis.jobs import clip_cache, display, references, verdicts
from tutor.analysis.results import Asked
from tutor.curriculum import clips, tasks
from tutor.curriculum.models import PreparedTake, Take
from tutor.practice.attempts import briefings


def whole(name, times):
    recording = repeated(footage.word(name).recording, times)
    track = recording.to_bytes()
    return [Clip(track, take.start, take.end, "teacher") for take in recording.utterances]


def prepared(takes):
    made = references.prepare_takes(takes)
    return [replace(c, track=data, is_prepared=True) for c, data in zip(takes, made, strict=True)]


@pytest.mark.parametrize("said", "ab")
@pytest.mark.parametrize("word", ["a", "mama"])
def test_verdicts_and_hints_are_those_of_the_whole_track(word, said):
    typed = [
        Clip(t.recording.to_bytes(), t.start, t.end, "x") for t in lipmodel.imagine("mama", "en")
    ]
    lesson = {"a": whole("a", 6)[2:], "b": whole("b", 3), "mama": typed}
    before, after = (
        verdicts.judge_lips(footage.word(said), Briefing(word, "learner", its, {}, [], "en"))[0]
        for its in (lesson, {text: prepared(takes) for text, takes in lesson.items()})
    )
    assert after == before
    assert word == "mama" or (before.outcome == "match") == (said == "a")


def test_a_replay_keeps_the_times_of_the_video():
    [attempt], late = whole("b", 1), whole("a", 6)[4]
    asked = Asked("a", "en", {"close_lips": attempt.start + 0.2})
    before, after = (display.comparison(attempt, c, asked) for c in (late, *prepared([late])))
    assert after["reference"]["start"] == pytest.approx(before["reference"]["start"])
    assert after["shown_at"] == pytest.approx(before["shown_at"])
    for name in ("times", "opening", "width"):
        np.testing.assert_allclose(after[name], before[name], atol=0.002)


def test_a_prepared_take_is_as_small_in_any_length_of_track():
    short, long = (prepared(whole("a", times)[1:2])[0] for times in (3, 30))
    assert len(long.track) == pytest.approx(len(short.track), rel=0.05)


def test_takes_from_before_an_upgrade_share_one_track_until_they_are_prepared_once(
    reference, learner, monkeypatch
):
    found = whole("a", 6)
    reference.track = found[0].track
    reference.save()
    reference.takes.all().delete()
    Take.objects.bulk_create(Take(reference=reference, start=c.start, end=c.end) for c in found)

    def sent():
        return briefings.gather(learner, reference.word, keeping.allowed(learner)).references[
            "mama"
        ]

    assert len({id(clip.track) for clip in sent()}) == 1
    assert len({id(take.recording) for take in [clip_cache.read(clip) for clip in sent()]}) == 1

    calls = []
    monkeypatch.setattr(
        api, "prepare_takes", lambda its: calls.append(len(its)) or references.prepare_takes(its)
    )
    tasks.resume()
    tasks.resume()
    assert calls == [6] and [clip.is_prepared for clip in sent()] == [True] * 6

    PreparedTake.objects.update(model_version="older")
    assert not clips.one(reference.takes.first()).is_prepared
    tasks.resume()
    assert calls == [6, 6] and clips.one(reference.takes.first()).is_prepared
