"""Whoever teaches a learner sees and can withdraw their lessons. Nobody else can change them."""

from urllib.parse import urlencode

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tutor.accounts import enrolment, invitations
from tutor.accounts.models import Class, Role, User
from tutor.curriculum import authoring


def browser(person):
    client = Client()
    client.force_login(person)
    return client


def changes(person, lesson):
    """Tries a lesson's route and a word's, and checks that the page offers only what works."""
    client, word = browser(person), lesson.words.first()
    rename = reverse("curriculum:rename", args=[lesson.pk])
    answers = {
        client.post(rename, {"title": "Family"}).status_code == 302,
        client.get(reverse("curriculum:word", args=[word.pk])).status_code == 200,
        rename in client.get(reverse("curriculum:lesson", args=[lesson.pk])).text,
    }
    [answer] = answers
    return answer


def withdraws(person, assignment):
    client = browser(person)
    page = reverse("curriculum:lesson", args=[assignment.lesson_id])
    remove = reverse("curriculum:unassign", args=[assignment.pk])
    is_offered = page in client.get(reverse("curriculum:lessons")).text
    return is_offered and remove in client.get(page).text and client.post(remove).status_code == 302


def assign(person, lesson, to):
    return browser(person).post(reverse("curriculum:assign", args=[lesson.pk]), {"to": to.pk})


@pytest.fixture
def robins(instructor, outsider, reference):
    """Tess made its lesson, and Otto has joined her."""
    class_of(instructor).instructors.add(outsider)
    return class_of(instructor)


@pytest.fixture
def wrens(outsider):
    return enrolment.create_class(Class(name="Wrens"), instructor=outsider)


def test_a_lesson_stays_with_the_class_when_its_author_leaves(robins, lesson, instructor, outsider):
    enrolment.remove_instructor(robins, instructor)
    assert not changes(instructor, lesson) and changes(outsider, lesson)
    assert browser(instructor).post(reverse("curriculum:copy", args=[lesson.pk])).status_code == 302
    assert "Make a copy" in assign(instructor, lesson, class_of(instructor)).text
    assert withdraws(outsider, lesson.assignments.get())
    assert changes(instructor, lesson) and not changes(outsider, lesson)


def test_a_learners_own_lesson_moves_with_them(
    robins, wrens, lesson, learner, instructor, outsider
):
    lesson.assignments.update(school_class=None, learner=learner)
    enrolment.move(learner, source=robins, target=wrens)
    assert not changes(instructor, lesson) and changes(outsider, lesson)
    assert withdraws(outsider, lesson.assignments.get())


def test_a_co_instructor_cannot_change_what_another_class_sees(
    robins, lesson, instructor, outsider
):
    own = enrolment.create_class(Class(name="Owls"), instructor=instructor)
    assert assign(instructor, lesson, own).status_code == 302
    assert changes(instructor, lesson) and not changes(outsider, lesson)
    assert assign(outsider, lesson, robins).status_code == 302
    enrolment.set_archived(own, True)
    assert changes(outsider, lesson)


def test_a_co_instructor_cannot_take_a_lesson_from_its_author(
    robins, wrens, lesson, instructor, outsider
):
    assert "Make a copy" in assign(outsider, lesson, wrens).text
    assert changes(instructor, lesson) and not wrens.assignments.exists()


def test_a_reviewer_cannot_change_a_lone_learners_lesson(db):
    lone = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    reviewer = lone.reviewers.create(name="Rev", username="rev", role=Role.REVIEWER)
    lesson = authoring.create_lesson("Mine", owner=lone)
    authoring.add_words(lesson, ["mama"])
    assert changes(lone, lesson) and not changes(reviewer, lesson)


def test_a_co_instructor_opens_a_lesson_that_one_shared_learner_has(
    robins, lesson, learner, outsider
):
    lesson.assignments.update(school_class=None, learner=learner)
    assert changes(outsider, lesson) and withdraws(outsider, lesson.assignments.get())


def test_past_examples_follow_a_learner_who_moves_and_open_to_no_one_else(
    instructor, outsider, wrens, reference, learner, classmate, make_attempt
):
    word = reference.word
    word.picture.save("a.webp", ContentFile(b"12"))
    addresses = [
        reverse("curriculum:reference_video", args=[reference.pk]),
        reverse("curriculum:picture", args=[word.pk]),
    ]

    def answers(person):
        return {browser(person).get(address).status_code for address in addresses}

    make_attempt(reference=reference)
    assert answers(outsider) == {404}
    for child in (learner, classmate):
        enrolment.move(child, source=class_of(instructor), target=wrens)
    assert (answers(learner), answers(outsider), answers(classmate)) == ({200}, {200}, {404})
    assert browser(learner).get(reverse("practice:word", args=[word.pk])).status_code == 404


def invitation(by, role=Role.INSTRUCTOR, **to):
    return reverse("accounts:join", args=[invitations.invite(role, by=by, **to)])


def test_a_signed_in_instructor_accepts_an_invitation_to_a_class(instructor, outsider, learner):
    robins = class_of(instructor)
    link = invitation(instructor, school_class=robins)
    assert f"?next={link}" in Client().get(link).text
    for other in (instructor, learner):  # who neither gain by it nor spend it
        assert "for someone else" in browser(other).post(link, {"accept": ""}).text
    assert "Accept the invitation" in browser(outsider).get(link).text
    assert browser(outsider).post(link, {"accept": ""}).status_code == 302
    assert set(robins.instructors.all()) == {instructor, outsider}
    assert Client().get(link).status_code == 404


def test_a_signed_in_instructor_becomes_a_reviewer_and_stays_an_instructor(instructor):
    lone = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    browser(instructor).post(invitation(lone, Role.REVIEWER), {"accept": ""})
    assert lone.reviewers.get(role=Role.INSTRUCTOR) == instructor


def test_chosen_dates_hold_on_the_way_back(instructor, learner):
    client, dates = browser(instructor), {"first": "2024-03-01", "last": "2024-03-09"}
    client.get(reverse("reports:learner", args=[learner.pk]), dates)
    report = reverse("reports:class", args=[class_of(instructor).pk])
    client.get(report, {"first": "never"})
    assert client.get(report).context["period"].query == urlencode(dates)
    assert browser(instructor).get(report).context["period"].last == timezone.localdate()
