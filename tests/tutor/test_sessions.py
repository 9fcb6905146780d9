"""A session side by side, as its page would drive it."""

import uuid
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tutor.curriculum import authoring
from tutor.practice.models import ApprovedTake, Attempt, Ruling, Schedule, Session
from tutor.practice.review import approvals, rulings
from tutor.practice.schedule import progress


@pytest.fixture
def session(client, instructor, learner, reference):
    client.force_login(instructor)
    client.post(reverse("practice:session_start", args=[learner.pk]))
    return Session.objects.get()


@pytest.fixture
def press(client, session, reference):
    def press(decision="", **fields):
        address = reverse("practice:session_score", args=[session.pk, reference.word_id])
        return client.post(address, {"key": uuid.uuid4(), "decision": decision} | fields)

    return press


@pytest.fixture
def colleague(instructor, outsider):
    class_of(instructor).instructors.add(outsider)
    return outsider


def test_starting_again_goes_on_with_todays_session(client, session, learner):
    start = reverse("practice:session_start", args=[learner.pk])
    page = client.post(start, {"camera": ""}, follow=True).text
    assert f'data-session="{session.pk}"' in page and "data-no-camera" not in page
    assert "does not count in any report" not in page
    Session.objects.update(started_at=timezone.now() - timedelta(days=1))
    assert "data-no-camera" in client.post(start, follow=True).text
    assert Session.objects.count() == 2


def test_scores_with_no_camera_are_tallied_and_count_once(client, press, session, learner):
    key = uuid.uuid4()
    for _ in range(2):
        press("right", key=key, help_given="none")
    press("right", help_given="model")
    assert "in all 2/3" in press("not_yet", help_given="cue", said_instead="<b>baba").text
    page = client.get(reverse("practice:session", args=[session.pk])).text
    assert "2 of 3 right, 1 with no help" in page and "&lt;b&gt;baba" in page
    dashboard = client.get(reverse("reports:learner", args=[learner.pk])).text
    assert "2 of 3 tries" in dashboard and "2 of 3 right, 1 with no help" in dashboard
    assert Schedule.objects.get().stars == 1 and not progress.replies(learner)


def test_undo_removes_a_try_that_was_only_a_score_and_keeps_a_filmed_one(
    press, session, make_attempt
):
    filmed = make_attempt(session=session, outcome="no_match")
    press("right", attempt=filmed.pk)
    press("right")
    assert ApprovedTake.objects.in_use().get().ruling.attempt == filmed
    for ruling in [*Ruling.objects.order_by("-created_at")] * 2:
        assert press(undo=ruling.pk).status_code == 200
    assert Attempt.objects.get().counts_as == "no_match" and not ApprovedTake.objects.in_use()


def test_a_long_drill_approves_only_a_few_takes(press, session, make_attempt):
    for _ in range(approvals.MOST_FROM_SESSIONS + 2):
        press("right", attempt=make_attempt(session=session).pk)
    assert ApprovedTake.objects.count() == approvals.MOST_FROM_SESSIONS


def test_only_this_sessions_attempts_can_be_ruled_on(press, make_attempt, classmate):
    assert press("right", attempt=make_attempt(learner=classmate).pk).status_code == 400
    assert press().status_code == press("right", said_instead="x" * 101).status_code == 400
    assert not Ruling.objects.exists()


def test_a_colleagues_ruling_is_not_replaced_unseen(press, session, make_attempt, colleague):
    filmed = make_attempt(session=session)
    theirs = rulings.rule(filmed, "closer", instructor=colleague)
    assert press("right", attempt=filmed.pk).status_code == 409
    press(undo=theirs.pk)
    assert Attempt.objects.get().decision == "closer"


def test_a_colleague_can_correct_a_score_but_not_the_notes(client, press, session, colleague):
    press("not_yet", help_given="cue", said_instead="baba")
    notes = reverse("practice:session_notes", args=[session.pk])
    assert client.post(notes, {"notes": "Tired today"}).status_code == 204
    assert client.post(notes, {"notes": "x" * 4001}).status_code == 400
    client.force_login(colleague)
    assert client.post(notes, {"notes": ""}).status_code == 404
    ruling = Ruling.objects.get()
    change = {"attempt": ruling.attempt_id, "seen": ruling.pk, "decision": "right"}
    page = client.post(reverse("practice:session", args=[session.pk]), change, follow=True).text
    assert "1 of 1 right" in page and "Tired today" in page
    assert "A cue" in page and "baba" not in page
    client.force_login(session.instructor)
    changed = reverse("practice:review", args=[ruling.attempt_id])
    assert changed in client.get(reverse("practice:queue")).text
    assert "1 of 1 right" in client.get(changed, follow=True).text


def test_withdrawn_consent_stops_a_session(client, press, session, learner, reference):
    learner.consents.update(withdrawn_at=timezone.now())
    assert press("right").status_code == 403 and not Attempt.objects.exists()
    step = reverse("practice:session_step", args=[session.pk, reference.word_id])
    start = reverse("practice:session_start", args=[learner.pk])
    for page in (client.get(step, follow=True), client.post(start, follow=True)):
        assert "May not practise" in page.text and 'id="strip"' not in page.text
        assert start not in page.text


def test_a_word_that_was_retired_meanwhile_keeps_its_score(client, press, session, reference):
    authoring.retire_word(reference.word)
    assert "in all 1/1" in press("right").text
    step = reverse("practice:session_step", args=[session.pk, reference.word_id])
    assert "1 of 1 right" in client.get(step, follow=True).text


def test_a_score_that_was_on_its_way_counts_after_the_end(client, press, session):
    client.post(reverse("practice:session_end", args=[session.pk]))
    assert "in all 1/1" in press("right").text
    assert not Session.objects.get().is_open
