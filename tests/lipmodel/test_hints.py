"""Hints, alignment and outlines, on video of a face whose mouth follows a known motion."""

import csv
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel import HintKind, Outcome, Verdict
from lipmodel.features import dynamics
from tests import faces

seeded = settings(max_examples=40, derandomize=True, deadline=None)

MAMA = faces.PATTERNS["a"]
CLOSURE_S = faces.REST_S + 0.43
BREATH = [(0, 0, 0), (0.15, 0.09, 0), (0.7, 0.09, 0)]


def after(first, second, gap):
    return first + [(first[-1][0] + gap + time, *pose) for time, *pose in second]


WORDS = {
    "mama": MAMA,
    "unclosed": [(t, 0.1 if 0.3 < t < 0.5 else opening, w) for t, opening, w in MAMA],
    "mumbled": [(t, 0.3 * opening, w) for t, opening, w in MAMA],
    "small": [(t, 0.43 * opening, w) for t, opening, w in MAMA],
    "slow": [(2.6 * t, opening, w) for t, opening, w in MAMA],
    "breath, mama": after(BREATH, MAMA, 0.15),
    "who's he": faces.PATTERNS["b"],
    "unrounded": [(t, opening, max(w, 0)) for t, opening, w in faces.PATTERNS["b"]],
    "who's he, ah": after(faces.PATTERNS["b"], [(0, 0, 0), (0.2, 0.2, 0), (0.45, 0, 0)], 0.1),
    "who": [*faces.PATTERNS["b"][:3], (0.55, 0, 0)],
    "bye": [(0, 0, 0), (0.14, 0.2, 0.02), (0.3, 0.12, 0.04), (0.5, 0, 0)],
    "breath, die": [*BREATH, (0.84, 0.2, 0.02), (1.0, 0.12, 0.04), (1.2, 0, 0)],
}
WORDS["breath, bye"] = after(BREATH, WORDS["bye"], 0.15)


@cache
def said(name):
    with tempfile.TemporaryDirectory() as folder:
        video = faces.write(Path(folder, "take.mp4"), faces.moving(tuple(WORDS[name])))
        return lipmodel.analyse(video).cut()


def hints(attempt, *references, outcome="no_match", text=None, language="en"):
    takes = [said(name) for name in references]
    return lipmodel.hints(said(attempt), takes, outcome=outcome, text=text, language=language)


def kinds(*names, **options):
    return [hint.kind for hint in hints(*names, **options)]


@pytest.mark.parametrize("name", WORDS)
def test_a_take_gets_no_hint_against_itself(name):
    assert hints(name, name) == []


@pytest.mark.parametrize(
    ("attempt", "reference", "text", "kind"),
    [
        ("unclosed", "mama", "mama", "close_lips"),
        ("unclosed", "mama", None, "close_lips"),
        ("breath, die", "breath, bye", "bye", "close_lips"),
        ("breath, die", "bye", "bye", "close_lips"),
        ("mumbled", "mama", "mama", "open_wider"),
        ("unrounded", "who's he", "who's he", "round_lips"),
        ("unrounded", "who's he", None, "round_lips"),
        ("who", "who's he", "who's he", "ending_missing"),
        ("mama", "small", "mama", "smaller"),
        ("slow", "mama", "mama", "quicker"),
        ("who's he, ah", "who's he", "who's he", "extra_movement"),
    ],
)
def test_a_fault_gets_its_hint_first(attempt, reference, text, kind):
    assert kinds(attempt, reference, text=text)[:1] == [kind]


@pytest.mark.parametrize("word", ["mama", "bye"])
@pytest.mark.parametrize("language", ["en", "id"])
def test_a_breath_before_the_word_is_not_a_fault(word, language):
    assert hints(f"breath, {word}", word, text=word, language=language) == []
    assert hints(word, f"breath, {word}", text=word, language=language) == []


def test_a_hint_marks_its_moment_and_its_sound():
    hint = hints("unclosed", "mama", text="mama")[0]
    assert hint.start < CLOSURE_S < hint.end < hint.start + 0.5
    assert hint.reference_start < CLOSURE_S < hint.reference_end
    assert (hint.position, hint.sound) == ("middle", 2)


def test_a_closure_after_the_references_breath_is_at_the_start():
    hint = hints("breath, die", "breath, bye", text="bye")[0]
    assert (hint.position, hint.sound) == ("start", 0)


def test_other_languages_mark_the_moment_and_no_sound():
    hint = hints("unclosed", "mama", text="mama", language="id")[0]
    assert hint.start < CLOSURE_S < hint.end
    assert hint.sound is None


def test_nobody_is_asked_for_a_shape_that_the_word_lacks():
    assert HintKind.CLOSE_LIPS not in kinds("unclosed", "mama", text="data")
    assert HintKind.ROUND_LIPS not in kinds("unrounded", "who's he", text="easy")


def test_a_match_is_told_only_of_over_mouthing():
    assert kinds("unclosed", "mama", outcome=lipmodel.Outcome.MATCH) == []
    assert kinds("slow", "mama", outcome=lipmodel.Outcome.MATCH) == [HintKind.QUICKER]


def test_size_and_pace_are_judged_against_the_learners_own_usual():
    def told(attempt, reference, usual):
        earlier = [(said(usual), [said(reference)])] * 4
        found = lipmodel.hints(said(attempt), [said(reference)], outcome="match", earlier=earlier)
        return [hint.kind for hint in found]

    assert told("mama", "small", usual="small") == [HintKind.SMALLER]
    assert told("mama", "small", usual="mama") == []
    assert told("slow", "mama", usual="mama") == [HintKind.QUICKER]
    assert told("slow", "mama", usual="slow") == []
    assert told("mumbled", "mama", usual="mama") == [HintKind.OPEN_WIDER]
    assert told("mumbled", "mama", usual="mumbled") == []


def test_what_follows_the_part_that_was_judged_is_extra_movement():
    attempt = said("who's he, ah")
    verdict = Verdict(Outcome.MATCH, 0.9, 0, part=attempt.recording.cut(*faces.SPEECH))
    (hint,) = lipmodel.hints(attempt, [said("who's he")], verdict)
    assert hint.kind == "extra_movement" and hint.start > faces.SPEECH[1] - 0.1


def has_the_shape(kind, take, time):
    """By the lips' own measures at that moment, against the rest of the take."""
    shapes, step = take.recording.motion.shapes, round(time * 25)
    opening, width = dynamics.opening(shapes), dynamics.width(shapes)
    is_widest = opening[step] > 0.9 * dynamics.opening(take.motion.shapes).max()
    opens_next = opening[step : step + 8].max() > opening[step] + 0.03
    return {
        "close_lips": opening[step] < 0.027 and opens_next,
        "lip_to_teeth": opening[step] < 0.5 * opening.max() and opens_next,
        "open_wider": is_widest,
        "smaller": is_widest,
        "round_lips": width[step] < 0.85 * width[0],
        "ending_missing": (take.start + take.end) / 2 < time < take.end,
        "extra_movement": time > take.end - 0.1 and opening[step] < 0.03,
        "quicker": take.start < time < take.end,
    }[kind]


@pytest.mark.parametrize(
    ("attempt", "nearest", "watched", "kind"),
    [
        ("unclosed", "mama", "breath, mama", "close_lips"),
        ("breath, die", "breath, bye", "bye", "close_lips"),
        ("mumbled", "mama", "slow", "open_wider"),
        ("mama", "small", "mumbled", "smaller"),
        ("unrounded", "who's he", "who's he, ah", "round_lips"),
        ("who", "who's he", "who's he", "ending_missing"),
        ("who's he, ah", "who's he", "who's he", "extra_movement"),
        ("slow", "mama", "breath, mama", "quicker"),
    ],
)
def test_every_hint_shows_the_example_making_its_shape(attempt, nearest, watched, kind):
    text = "bye" if "bye" in nearest else None
    (hint,) = [hint for hint in hints(attempt, nearest, text=text) if hint.kind == kind]
    assert has_the_shape(kind, said(nearest), (hint.reference_start + hint.reference_end) / 2)
    middle = (hint.start + hint.end) / 2
    time = lipmodel.example_moment(
        kind, middle, said(attempt), said(watched), text=text, language="en"
    )
    assert has_the_shape(kind, said(watched), time)


def test_most_references_must_agree():
    assert kinds("unclosed", "mama", "unclosed", "unclosed") == []
    assert kinds("unclosed", "unclosed", "mama", "mama") == [HintKind.CLOSE_LIPS]


def test_reference_times_are_in_the_first_reference():
    hint = hints("unclosed", "breath, mama", "mama", "mama", text="mama")[0]
    assert hint.reference_start > faces.REST_S + BREATH[-1][0]


@pytest.mark.parametrize("lost_s", [0.08, 0.5])
def test_there_is_no_correction_where_the_face_was_lost(lost_s):
    take = said("unclosed")
    track = take.recording.track
    lost = replace(track, seen=np.abs(track.times - CLOSURE_S) > lost_s / 2)
    attempt = lipmodel.Recording(lost).cut(take.start, take.end)
    assert lipmodel.hints(attempt, [said("mama")], outcome="unsure") == []


def test_a_verdict_says_which_reference_the_times_are_in():
    takes = [said("mama"), said("mama"), said("breath, mama")]
    early, late = (
        lipmodel.hints(said("unclosed"), takes, Verdict(Outcome.NO_MATCH, 0.1, nearest))[0]
        for nearest in (0, 2)
    )
    assert late.reference_start - early.reference_start == pytest.approx(BREATH[-1][0], abs=0.3)
    assert lipmodel.hints(said("unclosed"), takes, Verdict(Outcome.MATCH, 0.9, 0)) == []


@pytest.mark.parametrize("verdict", [None, Verdict(Outcome.NO_MATCH, 0.1, nearest_reference=1)])
def test_hints_need_a_verdict_on_these_references(verdict):
    with pytest.raises(lipmodel.LipModelError, match="Hints need"):
        lipmodel.hints(said("mama"), [said("mama")], verdict)


def test_hints_need_a_reference():
    with pytest.raises(lipmodel.LipModelError, match="reference"):
        hints("mama")


@st.composite
def cuts(draw):
    recording = said(draw(st.sampled_from(sorted(WORDS)))).recording
    start = draw(st.floats(0, recording.duration - 0.01))
    return recording.cut(start, start + draw(st.floats(0.01, 3)))


@seeded
@given(
    cuts(),
    st.lists(cuts(), min_size=1, max_size=3),
    st.sampled_from(list(lipmodel.Outcome)),
    st.sampled_from([None, "mama", "five of them", "who", "hmm"]),
)
def test_any_cuts_give_at_most_two_hints_inside_the_recordings(attempt, takes, outcome, text):
    found = lipmodel.hints(attempt, takes, outcome=outcome, text=text, language="en")
    assert len(found) <= 2
    assert [hint.kind for hint in found] == [k for k in HintKind if k in {h.kind for h in found}]
    for hint in found:
        assert 0 <= hint.start < hint.end <= attempt.recording.duration
        assert 0 <= hint.reference_start < hint.reference_end <= takes[0].recording.duration
        assert hint.sound is None or 0 <= hint.sound < len(lipmodel.sounds(text, "en"))
        assert outcome != "match" or not hint.kind.is_corrective


@seeded
@given(cuts(), cuts())
def test_any_alignment_rises_through_both_utterances(attempt, reference):
    found = lipmodel.align(attempt, reference)
    assert (np.diff(found.times, axis=0) > 0).all()
    ends = [[attempt.start, reference.start], [attempt.end, reference.end]]
    np.testing.assert_allclose(found.times[[0, -1]], ends, atol=1e-6)
    assert found.opening.shape == found.width.shape == found.times.shape
    assert np.isfinite([found.opening, found.width]).all()


@pytest.mark.parametrize(("name", "closure"), [("slow", 2.6 * 0.43), ("breath, mama", 1.28)])
def test_alignment_brings_the_closures_together(name, closure):
    attempt, reference = lipmodel.align(said(name), said("mama")).times.T
    assert np.interp(CLOSURE_S, reference, attempt) == pytest.approx(
        faces.REST_S + closure, abs=0.15
    )


def test_only_an_unlike_attempt_has_a_part_that_differed():
    assert lipmodel.align(said("mama"), said("mama")).differed is None
    assert lipmodel.align(said("breath, mama"), said("mama")).differed is None
    attempt = said("who's he")
    differed = lipmodel.align(attempt, said("mama")).differed
    assert attempt.start <= differed.start < differed.end <= attempt.end + 1e-6


def test_outlines_follow_the_lips_in_the_picture():
    take = said("mama")
    found = lipmodel.outlines(take)
    assert found.picture_size == (faces.WIDTH, faces.HEIGHT)
    assert found.times[0] <= take.start < take.end <= found.times[-1]
    assert found.outer.shape == found.inner.shape == (len(found.times), 20, 2)
    widest = np.ptp(found.inner[..., 1], axis=1).argmax()
    x, y = found.inner[widest, 12:19].mean(axis=0).astype(int) - (0, 3)
    frame = faces.talking("a")[round(found.times[widest] * faces.FPS)]
    assert frame[y, x].max() < 90  # the dark of the open mouth


@pytest.mark.parametrize(
    ("spoken", "asked", "kind"),
    [
        ("dill", "bill", "close_lips"),
        ("gag", "bag", "close_lips"),
        ("dial", "file", "lip_to_teeth"),
    ],
)
def test_a_real_minimal_pair_gets_its_hint_on_the_first_sound(spoken, asked, kind):
    with faces.corpus("index.csv").open(newline="") as index:
        files = {r["text"]: r["file"] for r in csv.DictReader(index) if r["set"] == "minimal-pairs"}
    attempt, reference = (lipmodel.analyse(faces.corpus(files[w])).cut() for w in (spoken, asked))
    found = lipmodel.hints(attempt, [reference], outcome="no_match", text=asked, language="en")
    assert [(hint.kind, hint.position, hint.sound) for hint in found][:1] == [(kind, "start", 0)]
    middle = (found[0].start + found[0].end) / 2
    time = lipmodel.example_moment(kind, middle, attempt, reference, text=asked, language="en")
    assert has_the_shape(kind, reference, time)
