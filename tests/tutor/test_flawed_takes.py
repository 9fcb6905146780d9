"""A flawed take never becomes a reference, and whoever could mend it is told."""

from dataclasses import replace

import pytest
from django.urls import reverse

from tests import faces
from tests.lipmodel import footage
from tutor.analysis.jobs import references, verdicts
from tutor.analysis.results import Briefing, Clip
from tutor.curriculum.models import Take
from tutor.practice.attempts import feedback
from tutor.practice.models import FLAW_NAMES, ApprovedTake
from tutor.practice.review import rulings


def clip(take, speaker="teacher"):
    return Clip(take.recording.to_bytes(), take.start, take.end, speaker)


@pytest.fixture(scope="module")
def jerky():
    """Five pictures a second, each repeated to fill 25."""
    frames = faces.talking("a")
    return footage.analysed([frames[i // 5 * 5] for i in range(len(frames))]).cut(*faces.SPEECH)


def judged(word="a", said="a", **given):
    lesson = {name: [clip(footage.word(name))] for name in "ab"}
    briefing = Briefing(word, "learner", lesson | given.pop("references", {}), {}, [])
    return verdicts.judge_lips(footage.word(said), replace(briefing, **given))[0]


def test_a_flawed_take_changes_no_verdict(jerky):
    good, usual = clip(footage.word("a")), judged()
    assert jerky.flaw == "low_frame_rate" and usual.outcome == "match"
    assert judged(approved={"a": [clip(jerky, "learner")]}) == usual
    assert judged(references={"a": [clip(jerky), good]}) == usual


def test_a_word_with_only_flawed_takes_is_unsure_and_its_instructor_is_told(jerky):
    found = judged(references={"a": [clip(jerky)]})
    assert (found.outcome, found.flaw, found.hints) == ("unsure", "poor_example", ())
    (warnings,) = references.check({"a": [clip(jerky)]})["a"].warnings
    assert "not judged by" in " ".join(Take(warnings=warnings).advice)


def test_a_wrong_word_of_the_lesson_is_named():
    assert [judged(said=said).looked_like for said in "ab"] == ["", "b"]


@pytest.mark.parametrize(("flaw", "used"), [("low_frame_rate", 0), ("poor_example", 1), ("", 1)])
def test_ruling_a_flawed_take_right_does_not_approve_it(
    client, instructor, learner, make_attempt, flaw, used
):
    attempt = make_attempt(outcome="unsure", flaw=flaw)
    client.force_login(instructor)
    page = client.get(reverse("practice:review", args=[attempt.pk])).text
    rulings.rule(attempt, "right", instructor=instructor)
    listed = client.get(reverse("practice:approved", args=[learner.pk])).text
    assert ApprovedTake.objects.in_use().count() == used
    assert ("cannot become an approved take: the video was jerky" in page) == (not used)
    assert ("Not used: the video was jerky" in listed) == (not used)


def test_every_flaw_has_words_for_the_learner_and_for_the_instructor():
    assert feedback.FLAWS.keys() == FLAW_NAMES.keys()


def test_a_right_sound_is_no_success_when_two_people_spoke(make_attempt):
    attempt = make_attempt(counts="sound", sound="match", outcome="unsure", flaw="two_speakers")
    assert attempt.result == "someone_else"


@pytest.mark.parametrize(("sound", "is_told"), [("not_checked", True), ("match", False)])
def test_a_match_by_lips_alone_says_which_words_look_the_same(
    client, learner, lesson, make_attempt, sound, is_told
):
    attempt = make_attempt(sound=sound)
    attempt.word.look_alikes.add(lesson.words.create(text="papa", position=1))
    client.force_login(learner)
    page = client.get(reverse("practice:result", args=[attempt.pk])).text
    assert ("Lips alone cannot tell these apart" in page) == is_told
