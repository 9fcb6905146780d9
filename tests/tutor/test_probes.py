"""Probes: their words, their scores, and what they tell a goal."""

import io
import json
import uuid
import zipfile
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from tests import spoken
from tests.school import class_of
from tests.tutor.goal_log import day, practise, said
from tutor.bank import words as bank
from tutor.curriculum import authoring
from tutor.curriculum.models import Lesson, Word
from tutor.goals import grid, probing, progress, scores, setting
from tutor.goals.models import Goal, Probe, ProbeItem
from tutor.practice.models import ApprovedTake, Attempt, Schedule
from tutor.practice.schedule import progress as own_progress
from tutor.privacy import erasure, exports

F_START = [("F", "start")]


@pytest.fixture(autouse=True)
def signed_in(client, instructor):
    client.force_login(instructor)


def texts(probe):
    return [item.word.text for item in probe.items.all()]


def scored(probe, instructor, right, *, ago=0):
    for item in probe.items.all():
        probing.score(item, "right" if item.number <= right else "not_yet", instructor=instructor)
    Probe.objects.filter(pk=probe.pk).update(started_at=timezone.now() - timedelta(days=ago))
    return probe


def rights(probe):
    return [answer.is_right for answer in scores.answers_to(probe.items.all())]


def corrections(client, probe):
    """What the results page would send if nothing were changed."""
    page = BeautifulSoup(client.get(reverse("goals:probe", args=[probe.pk])).text, "html.parser")
    fields = page.select("#answers :is(input:checked, input:not([type=radio]))")
    return {field["name"]: field["value"] for field in fields}


def test_a_probe_asks_for_nothing_that_was_practised_or_assigned(learner, instructor):
    usual = texts(probing.start(learner, F_START))
    lesson = authoring.create_lesson("A", owner=instructor, language="en")
    said(learner, authoring.add_words(lesson, [usual[0]])[0])
    assigned = authoring.create_lesson("B", owner=instructor, language="en")
    authoring.add_words(assigned, [usual[1].title(), f"I see the {usual[2]}"])
    authoring.assign(assigned, class_of(instructor), by=instructor)
    again = texts(probing.start(learner, F_START))
    assert again[:7] == usual[3:] and len(again) == 10
    assert not set(again) & set(usual[:3])


@pytest.mark.parametrize("sound", ["F", "V", "TH", "Z", "Y"])
def test_a_goal_leaves_the_probes_words_alone_so_it_can_be_repeated(learner, instructor, sound):
    first = probing.start(learner, [(sound, "start")])
    goal = setting.create(learner, by=instructor, sound=sound, place="start")
    assert goal.lesson.words.exists()
    assert texts(probing.start_for(goal)) == texts(probing.repeat(first)) == texts(first)


def test_a_probe_of_many_sounds_is_short_and_shows_no_picture_twice(client, learner):
    address, places = reverse("goals:new_probe", args=[learner.pk]), ["start", "middle", "end"]
    client.post(address, {"sounds": ["P", "B", "M", "NG", "W"], "places": places})
    items = learner.probes.get().items.all()
    assert len({item.word.emoji for item in items}) == len(items) == 26
    assert all(bank.find(item.word.text).has(item.sound, item.place) for item in items)
    many = {"sounds": list("PBMFVTDKGSZ"), "places": places}
    assert "needs 33 pictures" in client.post(address, many).text


def test_a_probe_with_no_word_left_says_so(client, learner, instructor):
    goal = setting.create(learner, by=instructor, sound="ZH", place="end")
    page = client.post(reverse("goals:probe_goal", args=[goal.pk]), follow=True)
    assert "no word left" in page.text and not learner.probes.exists()


def test_it_is_scored_by_hand_with_no_feedback_and_is_not_practice(client, learner):
    probe = probing.start(learner, F_START)
    for number, decision in enumerate(["right", "not_yet", "", *["right"] * 7], start=1):
        address = reverse("goals:picture", args=[probe.pk, number])
        page = client.post(address, {"decision": decision}, follow=True)
        assert ("right." in page.text) == (number == 10)
    assert rights(probe) == [True, False, None, *[True] * 7]
    assert "8 of 9 right" in page.text and "1 picture has no score" in page.text
    assert not (
        Attempt.objects.counted() or Schedule.objects.all() or own_progress.replies(learner)
    )
    assert not Word.objects.practisable_by(learner)
    assert "Probe" not in client.get(reverse("curriculum:lessons")).text


def test_a_learner_who_has_only_been_probed_is_still_shown_how_to_practise(
    client, learner, instructor, reference
):
    scored(probing.start(learner, F_START), instructor, 5)
    client.force_login(learner)
    assert client.get(reverse("practice:word", args=[reference.word_id])).context["is_new"]


def test_any_score_can_be_corrected_and_the_computers_comes_back(client, learner):
    probe = probing.start(learner, F_START)
    hows = [
        {"wrong": [1]},
        {"wrong": [0]},
        {"unsure": [0]},
        {"sound": "not_checked", "counts": "lips"},
    ]
    for item, how in zip(probe.items.all(), hows, strict=False):
        item.attempt = said(learner, item.word, is_trial=True, **how)
        item.save()
    address = reverse("goals:probe", args=[probe.pk])
    client.post(address, corrections(client, probe))
    assert rights(probe)[:5] == [True, False, None, None, None]

    changes = {"1-decision": "not_yet", "3-decision": "right", "5-said_instead": "pish"}
    client.post(address, corrections(client, probe) | changes)
    assert rights(probe)[:5] == [False, False, True, None, False]
    assert corrections(client, probe)["5-said_instead"] == "pish"
    client.post(address, corrections(client, probe) | {"1-decision": "", "5-decision": ""})
    assert rights(probe)[:5] == [True, False, True, None, None]


def test_a_stale_page_undoes_no_colleagues_score(client, learner, instructor, outsider):
    class_of(instructor).instructors.add(outsider)
    probe = probing.start(learner, F_START)
    stale = corrections(client, probe)
    for item in probe.items.all()[:2]:
        probing.score(item, "right", instructor=outsider)
    address = reverse("goals:probe", args=[probe.pk])
    page = client.post(
        address, stale | {"2-decision": "not_yet", "3-decision": "right"}, follow=True
    )
    assert rights(probe)[:3] == [True, True, True]
    assert "A colleague has just scored" in page.text


def test_the_last_probe_before_a_goal_is_its_baseline_and_the_grid_shows_the_change(
    learner, instructor
):
    scored(probing.start(learner, F_START), instructor, 1, ago=30)
    scored(probing.start(learner, F_START), instructor, 2, ago=12)
    scored(probing.start(learner, [("F", "end")]), instructor, 6, ago=11)
    goal = setting.create(learner, by=instructor, sound="F", place="start", starts_on=day(10))
    practise(goal, 2, 5)
    scored(probing.start_for(goal), instructor, 7, ago=2)
    [standing] = progress.goals_of(learner)
    points = [(point.day, point.percent, point.is_probe) for point in standing.points]
    assert points == [(day(12), 20, True), (day(2), 100, False), (day(2), 70, True)]
    assert standing.good_days == 1

    [row] = grid.of(scores.answers_to(ProbeItem.objects.all()))
    assert [[point.right for point in cell.points] for cell in row.cells] == [[1, 2, 7], [], [6]]


def test_a_list_is_probed_with_its_own_words(learner, instructor):
    goal = setting.create(learner, by=instructor, name="Pets", words=["dog", "puppy", "Rex"])
    probe = scored(probing.start_for(goal), instructor, 1)
    assert texts(probe) == ["dog", "Rex"]
    [standing] = progress.goals_of(learner)
    assert (standing.baseline.percent, standing.days) == (50, [])


def test_nothing_is_logged_once_consent_is_withdrawn(client, learner):
    probe = probing.start(learner, F_START)
    form = corrections(client, probe) | {"1-decision": "right"}
    learner.consents.update(withdrawn_at=timezone.now())
    client.post(reverse("goals:picture", args=[probe.pk, 1]), {"decision": "right"})
    client.post(reverse("goals:probe", args=[probe.pk]), form)
    client.post(reverse("goals:repeat_probe", args=[probe.pk]))
    assert (Attempt.objects.count(), Probe.objects.count()) == (0, 1)


def test_goals_and_probes_are_exported_and_erased_with_the_learner(learner, instructor):
    goal = setting.create(learner, by=instructor, sound="F", place="start")
    scored(probing.start_for(goal), instructor, 5)
    exports.write(learner, file := io.BytesIO())
    tables = json.loads(zipfile.ZipFile(file).read("learner.json"))["tables"]
    assert [len(tables[name]) for name in ("goal", "probe", "probeitem")] == [1, 1, 10]
    erasure.erase(learner)
    assert not (Goal.objects.all() or Probe.objects.all() or Attempt.objects.all())
    assert not Lesson.objects.exists()


def send_take(client, probe, video):
    upload = SimpleUploadedFile("take", video.read_bytes())
    address = reverse("goals:take", args=[probe.pk, 1])
    return client.post(address, {"key": uuid.uuid4(), "video": upload})


@pytest.mark.django_db(transaction=True)
def test_with_no_microphone_a_filmed_answer_waits_for_her_score(client, learner, footage, tmp_path):
    probe = probing.start(learner, F_START)
    (tmp_path / "notes").write_text("no video")
    assert send_take(client, probe, tmp_path / "notes").status_code == 422
    assert probe.items.first().attempt is None
    assert send_take(client, probe, footage("a.mp4")).json() == {}
    attempt = probe.items.first().attempt
    assert (rights(probe)[0], attempt.is_trial, attempt.reference.is_imagined) == (None, True, True)
    assert client.get(reverse("practice:replay", args=[attempt.pk])).status_code == 200

    client.post(reverse("goals:picture", args=[probe.pk, 1]), {"decision": "right"})
    assert rights(probe)[0] and not ApprovedTake.objects.exists()
    assert default_storage.exists(attempt.video.name)
    erasure.erase(learner)
    assert not default_storage.exists(attempt.video.name)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("clip", "is_right"), [("s5/bbal2n", True), ("s5/lbax4n", False)])
def test_the_computer_scores_the_sound_of_a_real_answer(client, learner, tmp_path, clip, is_right):
    spoken.need_the_model()
    learner.classes.update(counts="sound")
    video = spoken.write(tmp_path / "take.mp4", *spoken.opening(clip, 2))
    probe = probing.start(learner, [("B", "start")])
    Word.objects.filter(pk=probe.items.first().word_id).update(text="bin blue")
    assert send_take(client, probe, video).json() == {}
    assert rights(probe)[0] is is_right
