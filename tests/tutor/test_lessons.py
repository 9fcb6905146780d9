import io
import uuid

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from PIL import Image

from tests import faces
from tutor.accounts.models import Role, User
from tutor.analysis import api
from tutor.curriculum import authoring, overview, tasks
from tutor.curriculum.models import Lesson, Reference, Take, Word


@pytest.fixture(autouse=True)
def signed_in(client, transactional_db, instructor):
    client.force_login(instructor)


def post(client, name, *subjects, **data):
    url = reverse(f"curriculum:{name}", args=[subject.pk for subject in subjects])
    return client.post(url, data, follow=True)


def upload(client, lesson, content=b"notes" * 99, name="a.mp4", **fields):
    video = SimpleUploadedFile(name, content)
    return post(client, "upload", lesson, speaker_name="T", video=video, **fields)


def test_a_file_that_is_no_video_keeps_a_typed_word_and_says_why(client, lesson):
    authoring.add_words(lesson, ["<b>hi</b>"])
    upload(client, lesson, text="<b>hi</b>")
    page = client.get(reverse("curriculum:lesson", args=[lesson.pk])).text
    assert "This file is not a video." in page
    assert "&lt;b&gt;hi&lt;/b&gt;" in page
    assert "<b>hi" not in page
    assert not Reference.objects.get().upload


def test_an_oversized_upload_is_refused(client, lesson, settings):
    settings.MAX_UPLOAD_BYTES = 10
    assert "over the limit" in upload(client, lesson).json()["error"]
    assert not lesson.words.exists()


def test_an_upload_that_is_sent_again_is_stored_once(client, lesson):
    key = uuid.uuid4()
    assert upload(client, lesson, key=key).json() == upload(client, lesson, key=key).json()
    assert Reference.objects.count() == 1


def test_a_restart_resumes_an_upload_and_its_odd_take_is_pointed_out(lesson, tmp_path):
    frames = faces.talking("a") * 2 + faces.talking("b") + faces.talking("a") * 2
    video = ContentFile(faces.write(tmp_path / "five.mp4", frames).read_bytes(), name="upload")
    speaker = authoring.speaker_named("T", owner=lesson.owner)
    lesson.words.create(text="mama").references.create(speaker=speaker, upload=video)
    tasks.resume()
    [state] = overview.states(lesson)
    assert [take.warnings for take in state.takes] == [[], [], ["unlike_others"], [], []]
    assert "unlike the others" in state.warnings[0]


def test_progress_is_recorded_while_a_video_is_processed(client, lesson, footage, monkeypatch):
    monkeypatch.setattr(api, "PROGRESS_EVERY_SECONDS", 0.005)
    shares = []

    def watch(execute, sql, values, *rest):
        if sql.startswith('UPDATE "curriculum_reference" SET "progress"'):
            shares.append(values[0])
        return execute(sql, values, *rest)

    with connection.execute_wrapper(watch):
        upload(client, lesson, footage("a.mp4").read_bytes())
    assert shares == sorted(shares)
    assert any(0 < share < 1 for share in shares)


def test_a_jerky_video_is_warned_of(client, lesson, tmp_path):
    video = faces.write(tmp_path / "slow.mp4", faces.talking("a", fps=6), fps=6)
    upload(client, lesson, video.read_bytes())
    assert "jerky" in overview.states(lesson)[0].warnings[0]


def test_a_reference_is_replaced_only_by_one_that_works_and_attempts_keep_it(
    client, lesson, reference, make_attempt, footage
):
    attempt = make_attempt(reference=reference)
    upload(client, lesson, name="Mama.mp4", replaces=reference.pk)
    assert list(Reference.objects.in_use()) == [reference]
    reply = upload(client, lesson, footage("a.mp4").read_bytes(), "mama.mp4", replaces=reference.pk)
    assert str(Reference.objects.in_use().get().pk) == reply.json()["reference"]
    attempt.refresh_from_db()
    assert attempt.reference.video.read() == b"0123456789"
    assert attempt.reference.takes.get().end == 1.5


def test_a_take_is_trimmed_dropped_and_kept_again(client, lesson, footage):
    upload(client, lesson, footage("a.mp4").read_bytes())
    reference, found = Reference.objects.get(), Take.objects.get()
    assert "must end after" in post(client, "edit_take", reference, found, start=1, end=0.5).text
    post(client, "edit_take", reference, found, start=0.4, end=99)
    trimmed = Take.objects.in_use().get()
    assert (trimmed.start, trimmed.end) == (0.4, reference.duration)
    assert Take.objects.get(pk=found.pk).start == found.start
    post(client, "edit_take", reference, trimmed, drop="")
    assert not Take.objects.in_use()
    post(client, "edit_take", reference, trimmed, start=0.4, end=1.6)
    assert Take.objects.in_use()


def test_a_word_gets_a_tip_a_clip_and_a_picture_without_its_metadata(client, lesson, footage):
    word, _ = authoring.add_words(lesson, ["شكرا", "b"])
    exif = Image.Exif()
    exif[0x0110], exif[0x0112] = "SecretPhone", 6
    Image.new("RGB", (1600, 800)).save(photo := io.BytesIO(), "JPEG", exif=exif)
    fields = {"text": word.text, "tip": "Smile", "place": 2}
    files = {
        "picture": SimpleUploadedFile("p.jpg", photo.getvalue()),
        "sign_clip": SimpleUploadedFile("s.webm", footage("a.mp4").read_bytes()),
    }
    post(client, "word", word, **fields, **files)
    assert (
        "not a picture"
        in post(client, "word", word, picture=SimpleUploadedFile("p.png", b"<svg/>"), **fields).text
    )
    assert (
        "not a video"
        in post(
            client, "word", word, sign_clip=SimpleUploadedFile("s.mp4", b"notes" * 9), **fields
        ).text
    )
    word.refresh_from_db()
    assert (word.tip, authoring.place_of(word)) == ("Smile", 2)
    assert b"ftyp" in word.sign_clip.read(12)
    assert b"SecretPhone" not in word.picture.read()
    assert Image.open(word.picture).size == (400, 800)


def test_a_lesson_goes_to_one_learner_with_a_due_date(client, learner, classmate, outsider):
    post(client, "lessons", title="Extra", words="one\nOne\ntwo")
    lesson = Lesson.objects.get()
    post(client, "assign", lesson, to=outsider.pk)
    post(client, "assign", lesson, to=learner.pk, due_on="2040-06-01")
    assert [word.text for word in lesson.words.all()] == ["one", "two"]
    assert str(lesson.assignments.get(learner=learner).due_on) == "2040-06-01"
    assert lesson.assignments.count() == 1
    assert not Lesson.objects.assigned_to(classmate)


def test_a_lone_learner_makes_a_lesson_from_a_friends_video(client, footage):
    adult = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    client.force_login(adult)
    assert post(client, "lessons", title="Work").status_code == 200
    upload(client, Lesson.objects.assigned_to(adult).get(), footage("a.mp4").read_bytes())
    word = Word.objects.practisable_by(adult).get()
    assert "Take 1" in client.get(reverse("curriculum:word", args=[word.pk])).text
