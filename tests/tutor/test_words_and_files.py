"""Typed lists and the names of files become the words that were meant, or a question."""

import io
import re
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.tutor.test_lesson_files import imported
from tests.tutor.test_lessons import post, upload
from tutor.accounts.text import one_line
from tutor.curriculum import authoring, naming, tasks, typed_lists
from tutor.curriculum.models import Reference, Word

KNOWN = ["ball", "How are you?", "don't", "thank you", "mañana", "Room 2", "well", "we'll", "papa"]


@pytest.fixture
def teacher(client, transactional_db, instructor):
    client.force_login(instructor)
    return client


def texts(lesson):
    return list(lesson.words.filter(retired_at=None).values_list("text", flat=True))


def picture():
    Image.new("RGB", (9, 9)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "typed",
    [
        "ball\ncat\n\ndog\n",
        "ball, cat, dog",
        "ball,cat,dog,",
        "ball, cat and dog.",
        "ball, cat, and dog",
        "ball,\ncat,\ndog",
        "Toys and pets: ball, cat, dog",
        "ball; cat; dog",
        "ball\tcat\tdog",
        "ball、cat、dog",
        "1. ball\n2. cat\n10. dog",
        "1)ball\n(2) cat\n3 - dog",
        "1.\tball\n2\tcat\n#3 dog",
        "1. ball 2. cat 3. dog",
        "a) ball\nb. cat\nC) dog",
        "• ball\n- cat\n* dog",
        '"ball", "cat", "dog"',
    ],
)
def test_a_list_is_read_however_it_was_typed(typed):
    assert [w for part in typed_lists.read(typed) for (ws,) in [part.readings] for w in ws] == [
        *("ball", "cat", "dog")
    ]


@pytest.mark.parametrize(
    "phrase",
    [
        *("Hello, how are you?", "Yes, please.", "1,000", "3.5", "10:30", "2 cats", "-ing", "7"),
        *("t-shirt", "fish and chips", "Mr. Lee", "big cat /b-i-g, k-a-t/", "I. M. Pei"),
    ],
)
def test_a_phrase_stays_whole(phrase):
    assert [part.readings for part in typed_lists.read(phrase)] == [((phrase,),)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from('ab1 ,;.:)"/-\t\n•_(') | st.characters(), max_size=30))
def test_any_text_gives_tidy_words(typed):
    for part in typed_lists.read(typed):
        assert all(word and word == one_line(word) for words in part.readings for word in words)
    [found] = naming.match([typed + ".mp4"], KNOWN)
    assert found.word == one_line(found.word) and (found.word or not found.is_clear)


def test_an_unclear_line_is_asked_about_and_nothing_is_added_until_it_is_answered(teacher, lesson):
    typed = "Week 3:\nball, cat\nYes, please\ndog"
    page = post(teacher, "add_words", lesson, words=typed).text
    assert "2 words: ball / cat" in page and "One phrase: Yes, please" in page
    assert not texts(lesson)
    questions = dict.fromkeys(re.findall(r'name="(reading-\w+)"', page))
    post(teacher, "add_words", lesson, words=typed, **dict(zip(questions, "001", strict=True)))
    assert texts(lesson) == ["ball", "cat", "Yes, please", "dog"]


def test_a_new_lesson_asks_too(teacher, instructor):
    fields = {"title": "Counting", "words": "1 ball\n2 cats", "language": ""}
    [question] = set(re.findall(r'name="(reading-\w+)"', post(teacher, "lessons", **fields).text))
    post(teacher, "lessons", **fields, **{question: "1"})
    assert texts(instructor.lessons.get()) == ["1 ball", "2 cats"]


@pytest.mark.parametrize(
    ("name", "word"),
    [
        *((f"{name}.mp4", "ball") for name in ["Ball", "ball 2", "ball2", "ball (2)", "01 ball"]),
        *((f"{name}.MOV", "ball") for name in ["ball copy", "ball copy 2", "Copy of ball_take3"]),
        *((f"{name}.webm", "ball") for name in ["ball - Copy (2)", "ball_final", "3. ball-v2"]),
        ("How are you.mp4", "How are you?"),
        ("how_are_you_.mp4", "How are you?"),
        ("don\u2019t.mp4", "don't"),
        ("dont.mp4", "don't"),
        ("thank-you.mp4", "thank you"),
        ("ThankYou.mp4", "thank you"),
        ("man\u0303ana-1.webm", "mañana"),
        ("manana.mp4", "mañana"),
        ("Room 2.mp4", "Room 2"),
        ("we'll.mp4", "we'll"),
        ("well.mp4", "well"),
        *(("t-shirt.mp4", "t-shirt"), ("12.mp4", "12"), ("ice_cream (2).mp4", "ice cream")),
        *(("bat.mp4", "bat"), ("мама.mp4", "мама")),
    ],
)
def test_a_clear_name_is_matched(name, word):
    [found] = naming.match([name], KNOWN)
    assert (found.word, found.is_clear) == (word, True)


@pytest.mark.parametrize(
    ("name", "guess"),
    [
        *((name, "") for name in ["IMG_1234", "VID-20240301-WA0007", "PXL_20240301_101500123"]),
        *((name, "") for name in ["00012", "GOPR0042", "Untitled", "video (3)", "_", "a" * 120]),
        ("WhatsApp Video 2024-03-01 at 10.15.00", ""),
        ("Screen Recording 2024-03-01 at 10.15.00", ""),
        *(("balll", "ball"), ("papá", "papa"), ("cat 2", "cat 2"), ("video", "video")),
        ("Well!", "well"),
    ],
)
def test_an_unclear_name_is_asked_about(name, guess):
    [found] = naming.match([f"{name}.mp4"], KNOWN)
    assert (found.word, found.is_clear) == (guess, False)


def test_files_that_come_together_share_a_new_word(teacher, lesson):
    [ball] = authoring.add_words(lesson, ["ball"])
    names = ["cat 2.mp4", "cat.mp4", "Cat.jpg", "ball copy.mov", "IMG_1.HEIC"]
    address = reverse("curriculum:match_files", args=[lesson.pk])
    found = teacher.post(address, {"name": names}).json()["files"]
    assert [list(file.values()) for file in found] == [
        *(["", "cat", True, False], ["", "cat", True, False], ["", "cat", True, True]),
        *([str(ball.pk), "ball", True, False], ["", "", False, True]),
    ]
    assert "Which word" in upload(teacher, lesson, name="IMG_1234.MOV").json()["error"]
    assert texts(lesson) == ["ball"]


def test_a_bad_file_leaves_no_word_and_says_why(teacher, lesson, learner, monkeypatch):
    with monkeypatch.context() as waiting:
        waiting.setattr(tasks, "process_reference", lambda _: None)
        upload(teacher, lesson, name="notes.mp4")
    assert not Word.objects.practisable_by(learner)
    tasks.queue(lesson)
    page = teacher.get(reverse("curriculum:lesson", args=[lesson.pk])).text
    assert "was not added. This file is not a video." in page and "Removed words" not in page
    assert "not a picture" in upload(teacher, lesson, name="cat.png").json()["error"]
    assert not texts(lesson)


def test_pictures_come_in_bulk_for_old_words_and_new(teacher, lesson, learner):
    authoring.add_words(lesson, ["thank you"])
    for name in ("Thank-You.PNG", "cat.png", "cat (2).png"):
        file = SimpleUploadedFile(name, picture())
        assert post(teacher, "upload", lesson, video=file).status_code == 201
    shown = Word.objects.practisable_by(learner)
    assert [(word.text, word.picture.width) for word in shown] == [("thank you", 9), ("cat", 9)]
    assert not Reference.objects.exists()


def test_a_folder_gives_no_junk_words(transactional_db, instructor, footage, tmp_path):
    for name in ("ball.mp4", "ball copy.mp4", "IMG_1234.mp4"):
        shutil.copy(footage("a.mp4"), tmp_path / name)
    (tmp_path / "notes.mp4").write_text("notes")
    lesson, printed = imported(tmp_path)
    assert texts(lesson) == ["ball"]
    assert "IMG_1234.mp4" in printed and "notes: not added. This file is not a video." in printed


def test_a_word_is_in_a_lesson_once_in_any_case_and_with_any_apostrophe(teacher, lesson):
    [bag] = authoring.add_words(lesson, ["bag"])
    authoring.retire_word(bag)
    authoring.add_words(lesson, ["Bag", "don't", "Don\u2019t"])
    assert "has that word already" in post(teacher, "retire_word", bag, restore="").text
    assert texts(lesson) == ["Bag", "don't"]


def test_a_recording_follows_a_word_that_was_renamed_and_revives_none(teacher, lesson, footage):
    word, gone = authoring.add_words(lesson, ["bal", "cat"])
    post(teacher, "word", word, text="ball", place=1)
    authoring.retire_word(gone)
    upload(teacher, lesson, word=word.pk, text="bal")
    assert "removed" in upload(teacher, lesson, word=gone.pk, text="cat").json()["error"]
    assert texts(lesson) == ["ball"] and word.references.count() == 1


class TestReplacing:
    @pytest.fixture
    def send(self, teacher, lesson, reference, footage):
        def send_one(is_good=True, speaker="Tess", **fields):
            video = SimpleUploadedFile("a", footage("a.mp4").read_bytes() if is_good else b"x")
            fields |= {"word": reference.word_id, "speaker_name": speaker, "video": video}
            return post(teacher, "upload", lesson, **fields).json()["reference"]

        return send_one

    def active(self):
        return {str(one.pk) for one in Reference.objects.active()}

    def test_each_replacement_from_one_page_replaces_the_last(self, send, reference):
        send(replaces=reference.pk)
        send(is_good=False, replaces=reference.pk)
        assert {send(replaces=reference.pk)} == self.active()

    def test_so_does_one_that_is_sent_before_the_last_is_ready(
        self, send, lesson, reference, monkeypatch
    ):
        with monkeypatch.context() as waiting:
            waiting.setattr(tasks, "process_reference", lambda _: None)
            *_, last = [send(replaces=reference.pk) for _ in range(2)]
        tasks.queue(lesson)
        assert self.active() == {last}

    def test_a_retake_replaces_its_own_speakers_bad_video(self, teacher, send, reference):
        bad = send(is_good=False, speaker="Omar")
        page = reverse("curriculum:word", args=[reference.word_id])
        assert re.search(rf'value="{bad}"[^>]* selected', teacher.get(page).text)
        assert {send(speaker="Omar", is_retake=True), str(reference.pk)} == self.active()
