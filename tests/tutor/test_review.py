from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tutor.practice.models import ApprovedTake, Ruling, Schedule
from tutor.practice.review import review_queue, rulings


def ago(**span):
    return timezone.now() - timedelta(**span)


@pytest.fixture
def rule(client, instructor):
    client.force_login(instructor)

    def post(attempt, decision, query="", **reply):
        url = reverse("practice:review", args=[attempt.pk]) + query
        return client.post(url, {"decision": decision, **reply})

    return post


def test_sent_attempts_come_first_then_one_unsure_for_each_learner_and_word(
    make_attempt, learner, classmate, lesson, rule
):
    other = lesson.words.create(text="who")
    make_attempt(outcome="unsure", created_at=ago(hours=3))
    latest = make_attempt(outcome="unsure", created_at=ago(hours=1))
    theirs = make_attempt(outcome="unsure", created_at=ago(hours=2), learner=classmate)
    sent = make_attempt(word=other, created_at=ago(days=40), sent_for_review_at=ago(days=40))
    newer = make_attempt(outcome="unsure", word=other)
    make_attempt(outcome="no_match", word=other, learner=classmate)
    assert review_queue.waiting([learner, classmate]) == [sent, latest, theirs]
    assert str(newer.pk) in rule(sent, "closer", "?then=next").url
    rule(latest, "closer")
    assert review_queue.waiting([learner, classmate]) == [newer, theirs]


def test_the_queue_is_short(make_attempt, learner, lesson):
    for number in range(review_queue.MOST_WAITING + 3):
        make_attempt(outcome="unsure", word=lesson.words.create(text=str(number)))
    assert len(review_queue.waiting([learner])) == review_queue.MOST_WAITING


@pytest.mark.parametrize("decision", Ruling.Decision.values)
def test_only_right_approves_and_the_verdict_stays(make_attempt, rule, decision):
    attempt = make_attempt(outcome="no_match")
    rule(attempt, decision)
    attempt.refresh_from_db()
    assert attempt.outcome == "no_match"
    assert ApprovedTake.objects.in_use().exists() == (decision == "right")


def test_a_ruling_and_its_undoing_move_mastery(client, make_attempt, rule):
    make_attempt(created_at=ago(days=4))
    make_attempt(created_at=ago(days=2))
    attempt = make_attempt(outcome="no_match")
    rule(attempt, "not_yet")
    rule(attempt, "right")
    assert Schedule.objects.get().mastered_at
    client.post(reverse("practice:undo", args=[Ruling.objects.standing().get().pk]))
    assert not Schedule.objects.get().mastered_at
    assert not ApprovedTake.objects.in_use()


def test_a_retired_take_leaves_the_judge_and_keeps_its_ruling(client, make_attempt, rule):
    rule(make_attempt(), "right")
    client.post(reverse("practice:retire_take", args=[ApprovedTake.objects.get().pk]))
    assert not ApprovedTake.objects.in_use()
    assert Ruling.objects.standing().count() == 1


def test_a_bad_signed_reply_rules_nothing_and_keeps_the_text(make_attempt, rule, footage):
    attempt = make_attempt()
    page = rule(attempt, "right", reply="Well done", reply_video=SimpleUploadedFile("r", b"notes"))
    assert "not a video" in page.text
    assert "Well done" in page.text
    assert not Ruling.objects.exists()
    rule(attempt, "right", reply_video=SimpleUploadedFile("r", footage("a.mp4").read_bytes()))
    assert Ruling.objects.get().reply_video.name.endswith(".mp4")


def test_agreement_leaves_out_unsure_verdicts_and_undone_rulings(client, make_attempt, instructor):
    for outcome, decision in [
        ("match", "right"),
        ("match", "sound_wrong"),
        ("no_match", "closer"),
        ("no_match", "right"),
        ("unsure", "right"),
        ("match", "not_yet"),
    ]:
        last = rulings.rule(make_attempt(outcome=outcome), decision, instructor=instructor)
    rulings.undo(last, instructor=instructor)
    client.force_login(instructor)
    assert "<strong>3 of 4</strong>" in client.get(reverse("practice:queue")).text


def test_a_ruling_settles_only_the_unsure_attempts_made_before_its_own(make_attempt, learner, rule):
    _, middle, newest = (make_attempt(outcome="unsure", created_at=ago(hours=h)) for h in (3, 2, 1))
    rule(middle, "closer")
    assert review_queue.waiting([learner]) == [newest]
    rule(newest, "closer")
    assert review_queue.waiting([learner]) == []


@pytest.fixture
def replied(make_attempt, rule):
    """An attempt that Tess has ruled right, with a written and a signed reply."""
    attempt = make_attempt()
    rule(attempt, "right", reply="Well done")
    attempt.rulings.get().reply_video.save("reply.mp4", ContentFile(b"signed"))
    return attempt


def standing_reply():
    ruling = Ruling.objects.standing().get()
    return ruling.reply, ruling.reply_video.read() if ruling.reply_video else None


def test_changing_or_undoing_a_ruling_keeps_its_reply(
    client, replied, rule, learner, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        rule(replied, "closer")
        assert standing_reply() == ("Well done", b"signed")
        undo = reverse("practice:undo", args=[Ruling.objects.standing().get().pk])
        assert "Well done" in client.post(undo, follow=True).text
        rule(replied, "not_yet")
    assert standing_reply() == ("Well done", b"signed")
    rule(replied, "not_yet", reply="Look again")
    assert standing_reply() == ("Look again", b"signed")
    rule(replied, "not_yet", drop_reply="on")
    assert standing_reply() == ("", None)
    assert replied.rulings.exclude(reply_video="").get().reply_video.read() == b"signed"


def test_a_learner_does_not_see_the_reply_of_an_undone_ruling(client, replied, learner, instructor):
    rulings.undo(replied.rulings.get(), instructor=instructor)
    client.force_login(learner)
    assert "Well done" not in client.get(reverse("practice:own_attempt", args=[replied.pk])).text
    assert client.get(reverse("practice:own_reply", args=[replied.pk])).status_code == 404


def test_a_double_press_rules_once(make_attempt, rule):
    attempt = make_attempt()
    for _ in range(2):
        rule(attempt, "right", reply="Well done")
    assert Ruling.objects.count() == ApprovedTake.objects.count() == 1


def test_a_colleague_replaces_only_a_ruling_they_have_seen_and_both_are_told(
    client, replied, rule, instructor, outsider
):
    class_of(instructor).instructors.add(outsider)
    first = replied.rulings.get()
    client.force_login(outsider)
    page = rule(replied, "not_yet", reply="Once more")
    assert all(text in page.text for text in ("A colleague ruled", "Well done", "Once more"))
    assert Ruling.objects.standing().get() == first

    rule(replied, "not_yet", reply="Once more", seen=first.pk)
    assert standing_reply() == ("Once more", b"signed")
    assert "changed by" not in client.get(reverse("practice:queue")).text
    client.force_login(instructor)
    assert "changed by <bdi>Otto" in client.get(reverse("practice:queue")).text
    page = client.post(reverse("practice:undo", args=[first.pk]), follow=True)  # from her old page
    assert "Well done" in page.text
    assert Ruling.objects.standing().get().instructor == outsider


def test_a_retired_take_stays_retired_through_replies_and_changes(client, make_attempt, rule):
    attempt = make_attempt()
    rule(attempt, "right")
    retire = reverse("practice:retire_take", args=[ApprovedTake.objects.get().pk])
    client.post(retire)
    for decision in ("right", "closer", "right"):
        rule(attempt, decision, reply=f"You were {decision}")
        assert not ApprovedTake.objects.in_use()
    client.post(retire, {"restore": ""})  # from a page that was opened before those rulings
    assert ApprovedTake.objects.in_use().count() == 1
