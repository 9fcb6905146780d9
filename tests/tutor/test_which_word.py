"""The lipreading exercise."""

import re
from datetime import timedelta
from itertools import combinations
from statistics import median

import pytest
from django.core.files.base import ContentFile
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tutor.exercising import address, begin, pick, play, with_clips
from tutor.analysis import phonetics, speech_model
from tutor.curriculum import authoring
from tutor.curriculum.models import Activity, Lesson, Word
from tutor.practice.attempts import replays
from tutor.practice.exercises import likeness, material, which_word
from tutor.practice.exercises.levels import Level, next_level
from tutor.practice.models import Answer, Attempt, Round, Schedule
from tutor.practice.schedule import exercises, runs
from tutor.privacy import erasure, learner_rows

WORDS = ("pat", "bat", "mat", "fat", "cat", "moon", "fish", "banana", "boot")
HIDDEN_CHANGES = ["P B M", "F V", "T D N L S Z K G NG TH DH", "SH CH JH ZH", "IY IH", "AA AE"]


@pytest.fixture
def ana(client, learner):
    client.force_login(learner)
    return client


def look(text):
    return likeness.of_sounds([sound.symbol for sound in phonetics.sounds(text, "en")])


@pytest.mark.parametrize(
    "two",
    [
        "pat/bat",
        "pat/man",
        "fan/van",
        "ten/den",
        "coat/goat",
        "sip/zip",
        "cat/hand",
        "lamp/lamb",
        "shoe/two",
        "car/cat",
        "pen/pin",
        "thick/sick",
        "wood/good",
        "ring/wing",
        "cot/caught",
    ],
)
def test_look_alikes_are_not_a_plain_difference(two):
    assert likeness.apart(*map(look, two.split("/"))) < likeness.PLAIN


@pytest.mark.parametrize(
    "two", ["pat/fat", "pat/cat", "bee/boo", "cup/cut", "five/nine", "bag/big"]
)
def test_what_the_lips_show_is_a_plain_difference(two):
    assert likeness.apart(*map(look, two.split("/"))) >= likeness.PLAIN


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.data())
def test_no_number_of_hidden_changes_makes_a_plain_difference(data):
    groups = data.draw(st.lists(st.sampled_from(HIDDEN_CHANGES), max_size=12))
    one, other = ([data.draw(st.sampled_from(g.split())) for g in groups] for _ in range(2))
    assert likeness.apart(likeness.of_sounds(one), likeness.of_sounds(other)) == 0


def test_other_languages_go_by_letters_and_by_the_takes(learner, lesson):
    words = with_clips(
        lesson, "pato", "mato", "gato", "vato", "вода", "мама", "папа", language="es"
    )
    words["мама"].look_alikes.add(words["папа"])
    stock = material.of(learner, lesson)

    def tell(one, other):
        return stock.lips_tell(*(stock.by_id[words[text].pk] for text in (one, other)))

    assert tell("pato", "gato") and tell("вода", "мама")
    assert not (tell("pato", "mato") or tell("pato", "vato") or tell("мама", "папа"))


def test_the_level_rises_after_three_right_and_falls_after_two_wrong():
    ladder = [Level.TWO_UNLIKE, Level.CLOSE, Level.PHRASES]
    assert next_level([], ladder) == 1
    assert next_level([(3, True)] * 2 + [(1, True)], ladder) == 3
    assert next_level([(3, True)] * 3, ladder) == 5
    assert next_level([(3, False), (3, True)], ladder) == 3
    assert next_level([(3, False)] * 2, ladder) == next_level([(1, False)] * 2, ladder) == 1


def test_it_moves_from_unlike_to_close_to_other_speakers_and_phrases(ana, learner, lesson):
    with_clips(lesson, *WORDS, "my ball", "see you soon", speakers=("Tess", "Omar"))
    questions = play(ana, lesson) + play(ana, lesson)
    assert [q.level for q in questions] == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5]
    stock = material.of(learner, lesson)
    by_id = {str(pk): word for pk, word in stock.by_id.items()}
    singles = [word for word in stock.words if " " not in word.text]
    for question in questions:
        word, offered = stock.by_id[question.word_id], [by_id[pk] for pk in question.offered]
        assert all(stock.lips_tell(*two) for two in combinations(offered, 2))
        assert (" " in word.text) == (question.level == Level.PHRASES)
        assert (question.reference.speaker.name == "Omar") == (question.level >= Level.SPEAKERS)
        shown = [stock.apart(word, foil) for foil in offered if foil != word]
        possible = [stock.apart(word, other) for other in singles if stock.lips_tell(word, other)]
        if question.level < Level.CLOSE:
            assert min(shown) >= median(possible) and (len(shown) == 1 or question.level > 1)
        elif question.level == Level.CLOSE:
            assert min(shown) == min(possible)


def test_a_lesson_of_look_alikes_asks_nothing(ana, lesson):
    with_clips(lesson, "pat", "bat", "mat")
    page = ana.post(reverse("practice:exercise", args=[lesson.pk, "which_word"]))
    assert "needs two words that look different" in page.text and not Round.objects.exists()


@pytest.mark.parametrize("form", [{}, {"typed": ""}])
def test_nothing_that_is_sent_gives_the_word_away(ana, lesson, monkeypatch, form):
    with_clips(lesson, "fish", "moon")
    monkeypatch.setattr(replays.api, "mouth", lambda clip: {"shapes": []})
    question = begin(ana, lesson, **form)
    question.reference.video.save("video.mp4", ContentFile(b"film"))
    page = ana.get(address(question)).text
    clip = ana.get(reverse("practice:question_clip", args=[question.pk]))
    media = ana.get(clip.json()["video"])
    assert media.status_code == 200
    sent = page + clip.text + str(media.headers)
    assert str(question.reference_id) not in sent and question.reference.video.name not in sent
    for name in (lambda word: word.text, lambda word: str(word.pk)):
        times = {len(re.findall(rf"\b{name(word)}\b", sent)) for word in Word.objects.all()}
        assert times == {0 if form else 1}


@pytest.mark.parametrize(
    ("typed", "mark"),
    [
        ("Meet!", "right"),
        ("meat", "right"),
        ("beat", "alike"),
        ("peed", "alike"),
        ("feet", "wrong"),
        ("moon", "wrong"),
        ("zzz", "wrong"),
    ],
)
def test_a_typed_look_alike_is_not_wrong(ana, lesson, typed, mark):
    words = with_clips(lesson, "meet", "moon")
    question = begin(ana, lesson, typed="")
    question.word = words["meet"]
    question.save()
    assert "Type a word first" in ana.post(address(question), {"given": " "}).text
    ana.post(address(question), {"given": typed, "senses": "both"})
    answer = Answer.objects.get()
    assert (answer.mark, answer.given, answer.senses, answer.is_typed) == (
        mark,
        typed,
        "both",
        True,
    )
    assert question.round.questions.last().offered == []


def test_the_first_answer_stands_and_a_round_is_begun_once(ana, lesson):
    with_clips(lesson, "fish", "moon")
    question = begin(ana, lesson)
    assert begin(ana, lesson) == question
    following = pick(ana, question, right=False)
    assert pick(ana, question, right=True) == following == begin(ana, lesson)
    other = Word.objects.exclude(pk=question.word_id).get()
    assert list(Answer.objects.values_list("mark", "given")) == [("wrong", other.text)]


def test_a_word_that_was_removed_meanwhile_costs_nothing(ana, lesson):
    with_clips(lesson, "fish", "moon", "cat")
    question = begin(ana, lesson)
    authoring.retire_word(question.word)
    assert "This word has changed" in ana.get(address(question)).text
    following = pick(ana, question)
    assert not Answer.objects.exists() and str(question.word_id) not in following.offered
    lesson.assignments.all().delete()
    assert ana.get(reverse("practice:question_media", args=[following.pk])).status_code == 404
    assert "0 of 2 right" in ana.post(address(following), follow=True).text


def test_reading_lips_is_no_success_in_speech_and_is_erased_with_the_learner(ana, learner, lesson):
    with_clips(lesson, "fish", "moon")
    play(ana, lesson)
    assert not (Attempt.objects.exists() or Schedule.objects.exists())
    assert sum(isinstance(row, Answer) for row in learner_rows.rows(learner)) == 8
    erasure.erase(learner)
    assert not Round.objects.exists()


def test_it_joins_the_run_after_the_words_and_must_be_done(ana, learner, lesson, make_attempt):
    with_clips(lesson, "fish")
    Lesson.objects.update(activities=["say", "which_word"])
    run = runs.start(learner)
    for word in runs.words_of(run):
        make_attempt(run=run, word=word)
    step = ana.post(reverse("practice:run_start"), follow=True)
    assert "Skip this exercise" in step.text and step.request["PATH_INFO"].endswith("/3/")
    end = reverse("practice:run_end", args=[run.pk])
    assert "All done" not in ana.post(end, follow=True).text
    round_ = play(ana, lesson, right=False)[0].round
    assert end in ana.get(reverse("practice:round", args=[round_.pk])).text
    assert "All done for today!" in ana.post(end, follow=True).text


def test_it_comes_daily_until_it_is_learned_and_is_then_spaced(ana, learner, lesson):
    with_clips(lesson, "fish", "moon")
    Lesson.objects.update(activities=["which_word"])

    def wait(days):
        Answer.objects.update(created_at=F("created_at") - timedelta(days=days))
        Round.objects.update(started_at=F("started_at") - timedelta(days=days))

    for right in (True, False, True, True):
        assert runs.today(learner).exercises and not runs.plan(learner)
        play(ana, lesson, right=right)
        assert not runs.today(learner).exercises
        wait(1)
    today = runs.today(learner)
    assert today.work.exercises[0].days == 3 and not today.exercises
    wait(90)
    assert runs.today(learner).exercises


@pytest.mark.django_db(transaction=True)
def test_typed_words_go_on_to_other_mouths_and_into_phrases(ana, lesson):
    Lesson.objects.update(language="en")
    authoring.add_words(Lesson.objects.get(), ["fish", "moon", "cap", "/f/"])
    questions = play(ana, lesson) + play(ana, lesson)
    speakers = {q.level: q.reference.speaker for q in questions if q.reference}
    assert speakers[1] == speakers[3] != speakers[4]
    first, last = questions[0], questions[-1]
    assert last.level == Level.PHRASES and last.word.text in last.phrase and len(last.offered) == 3
    alone, carried = (
        ana.get(reverse("practice:question_clip", args=[q.pk])).json() for q in (first, last)
    )
    assert len(carried["shapes"]) > len(alone["shapes"])
    assert (
        which_word.mark_typed(last, last.phrase, material.of(last.round.learner, lesson)) == "right"
    )
    if not speech_model.voice_is_here():
        pytest.skip("the rest needs the voice: run `liptutor fetch-models`")
    for mouth in (alone, carried):
        voice = ana.get(mouth["sound"], headers={"Range": "bytes=0-3"})
        assert (voice.status_code, voice["Content-Type"]) == (206, "audio/wav")
    assert voice.content == b"RIFF"


def test_an_exercise_that_is_now_failing_loses_its_third_star(client, learner, lesson):
    with_clips(lesson, "mama", "shoe", "five")
    client.force_login(learner)
    exercise = exercises.Exercise(lesson, Activity.WHICH_WORD)
    stars = []
    for ago in range(7, 0, -1):
        asked = play(client, lesson, right=ago > 4)
        Answer.objects.filter(question__in=asked).update(
            created_at=timezone.now() - timedelta(days=ago)
        )
        stars.append(exercises.starred(learner, [exercise])[0].days)
    assert stars == [1, 2, 3, 3, 3, 3, 2]
