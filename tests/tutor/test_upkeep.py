"""Leftovers, model updates, and jobs whose worker dies."""

import errno
import io
import os
from datetime import timedelta

import av
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from huey.contrib.djhuey import HUEY

from tests import faces
from tests.tutor.test_socket import exchange, take
from tutor import tasks as all_tasks
from tutor.accounts.models import User
from tutor.analysis.jobs import references
from tutor.analysis.pool.workers import Pool
from tutor.curriculum import authoring, takes, tasks
from tutor.curriculum.models import Reference, Take
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt, AttemptTrack
from tutor.practice.review import rulings
from tutor.upkeep import leftovers, server_locks

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload(instructor, lesson, footage):
    def add(video=None):
        video = ContentFile(video or footage("a.mp4").read_bytes(), name="take.mp4")
        added = authoring.add_reference(
            lesson, text="mama", video=video, speaker_name="Tess", author=instructor
        )
        return Reference.objects.get(pk=added.pk)

    return add


def test_a_file_that_no_row_names_is_deleted_after_a_while(reference):
    stray = default_storage.save("attempt/stray", ContentFile(b"half a video"))
    leftovers.sweep(timezone.now())
    assert default_storage.exists(stray)
    User.objects.update(created_at=timezone.now() + timedelta(hours=1))
    leftovers.sweep(timezone.now() + timedelta(days=1))
    assert default_storage.exists(stray), "It is older than this database."
    User.objects.update(created_at=timezone.now() - timedelta(hours=1))
    leftovers.sweep(timezone.now() + timedelta(days=1))
    assert not default_storage.exists(stray) and default_storage.exists(reference.video.name)


def test_scratch_is_cleared_at_start_unless_another_server_is_using_it(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    (tmp_path / "job").mkdir()
    (tmp_path / "job" / "source").touch()
    with server_locks.running():
        leftovers.clear_scratch_at_start()
        assert list(tmp_path.iterdir())
    leftovers.clear_scratch_at_start()
    assert not list(tmp_path.iterdir())


def test_a_new_model_recomputes_from_tracks_with_no_video(
    client, instructor, learner, upload, footage
):
    automatic, trimmed = upload(), upload()
    found = automatic.takes.values_list("start", "end").get()
    takes.keep(trimmed.takes.get(), 0.5, 2.0)
    client.force_login(learner)
    exchange(client, take(automatic, footage("a.mp4").read_bytes()))
    attempt = Attempt.objects.get()
    rulings.rule(attempt, "right", instructor=instructor)
    cut = AttemptTrack.objects.values_list("start", "end").get()
    retention.delete_videos(retention.with_video())
    # As an older model might have left them.
    Reference.objects.update(model_version="old", opening=[], video="")
    Attempt.objects.update(model_version="old")
    automatic.takes.update(start=0.1, end=0.3)
    Take.objects.update(warnings=["stale"])
    AttemptTrack.objects.update(start=0.1, end=0.3)

    all_tasks.resume()

    in_use = Take.objects.in_use()
    assert set(in_use.values_list("start", "end")) == {found, (0.5, 2.0)}
    assert all("stale" not in t.warnings and t.reference.opening for t in in_use)
    assert {r.model_version for r in Reference.objects.all()} == {references.model_version()}
    assert AttemptTrack.objects.values_list("start", "end").get() == cut
    assert Attempt.objects.get().model_version == "old", "A verdict is never rewritten."
    replay = client.get(reverse("practice:replay", args=[attempt.pk])).json()
    assert replay["attempt"]["video"] is None and replay["attempt"]["shapes"]
    assert exchange(client, take(automatic, footage("a.mp4").read_bytes()))["type"] == "verdict"
    assert Attempt.objects.latest("created_at").approved_take_count == 1


@pytest.mark.parametrize(("deaths", "status"), [(1, "ready"), (3, "failed")])
def test_an_upload_outlives_its_worker_unless_it_kills_every_one(
    upload, monkeypatch, deaths, status
):
    submit, left = Pool.submit, [deaths]

    def dying(pool, *call, timeout):
        left[0] -= 1
        return submit(pool, *((os._exit, 1) if left[0] >= 0 else call), timeout=timeout)

    monkeypatch.setattr(Pool, "submit", dying)
    reference = upload()
    assert (reference.status, bool(reference.advice)) == (status, status == "failed")
    assert upload().status == "ready"


def test_an_upload_waits_out_a_full_disk(upload, monkeypatch):
    def full(reference):
        raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as patch:
        patch.setattr(tasks, "_prepare", full)
        assert upload().status == "pending"
    all_tasks.find_lost_jobs.call_local()
    assert Reference.objects.get().status == "ready"


def test_restarts_do_not_multiply_the_queue(reference, monkeypatch, request):
    Reference.objects.update(status="pending")
    monkeypatch.setattr(HUEY, "_immediate", False)  # so that jobs wait, still in memory
    request.addfinalizer(HUEY.flush)
    all_tasks.resume()
    queued = HUEY.pending_count()
    all_tasks.resume()
    assert HUEY.pending_count() == queued > 0


def test_no_stored_video_keeps_its_place_or_device(client, instructor, learner, upload):
    tags = {"location": "+51.5007-000.1246/", "comment": "SecretPhone"}
    buffer = io.BytesIO()
    with av.open(buffer, "w", "mp4") as output:
        output.metadata.update(tags)
        stream = output.add_stream("libx264", faces.FPS, {"preset": "ultrafast"})
        stream.width, stream.height = faces.WIDTH, faces.HEIGHT
        stream.metadata["handler_name"] = "SecretPhone"
        for pixels in faces.talking("a"):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        output.mux(stream.encode())
    tagged = buffer.getvalue()
    assert b"SecretPhone" in tagged and b"loci" in tagged

    reference = upload(tagged)
    word = reference.word
    authoring.update_word(word, text="mama", tip="", place=1, sign_clip=ContentFile(tagged, "s"))
    client.force_login(learner)
    exchange(client, take(reference, tagged))
    reply = ContentFile(tagged, "r")
    rulings.rule(Attempt.objects.get(), "closer", instructor=instructor, reply_video=reply)

    stored = [
        name
        for model, field in leftovers.file_fields()
        for name in model.objects.values_list(field.name, flat=True)
        if name
    ]
    assert len(stored) == 4
    for name in stored:
        with default_storage.open(name) as file:
            content = file.read()
        assert b"SecretPhone" not in content and b"loci" not in content, name
