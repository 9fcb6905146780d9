"""What an instructor and a family are told of the exercises."""

import csv
import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tests.tutor.exercising import with_clips
from tutor.practice.review import rulings
from tutor.privacy import erasure, exports
from tutor.reports import spreadsheets
from tutor.reports.class_figures import ClassFigures
from tutor.reports.exercises import Confusion, Score, Scores
from tutor.reports.learner_figures import LearnerFigures
from tutor.reports.periods import Period


@pytest.fixture
def answer(learner, lesson, reference):
    words = with_clips(lesson, "fish", "moon")

    def log(asked, given, mark, *, who=learner, senses="lips", level=1, **fields):
        kind = "pair" if "attempt" in fields else "which_word"
        round_ = who.rounds.create(lesson=lesson, kind=kind, length=1)
        question = round_.questions.create(number=1, word=words[asked], offered=[], level=level)
        return question.answers.create(mark=mark, given=given, senses=senses, **fields)

    return log


def test_answers_are_counted_by_the_senses_used(client, instructor, learner, classmate, answer):
    answer("fish", "moon", "wrong", created_at=timezone.now() - timedelta(days=40))
    for given, mark in [("fish", "right"), ("moon", "wrong"), ("moon", "wrong"), ("vish", "alike")]:
        answer("fish", given, mark)
    answer("moon", "moon", "right", senses="sound", level=3)
    answer("moon", "=1+1", "wrong", who=classmate, senses="both")
    own = LearnerFigures(learner, Period.latest())
    assert own.exercises.by_word == [
        ("fish", Scores(lips=Score(1, 3))),
        ("moon", Scores(sound=Score(1, 1))),
    ]
    assert own.exercises.misread == [Confusion("fish", "moon", 2, 3)] and own.total.decided == 0
    figures = ClassFigures(class_of(instructor), Period.latest())
    assert [(who, level) for who, _, level in figures.exercises.by_learner] == [
        (learner, 3),
        (classmate, 1),
    ]
    assert figures.stopped == [] and figures.practising == 2
    (file := spreadsheets.write(figures.exercises.log())).seek(0)
    sheet = file.read().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [row["Counts as"] for row in rows] == ["Right", "Wrong", "Wrong", "", "Right", "Wrong"]
    assert (rows[-1]["Answer"], rows[-1]["By"]) == ("'=1+1", "Lips and sound")
    client.force_login(instructor)
    for name, about in [("class", class_of(instructor)), ("learner", learner)]:
        page = client.get(reverse(f"reports:{name}", args=[about.pk])).text
        assert "“<bdi>fish</bdi>” became “<bdi>moon</bdi>”</dt><dd>2/3" in page


def test_a_ruling_outranks_what_the_computer_heard(instructor, learner, answer, make_attempt):
    attempt = make_attempt(outcome="no_match")
    answer("fish", "moon", "wrong", attempt=attempt)
    before = LearnerFigures(learner, Period.latest()).exercises
    assert (before.total.pairs, len(before.missaid)) == (Score(0, 1), 1)
    rulings.rule(attempt, "right", instructor=instructor)
    after = LearnerFigures(learner, Period.latest()).exercises
    assert (after.total.pairs, after.missaid) == (Score(1, 1), [])


def test_an_export_names_the_words_that_were_answered(learner, answer):
    asked = answer("fish", "moon", "wrong").question.word
    exports.write(learner, file := io.BytesIO())
    archive = zipfile.ZipFile(file)
    described = json.loads(archive.read("learner.json"))
    assert described["words"] == {str(asked.pk): "fish"}
    assert described["tables"]["answer"][0]["given"] == "moon"
    assert "<bdi>fish</bdi></td><td><bdi>moon</bdi>" in archive.read("index.html").decode()


def test_a_learner_who_only_reads_lips_is_not_long_gone(settings, learner, answer):
    later = timezone.now() + timedelta(days=settings.RECORD_RETENTION_DAYS + 1)
    answer("fish", "fish", "right")
    learner.rounds.update(started_at=later)
    erasure.erase_long_gone(later)
    assert learner.rounds.exists()
