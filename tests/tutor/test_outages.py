"""Storage, the database, the queue or the disk fails for a while, and no work is lost."""

import errno
import sqlite3
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, transaction
from django.urls import reverse
from django.utils import timezone
from huey.contrib.djhuey import HUEY

from tutor import tasks as all_tasks
from tutor.accounts import throttle
from tutor.accounts.models import User
from tutor.analysis import Unusable, api
from tutor.curriculum import authoring, checking, tasks
from tutor.curriculum.models import Lesson, Reference, Take, Word
from tutor.media import files
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt
from tutor.privacy import erasure
from tutor.upkeep import tasks as upkeep_tasks

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_retries_left_over():
    HUEY.flush()


@contextmanager
def failing(owner, name, error):
    def fail(*args, **kwargs):
        raise error

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, fail)
        yield


def retry_until_done():
    """As the job process would, without its pauses."""
    while due := HUEY.read_schedule(timezone.now().replace(tzinfo=None) + timedelta(days=1)):
        for job in due:
            job.eta = None
            HUEY.execute(job)


@pytest.fixture
def waiting(instructor, lesson, footage, monkeypatch):
    """A word whose reference and sign clip are stored, with their jobs still to run."""
    video = ContentFile(footage("a.mp4").read_bytes(), name="take.mp4")
    with monkeypatch.context() as patch:
        patch.setattr(HUEY, "enqueue", lambda job: None)
        word = authoring.add_reference(
            lesson, text="mama", video=video, speaker_name="Tess", author=instructor
        ).word
    word.sign_upload.save("clip", video)
    return word


def is_done(word):
    word.refresh_from_db()
    reference = word.references.get()
    made = (
        reference.status == "ready"
        and default_storage.exists(reference.video.name)
        and word.sign_clip
    )
    return bool(made) and not (reference.upload or word.sign_upload or word.sign_problem)


OUTAGES = {
    "reading": (default_storage, "open", OSError(errno.EIO, "Input/output error")),
    "writing": (default_storage, "save", OSError("S3 storage failed")),
    "database": (Take.objects, "bulk_create", OperationalError("database is locked")),
    "full disk": (api, "prepare_video", Unusable("cut_off", "No space left on device")),
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_upload_outlasts_an_outage_of_any_length(waiting, outage):
    with failing(*OUTAGES[outage]):
        tasks.resume()
        retry_until_done()
        assert Reference.objects.get().status == "pending"
    all_tasks.find_lost_jobs.call_local()
    assert is_done(waiting)


@pytest.mark.parametrize("error", [OSError("S3 storage failed"), RuntimeError("unforeseen")])
def test_a_passing_error_is_retried_without_waiting_for_a_restart(waiting, error):
    with failing(default_storage, "open", error):
        tasks.resume()
    retry_until_done()
    assert is_done(waiting)


@pytest.mark.parametrize(
    "error", [Unusable("crashed", ""), Unusable("too_slow", ""), RuntimeError()]
)
def test_an_upload_that_we_failed_to_check_is_kept_to_be_tried_again(
    client, instructor, waiting, error
):
    with failing(api, "prepare_video", error), failing(api, "transcode_sign_clip", error):
        tasks.resume()
        retry_until_done()
    assert Reference.objects.get().status == "failed" and Word.objects.get().sign_problem
    assert not tasks.unfinished(Lesson.objects.all())
    client.force_login(instructor)
    again = reverse("curriculum:check_again", args=[waiting.pk])
    assert again in client.get(reverse("curriculum:word", args=[waiting.pk])).text
    client.post(again)
    assert is_done(waiting)


def test_an_upload_is_deleted_only_once_it_is_unusable(client, instructor, waiting):
    uploads = [Reference.objects.get().upload.name, waiting.sign_upload.name]
    with (
        failing(api, "prepare_video", Unusable("crashed", "")),
        failing(api, "transcode_sign_clip", Unusable("not_a_video", "")),
    ):
        tasks.resume()
    assert [default_storage.exists(name) for name in uploads] == [True, False]
    client.force_login(instructor)
    remove = reverse("curriculum:retire_reference", args=[Reference.objects.get().pk])
    assert "Use again" in client.post(remove, follow=True).text
    assert default_storage.exists(uploads[0])


def test_an_upload_that_cannot_be_deleted_does_not_cost_its_finished_copy(waiting, monkeypatch):
    def fails_once(name):
        monkeypatch.undo()
        raise OSError("S3 storage failed")

    monkeypatch.setattr(default_storage, "delete", fails_once)
    tasks.resume()
    assert default_storage.delete is not fails_once  # so it was called
    assert is_done(waiting)


def test_a_comparison_of_takes_outlasts_an_outage(lesson):
    with failing(checking, "check", OperationalError("database is locked")):
        tasks.note_change(lesson.pk)
    assert Lesson.objects.get().unchecked_since
    retry_until_done()
    assert not Lesson.objects.get().unchecked_since


def test_an_upload_is_accepted_while_the_queue_is_down(client, instructor, lesson, footage):
    client.force_login(instructor)
    video = SimpleUploadedFile("mama.mp4", footage("a.mp4").read_bytes())
    with (
        pytest.MonkeyPatch.context() as patch,
        failing(HUEY.storage, "enqueue", sqlite3.OperationalError("disk I/O error")),
    ):
        patch.setattr(HUEY, "_immediate", False)
        address = reverse("curriculum:upload", args=[lesson.pk])
        assert client.post(address, {"video": video, "speaker_name": "Tess"}).status_code == 201
    all_tasks.find_lost_jobs.call_local()
    assert Reference.objects.get().status == "ready"


@pytest.mark.parametrize("route", ["export", "copy"])
def test_a_lesson_is_not_shared_without_the_videos_being_checked(
    client, instructor, lesson, waiting, route
):
    client.force_login(instructor)
    request = client.get if route == "export" else client.post
    address = reverse(f"curriculum:{route}", args=[lesson.pk])
    assert "2 videos are still being checked" in request(address, follow=True).text
    tasks.process_reference(Reference.objects.get().pk)
    assert "1 video is still being checked" in request(address, follow=True).text
    assert Lesson.objects.count() == 1
    tasks.resume()
    done = request(address)
    assert done.streaming if route == "export" else Lesson.objects.count() == 2


@pytest.fixture
def first_file_is_stuck(monkeypatch):
    """The first file that anything tries to delete cannot be deleted."""
    delete, stuck = default_storage.delete, []

    def refusing(name):
        if not stuck:
            stuck.append(name)
        if name in stuck:
            raise PermissionError(errno.EACCES, "Permission denied", name)
        delete(name)

    monkeypatch.setattr(default_storage, "delete", refusing)
    return stuck


def still_stored(names):
    return [name for name in names if default_storage.exists(name)]


def test_one_stuck_video_stops_no_other_and_goes_at_the_next_purge(
    make_attempt, first_file_is_stuck, monkeypatch
):
    names = [
        make_attempt(video=ContentFile(b"v", "v.mp4"), video_expires_at=timezone.now()).video.name
        for _ in range(3)
    ]
    retention.delete_due()
    assert first_file_is_stuck and still_stored(names) == first_file_is_stuck
    monkeypatch.undo()
    retention.delete_due()
    assert not still_stored(names) and not retention.with_video()


def test_one_stuck_file_stops_no_other_deletion(make_attempt, first_file_is_stuck):
    videos = [make_attempt(video=ContentFile(b"v", "v.mp4")).video for _ in range(3)]
    with transaction.atomic():
        Attempt.objects.all().delete()
        for video in videos:
            files.delete_on_commit(video)
    assert first_file_is_stuck
    assert still_stored(video.name for video in videos) == first_file_is_stuck


def test_one_stuck_leftover_stops_no_other(instructor, first_file_is_stuck, monkeypatch):
    names = [
        default_storage.save(f"attempt/stray{number}", ContentFile(b"v")) for number in range(3)
    ]
    first_file_is_stuck.append(names[1])
    monkeypatch.setattr("tutor.upkeep.leftovers.GRACE", -timedelta(minutes=1))
    forgot = []
    monkeypatch.setattr(throttle, "forget_old_failures", lambda: forgot.append(True))
    upkeep_tasks.tidy.call_local()
    assert still_stored(names) == first_file_is_stuck and forgot


def test_one_learner_who_cannot_be_erased_stops_no_other(learner, classmate, monkeypatch):
    User.objects.update(created_at=timezone.now() - timedelta(days=3000))
    erase, tried = erasure.erase, []

    def fails_once(who):
        tried.append(who)
        if len(tried) == 1:
            raise OperationalError("deadlock detected")
        erase(who)

    monkeypatch.setattr(erasure, "erase", fails_once)
    upkeep_tasks.tidy.call_local()
    assert list(User.objects.filter(pk__in=[learner.pk, classmate.pk])) == tried[:1]
