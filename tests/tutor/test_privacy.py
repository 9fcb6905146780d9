"""Retention, consent, export and erasure."""

import io
import json
import re
import zipfile
from datetime import timedelta
from unittest.mock import Mock

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from tutor.accounts import keeping
from tutor.accounts.models import Role, User
from tutor.practice import tasks
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt, AttemptTrack
from tutor.practice.review import rulings
from tutor.privacy import erasure, set_aside


def days(count):
    return timezone.now() + timedelta(days=count)


def kept(*attempts):
    tasks.delete_expired_videos.call_local()
    return [default_storage.exists(attempt.video.name) for attempt in attempts]


def consent(client, learner, purpose, ends_on=None):
    form = {"purposes": [purpose], "given_by": "Mum", "ends_on": ends_on or days(60).date()}
    return client.post(reverse("privacy:learner", args=[learner.pk]), form)


def withdraw(client, learner, purpose):
    standing = learner.consents.get(purpose=purpose, withdrawn_at=None)
    client.post(reverse("privacy:withdraw", args=[learner.pk, standing.pk]), {"confirmed": "yes"})


def test_without_consent_a_pin_keeps_nothing(filmed):
    assert kept(filmed(40), filmed(31, is_pinned=True), filmed(29)) == [False, False, True]


def test_with_consent_first_and_pinned_attempts_stay_until_it_is_withdrawn(
    client, instructor, learner, filmed
):
    client.force_login(instructor)
    consent(client, learner, "keep_for_term")
    first, pinned, other, recent = filmed(50), filmed(40), filmed(35), filmed(1)
    client.post(reverse("privacy:pin", args=[pinned.pk]))
    assert kept(first, pinned, other, recent) == [True, True, False, True]
    assert Attempt.objects.get(pk=first.pk).video_expires_at.date() == days(60).date()
    withdraw(client, learner, "keep_for_term")
    assert not default_storage.exists(first.video.name)
    assert kept(pinned, recent) == [False, True]
    record = learner.consents.get(purpose="keep_for_term")
    assert (record.given_by, record.recorded_by) == ("Mum", instructor) and record.withdrawn_at


def test_the_end_of_term_ends_the_keeping(learner, filmed):
    first = filmed(50)
    learner.consents.create(purpose="keep_for_term", ends_on=days(5).date())
    assert kept(first) == [True]
    learner.consents.update(ends_on=days(-1).date())
    assert kept(first) == [False]


@pytest.mark.parametrize("offset", [-1, 400])
def test_a_term_must_end_within_a_year(client, instructor, learner, offset):
    client.force_login(instructor)
    assert (
        "within the next year"
        in consent(client, learner, "keep_for_term", days(offset).date()).text
    )
    assert not learner.consents.filter(purpose="keep_for_term")


def test_a_shorter_period_applies_to_stored_videos(filmed, settings):
    settings.VIDEO_RETENTION_DAYS = 7
    assert kept(filmed(8), filmed(6)) == [False, True]


def test_a_class_that_keeps_no_video_loses_those_it_had(instructor, filmed):
    attempt = filmed(1)
    instructor.taught_classes.update(keeps_video=False)
    assert kept(attempt) == [False]


def test_a_learner_is_set_to_keep_no_video(client, instructor, learner, classmate, filmed):
    theirs, anothers = filmed(1), filmed(1, learner=classmate)
    client.force_login(instructor)
    client.post(reverse("privacy:keep_video", args=[learner.pk]), {"confirmed": "yes"})
    assert not default_storage.exists(theirs.video.name) and kept(anothers) == [True]
    assert not keeping.allowed(User.objects.get(pk=learner.pk)).new_video


def test_withdrawing_the_microphone_turns_it_off(client, instructor, learner):
    learner.classes.update(counts="voice")
    client.force_login(instructor)
    consent(client, learner, "microphone")
    assert keeping.allowed(learner).microphone
    withdraw(client, learner, "microphone")
    assert not keeping.allowed(learner).microphone
    consent(client, learner, "microphone")
    assert keeping.allowed(learner).microphone


def test_an_instructor_is_warned_before_an_unreviewed_video_goes(client, instructor, filmed):
    filmed(1, sent_for_review_at=days(0))
    client.force_login(instructor)
    assert "is deleted on" not in client.get(reverse("accounts:classes")).text
    expiring = filmed(25, sent_for_review_at=days(0))
    for page in ("accounts:classes", "practice:queue"):
        assert "is deleted on" in client.get(reverse(page)).text
    rulings.rule(expiring, "closer", instructor=instructor)
    assert not retention.expiring_unreviewed(instructor).exists()


@pytest.fixture
def history(instructor, learner, classmate, filmed):
    attempt = filmed(1, b"her video", upload=ContentFile(b"with location", name="upload"))
    curves = {"pitch": [221]}
    AttemptTrack.objects.create(attempt=attempt, data=b"her track", start=0, end=1, voice=curves)
    ruling = rulings.rule(attempt, "right", instructor=instructor, reply="Well done")
    ruling.reply_video.save("reply.mp4", ContentFile(b"her reply"))
    learner.consents.update(given_by="Mum")
    learner.set_password("secret")
    learner.save()
    return [attempt.video, attempt.upload, ruling.reply_video], filmed(1, b"his", learner=classmate)


@async_to_sync
async def downloaded(response):
    return io.BytesIO(b"".join([chunk async for chunk in response.streaming_content]))


def test_an_export_holds_one_learners_data_and_no_secret(client, instructor, learner, history):
    client.force_login(instructor)
    with zipfile.ZipFile(downloaded(client.get(reverse("privacy:export", args=[learner.pk])))) as z:
        text = z.read("learner.json").decode()
        contents = {z.read(name) for name in z.namelist() if "/" in name}
    assert contents == {b"her video", b"her track", b"her reply"}
    tables = json.loads(text)["tables"]
    assert tables["attempttrack"][0]["voice"] == {"pitch": [221]}
    assert (tables["ruling"][0]["reply"], tables["consent"][0]["given_by"]) == ("Well done", "Mum")
    assert len(tables["attempt"]) == 1 and "mama" in text
    assert learner.password not in text and "Ben" not in text


def test_an_export_opens_as_a_page_that_says_which_video_is_which(
    client, instructor, learner, history, filmed, lesson
):
    filmed(3, b"another", word=lesson.words.create(text="<b>who"), outcome="no_match")
    learner.sessions.create(notes="Tired today")
    learner.comments.create(first=days(-9), last=days(0), text="A good term")
    client.force_login(instructor)
    with zipfile.ZipFile(downloaded(client.get(reverse("privacy:export", args=[learner.pk])))) as z:
        page = z.read("index.html").decode()
        figures = re.findall(r'<video src="([^"]+)"(.*?)</figure>', page, re.DOTALL)
        captions = {z.read(name): caption for name, caption in figures}
    assert "mama" in captions[b"her video"] and "Teacher: Right" in captions[b"her video"]
    assert "&lt;b&gt;who" in captions[b"another"] and "Computer: Not yet" in captions[b"another"]
    assert "Well done" in captions[b"her reply"] and len(captions) == 3
    assert all(text in page for text in ("Tired today", "A good term", "Mum"))
    assert not any(text in page for text in ("Ben", "<script", "http", '="/'))


def test_an_export_says_when_it_leaves_out_a_video(client, instructor, learner, make_attempt):
    make_attempt(upload=ContentFile(b"with location", name="upload"), video_expires_at=days(30))
    client.force_login(instructor)
    assert "1 video is still" in client.get(reverse("privacy:learner", args=[learner.pk])).text
    with zipfile.ZipFile(downloaded(client.get(reverse("privacy:export", args=[learner.pk])))) as z:
        assert b"still being prepared: 1" in z.read("README.txt")


@pytest.mark.parametrize("fault", ["stuck", "storage down", "stuck in what a restore replaced"])
def test_a_stuck_file_is_not_called_erased(
    client, transactional_db, instructor, learner, filmed, monkeypatch, tmp_path, fault
):
    name = filmed(1).video.name
    if fault == "stuck in what a restore replaced":
        (tmp_path / "media" / name).parent.mkdir(parents=True)
        (tmp_path / "media" / name).touch()
        monkeypatch.setattr(set_aside, "folders", lambda: [tmp_path])
        monkeypatch.setattr(set_aside.shutil, "rmtree", Mock())
    else:
        monkeypatch.setattr(default_storage, "delete", Mock(side_effect=PermissionError))
    if fault == "storage down":
        monkeypatch.setattr(default_storage, "exists", Mock(side_effect=ConnectionError))
    client.force_login(instructor)
    page = client.post(reverse("privacy:erase", args=[learner.pk]), {"name": "Ana"}, follow=True)
    assert "A file is stuck" in page.text and "Everything" not in page.text


def test_what_a_restore_set_aside_goes_when_its_time_is_up(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    folder = set_aside.new_folder()
    set_aside.tidy(days(29))
    assert folder.exists()
    set_aside.tidy(days(30))
    assert not folder.exists()


def test_erasing_leaves_no_row_and_no_file(client, transactional_db, instructor, learner, history):
    theirs, anothers = history
    address = reverse("privacy:erase", args=[learner.pk])
    client.force_login(instructor)
    assert "Nothing was erased" in client.post(address, {"name": "Ben"}).text
    assert all(default_storage.exists(file.name) for file in theirs)
    assert client.post(address, {"name": "ana"}).status_code == 302
    assert not any(default_storage.exists(file.name) for file in theirs)
    everything = str([list(m._base_manager.values()) for m in apps.get_models(True)])
    for trace in (str(learner.pk), "her track", "Well done", "Mum"):
        assert trace not in everything
    assert kept(anothers) == [True]


def test_a_lone_learner_erases_their_lessons_and_reviewers_too(
    client, transactional_db, learner, lesson, reference, make_attempt
):
    User.objects.filter(pk=learner.pk).update(role=Role.LONE_LEARNER)
    reviewer = learner.reviewers.create(name="Rev", username="rev", role=Role.REVIEWER)
    lesson.owner = reference.speaker.owner = learner
    lesson.save(), reference.speaker.save()
    make_attempt(reference=reference), make_attempt(learner=reviewer, is_trial=True)
    erase = reverse("privacy:erase", args=[learner.pk])
    client.force_login(reviewer)
    assert client.post(erase, {"name": "Ana"}).status_code == 404
    client.force_login(learner)
    client.post(erase, {"name": "Ana"})
    assert [user.name for user in User.objects.all()] == ["Tess"]
    assert not default_storage.exists(reference.video.name)


def test_a_learner_who_is_long_gone_is_erased(learner, classmate, make_attempt):
    User.objects.update(created_at=days(-900))
    make_attempt(created_at=days(-731))
    make_attempt(created_at=days(-731), learner=classmate)
    make_attempt(created_at=days(-729), learner=classmate)
    erasure.erase_long_gone(timezone.now())
    assert [user.name for user in User.objects.all()] == ["Ben", "Tess"]
