"""Goals and probes against erasure, retention and a change of class."""

import uuid
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tests.tutor.goal_log import day, said
from tutor.accounts import enrolment
from tutor.accounts.models import Consent
from tutor.curriculum import authoring
from tutor.curriculum.models import Lesson, Word
from tutor.goals import probing, scores, setting
from tutor.practice.attempts import judging, retention
from tutor.privacy import erasure


@pytest.fixture
def goal(learner, instructor):
    return setting.create(learner, by=instructor, name="Ana's family", words=["Rosa", "mama"])


@pytest.fixture
def film(monkeypatch, filmed):
    """Answers a picture with a take that the computer finds right."""

    def answer(item, age=0):
        take = filmed(age, word=item.word, is_trial=True)
        monkeypatch.setattr(judging, "logged_attempt", lambda *_: take)
        return probing.film(item, None, key=uuid.uuid4())

    return answer


def has_video(attempt):
    return retention.current().contains(attempt)


@pytest.mark.parametrize("was_deleted", [False, True])
def test_erasure_takes_the_lesson_that_was_made_for_a_goal(
    goal, learner, instructor, lesson, was_deleted, django_capture_on_commit_callbacks
):
    rosa = goal.lesson.words.get(text="Rosa")
    rosa.picture.save("rosa.png", ContentFile(b"a sister"))
    said(learner, rosa), said(instructor, rosa, is_trial=True)
    if was_deleted:
        setting.delete(goal)
    with django_capture_on_commit_callbacks(execute=True):
        erasure.erase_here(learner)
    assert list(instructor.lessons.all()) == [lesson]
    assert not Word.objects.filter(text="Rosa").exists()
    assert not default_storage.exists(rosa.picture.name)


@pytest.mark.parametrize("how", ["assigned", "class", "tried"])
def test_erasure_leaves_a_goals_lesson_that_another_learner_uses(
    goal, learner, classmate, instructor, how
):
    if how == "tried":
        said(classmate, goal.lesson.words.first())
    else:
        to = classmate if how == "assigned" else class_of(instructor)
        authoring.assign(goal.lesson, to, by=instructor)
    erasure.erase_here(learner)
    assert Lesson.objects.get(pk=goal.lesson_id).owner == instructor


def test_one_who_no_longer_teaches_a_learner_is_not_told_whose_goal_it_is(
    client, learner, instructor, outsider
):
    setting.create(learner, by=instructor, sound="F", place="start")
    client.force_login(instructor)
    assert "A goal of <bdi>Ana" in client.get(reverse("curriculum:lessons")).text
    enrolment.move(learner, source=class_of(instructor), target=class_of(outsider))
    assert "A goal of" not in client.get(reverse("curriculum:lessons")).text


def test_a_probe_is_not_the_first_attempt_that_is_kept_for_the_term(goal, learner, filmed, film):
    Consent.objects.create(learner=learner, purpose="keep_for_term", ends_on=day(-90))
    item = probing.start_for(goal).items.first()
    probed, first = film(item, age=2), filmed(1, word=item.word)
    retention.reschedule(learner)
    kept = retention.with_video().filter(video_expires_at__gt=timezone.now() + timedelta(days=60))
    assert list(kept) == [first] and has_video(probed)


@pytest.mark.parametrize("what", ["probe", "goal"])
def test_a_video_goes_with_the_only_page_that_shows_it(client, goal, instructor, film, what):
    probe = probing.start_for(goal)
    replaced, latest = film(probe.items.first()), film(probe.items.first())
    assert not has_video(replaced) and has_video(latest)
    client.force_login(instructor)
    if what == "probe":
        client.post(reverse("goals:delete_probe", args=[probe.pk]))
    else:
        setting.delete(goal)
    assert not has_video(latest)


def test_a_take_that_arrives_after_its_score_keeps_that_score(goal, instructor, film):
    probe = probing.start_for(goal)
    item = probe.items.first()
    probing.score(item, "not_yet", instructor=instructor, said_instead="wosa")
    take = film(item)
    assert scores.answers_to(probe.items.all())[0].is_right is False
    assert probe.items.first().attempt == take
    assert take.rulings.get().said_instead == "wosa"


def test_another_class_that_has_a_goals_lesson_is_not_told_whose_it_is(
    client, learner, instructor, outsider, lesson
):
    goal = setting.create(learner, by=instructor, sound="F", place="start")
    class_of(outsider).instructors.add(instructor)
    other = outsider.taught_classes.get()
    enrolment.add_names(other, ["Cy"])
    for each in (lesson, goal.lesson):
        authoring.assign(each, other, by=instructor)
    client.force_login(outsider)
    assert "(Ana)" not in client.get(reverse("reports:class", args=[other.pk])).text
    client.force_login(instructor)
    assert "(Ana)" in client.get(reverse("reports:class", args=[learner.classes.get().pk])).text
