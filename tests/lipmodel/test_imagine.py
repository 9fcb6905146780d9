from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel import models
from lipmodel.features import dynamics
from lipmodel.imagining import camera
from lipmodel.phonetics.symbols import SYMBOLS
from lipmodel.training import corpus, starters, synthesis
from tests import faces
from tests.lipmodel import footage


@cache
def imagined(text):
    return lipmodel.imagine(text, "en")


def during(text, index, measure):
    recording = imagined(text)[0].recording
    span = recording.sound_times[index]
    return measure(recording.cut(span.start, span.end).motion.shapes)


def filmed(text):
    """Another voice's take, without the marks of an imagined one."""
    take = imagined(text)[2]
    track = replace(take.recording.track, sounds=np.zeros(0, np.int8), sound_times=np.zeros((0, 2)))
    return lipmodel.Recording(track, "learner").cut(take.start, take.end)


def verdict(attempt, text, **known):
    return lipmodel.Judge({text: imagined(text)}, **known).verdict(attempt, text)


@pytest.mark.parametrize(("text", "index"), [("bat", 0), ("apple", 1), ("gum", 2), ("banana", 0)])
def test_the_lips_close_for_p_b_and_m(text, index):
    assert during(text, index, dynamics.opening).min() < 0.015


@pytest.mark.parametrize("text", ["bat", "gum", "cat"])
def test_the_lips_open_once_for_one_syllable_and_rest_either_side(text):
    opening = dynamics.opening(imagined(text)[0].recording.motion.shapes)
    assert np.abs(np.diff(opening > 0.012)).sum() == 2
    assert opening.max() > 0.09 and np.ptp(opening[:8]) == np.ptp(opening[-8:]) == 0


def test_a_consonant_takes_the_shape_of_its_vowel():
    two, tea = (during(text, 0, dynamics.width).mean() for text in ("two", "tea"))
    assert two < tea - 0.02


def test_a_stressed_vowel_is_longer_and_a_lone_hiss_is_held():
    lengths = [s.end - s.start for s in imagined("banana")[0].recording.sound_times]
    assert lengths[3] > 1.4 * lengths[1]
    (held,), (burst,) = (imagined(text)[0].recording.sound_times for text in "fp")
    assert held.end - held.start > 2 * (burst.end - burst.start)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(SYMBOLS), min_size=1, max_size=20))
def test_any_sounds_give_takes_that_can_be_stored_and_judged(symbols):
    text = lipmodel.with_sounds("word", " ".join(symbols))
    take = lipmodel.imagine(text, "en")[0]
    stored = lipmodel.Recording.from_bytes(take.recording.to_bytes()).cut(take.start, take.end)
    assert stored.is_imagined and len(stored.recording.sound_times) == len(symbols)
    assert stored.flaw is None and stored.drawback is None
    fresh, kept = (lipmodel.Judge({"": [u]}).verdict(footage.word("a"), "") for u in (take, stored))
    assert fresh.probability == kept.probability


@pytest.mark.parametrize(
    "damage",
    [
        {"sounds": np.array([1, 2, 99])},
        {"sounds": np.array([1])},
        {"sound_times": np.array([[0.1, 0.2], [0.2, 0.3], [0.3, 9e5]])},
        {"sound_times": np.array([[0.5, 0.4], [0.4, 0.3], [0.3, 0.2]])},
    ],
)
def test_a_stored_take_with_impossible_sounds_is_refused(damage):
    data = replace(imagined("fish")[0].recording.track, **damage).to_bytes()
    with pytest.raises(lipmodel.LipModelError, match="damaged"):
        lipmodel.Recording.from_bytes(data)


@pytest.mark.parametrize(
    ("text", "language", "code", "named"),
    [
        ("hello zzxqj", "en", "unknown_sounds", "“zzxqj”"),
        ("hola", "es", "unknown_sounds", "English"),
        ("banana " * 21, "en", "over_limit", "120"),
    ],
)
def test_what_cannot_be_imagined_is_explained(text, language, code, named):
    with pytest.raises(lipmodel.LipModelError, match=named) as caught:
        lipmodel.imagine(text, language)
    assert caught.value.code == code


def test_real_speakers_averaged_words_fit_their_own_spelling():
    lessons = starters.read(Path(__file__).parents[2] / "fixtures")
    takes = {text: some[0] for lesson in lessons.values() for text, some in lesson.items()}
    for said, other in [("five", "two"), ("please", "now"), ("one", "eight"), ("blue", "seven")]:
        assert verdict(takes[said], said).outcome == "match"
        assert verdict(takes[said], other).outcome != "match"


def test_given_sounds_decide_what_is_judged_and_hinted():
    name = lipmodel.with_sounds("five", "a-p-uh-l")
    assert verdict(filmed("apple"), name).outcome == "match"
    assert verdict(filmed("five"), name).outcome != "match"
    attempt = filmed("/a-t-uh-l/")
    found = lipmodel.hints(
        attempt, imagined(name), verdict(attempt, name), text=name, language="en"
    )
    assert [(hint.kind, hint.sound) for hint in found][:1] == [("close_lips", 1)]


@pytest.mark.parametrize(
    ("asked", "said"),
    [("apple", "attle /a-t-uh-l/"), ("fish", "dish"), ("bat", "cat"), ("butterfly", "butter")],
)
def test_a_word_without_its_closure_or_its_end_is_no_match(asked, said):
    assert verdict(filmed(asked), asked).outcome == "match"
    assert verdict(filmed(said), asked).outcome != "match"


def test_a_word_said_twice_is_judged_once():
    once = filmed("butterfly").recording.motion
    twice = synthesis.joined([once.at(np.arange(len(once) - 8)), once])
    depths = models.load("imagination")["depths"]
    attempt = lipmodel.Recording(camera.track(twice, depths)).cut()
    found = verdict(attempt, "butterfly")
    assert found.outcome == "match" and found.part.end < attempt.end - 0.8


def test_a_lone_consonant_is_never_failed():
    found = verdict(filmed("wow"), "s")
    assert (
        found.probability < models.load("imagination")["band-24"][0] and found.outcome == "unsure"
    )


@pytest.mark.parametrize(("asked", "other"), [("bee", "tea"), ("mat", "sat"), ("ball", "tall")])
def test_a_closure_counts_though_the_lips_rested_closed(asked, other):
    assert verdict(filmed(asked).recording.cut(), asked).outcome == "match"
    assert verdict(filmed(other).recording.cut(), asked).outcome != "match"


def test_a_filmed_take_takes_over_from_imagined_ones():
    attempt, film = footage.slowed(footage.word("a").recording, 1.2).cut(), footage.word("a")
    alone = lipmodel.Judge({"moon": [film]}).verdict(attempt, "moon")
    judge = lipmodel.Judge({"moon": [*imagined("moon"), film], "fish": imagined("fish")})
    assert judge.verdict(attempt, "moon") == replace(alone, nearest_reference=len(imagined("moon")))
    assert judge.odd_takes("fish") == []


def test_a_learners_approved_takes_count_for_an_imagined_word():
    own = [footage.slowed(footage.word("a").recording, factor).cut() for factor in (0.9, 1.2)]
    assert verdict(footage.word("a"), "moon").outcome != "match"
    assert verdict(footage.word("a"), "moon", approved={"moon": own}).outcome == "match"


def test_words_that_nobody_filmed_are_told_apart_on_a_real_speaker():
    clips = {c.words[0].text: c for c in corpus.listed(faces.corpus()) if c.speaker == "t1"}
    words = ("bill", "dill", "fill", "bye", "guy", "five", "bust", "duct", "fast", "gas")
    takes = {word: footage.from_corpus(clips[word].path).cut() for word in words}
    right = [verdict(take, word) for word, take in takes.items()]
    wrong = [
        verdict(take, asked)
        for word, take in takes.items()
        for asked in takes
        if word[0] != asked[0] and {word[0], asked[0]} != {"d", "g"}
    ]
    assert all(v.outcome != "no_match" for v in right)
    assert np.mean([v.probability > 0.5 for v in right]) > 0.75
    assert np.mean([v.outcome == "match" for v in wrong]) <= 0.05
