"""A word that is filmed once, and used in several lessons."""

import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from tests.school import class_of
from tutor.analysis import api
from tutor.analysis.results import Prepared
from tutor.curriculum import authoring, checking, films, speech
from tutor.curriculum.models import Reference
from tutor.curriculum.sharing import archives, copies


@pytest.fixture(autouse=True)
def no_workers(transactional_db, monkeypatch, client, instructor):
    """A video's bytes stand for its track, so that a test can tell whose film it has."""

    def prepare_track(track):
        return Prepared(
            track=track, duration=3, opening=[0], voice=None, model_version="", takes=[(1, 2)]
        )

    def prepare_video(source, copy, report):
        copy.write_bytes(source.read_bytes())
        return prepare_track(source.read_bytes())

    monkeypatch.setattr(api, "prepare_track", prepare_track)
    monkeypatch.setattr(api, "prepare_video", prepare_video)
    monkeypatch.setattr(checking, "check", lambda lesson: None)
    monkeypatch.setattr(speech, "unprepared", Reference.objects.none)
    client.force_login(instructor)


def film(lesson, content, speaker="Tess", text="mama", **more):
    video = ContentFile(content, name="a.mp4")
    return authoring.add_reference(
        lesson, text=text, video=video, speaker_name=speaker, author=lesson.owner, **more
    )


def lesson_with(owner, *texts, **fields):
    lesson = authoring.create_lesson("Other", owner=owner, **fields)
    authoring.add_words(lesson, texts)
    return lesson


def in_use(lesson):
    return Reference.objects.in_use().recorded().filter(word__lesson=lesson)


def shown(lesson):
    return [reference.video.read() for reference in in_use(lesson)]


def test_her_own_film_comes_with_the_word_whichever_was_first(instructor, lesson):
    before = lesson_with(instructor, "Mama")
    first = film(lesson, b"one")
    first.takes.update(start=1.25)
    after = lesson_with(instructor, "MAMA", "papa")
    assert shown(before) == shown(after) == [b"one"]
    assert in_use(after).get().takes.get().start == 1.25
    assert len(set(Reference.objects.recorded().values_list("video"))) == 3


def test_it_goes_to_no_colleague_no_other_language_and_no_filmed_word(instructor, outsider, lesson):
    filmed = lesson_with(instructor)
    film(filmed, b"its own", speaker="Gran")
    others = [lesson_with(outsider, "mama"), lesson_with(instructor, "mama", language="es")]
    film(lesson, b"one")
    others.append(lesson_with(outsider, "mama"))
    assert [shown(other) for other in others] == [[], [], []]
    authoring.add_words(filmed, ["mama"])
    assert shown(filmed) == [b"its own"]


def test_an_upload_does_not_bring_the_older_film_along(instructor, lesson):
    film(lesson, b"one")
    film(other := lesson_with(instructor), b"two")
    assert (shown(lesson), shown(other)) == ([b"one"], [b"two"])


def test_someone_elses_film_is_only_offered(client, instructor, learner, outsider):
    first = film(lesson_with(instructor), b"one", speaker="Ben's mother")
    other = lesson_with(instructor, "mama", classes=[class_of(instructor)])
    assert shown(other) == []
    page = reverse("curriculum:lesson", args=[other.pk])
    assert str(first.pk) in client.get(page).text

    not_hers = film(lesson_with(outsider), b"secret", speaker="Otto")
    for _ in range(2):
        address = reverse("curriculum:reuse_films", args=[other.pk])
        client.post(address, {"films": [first.pk, not_hers.pk]})
    assert shown(other) == [b"one"]
    assert "offered-films" not in client.get(page).text

    client.force_login(learner)
    videos = [reverse("curriculum:reference_video", args=[r.pk]) for r in (*in_use(other), first)]
    assert [client.get(video).status_code for video in videos] == [200, 404]


def test_recording_again_changes_every_lesson_from_any_of_them(instructor, lesson):
    film(lesson, b"one")
    second, third = lesson_with(instructor, "mama"), lesson_with(instructor, "mama")
    whole_copy = copies.copy(second, owner=instructor)
    film(second, b"two", replaces=in_use(second).get().pk)
    assert [shown(each) for each in (lesson, second, third)] == [[b"two"]] * 3
    assert shown(whole_copy) == [b"one"]

    film(third, b"three", speaker="Gran", replaces=in_use(third).get().pk)
    assert [shown(each) for each in (lesson, second, third)] == [[b"two"], [b"two"], [b"three"]]


def test_a_film_is_removed_from_one_lesson_or_from_all(client, instructor, lesson):
    first = film(lesson, b"one")
    second, third = lesson_with(instructor, "mama"), lesson_with(instructor, "mama")
    authoring.set_retired(in_use(second).get(), True)
    authoring.add_words(second, ["mama"])
    assert [shown(each) for each in (lesson, second, third)] == [[b"one"], [], [b"one"]]
    assert not films.offered(second, second.words.all(), to=instructor)

    assert "Also used in" in client.get(reverse("curriculum:word", args=[first.word_id])).text
    client.post(reverse("curriculum:retire_film", args=[in_use(third).get().pk]))
    assert shown(lesson) == shown(third) == shown(lesson_with(instructor, "mama")) == []


def test_an_export_holds_the_film_after_its_first_word_is_gone(instructor, lesson):
    first = film(lesson, b"one")
    other = lesson_with(instructor, "mama")
    authoring.retire_word(first.word)
    archives.write(other, file := io.BytesIO())
    assert zipfile.ZipFile(file).read("files/1.mp4") == b"one"
