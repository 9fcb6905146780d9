"""One meaning of success, one state for a word, and one row for it, on every page."""

import uuid
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tests.tutor.test_dashboards import table
from tutor.curriculum import authoring
from tutor.curriculum.models.words import same_key
from tutor.practice.attempts import approved_takes
from tutor.practice.models import (
    ApprovedTake,
    Attempt,
    Decision,
    Outcome,
    Result,
    Schedule,
    counted_as,
)
from tutor.practice.review import rulings
from tutor.practice.schedule import progress, runs, scheduling
from tutor.reports.class_figures import ClassFigures
from tutor.reports.learner_figures import LearnerFigures
from tutor.reports.periods import Period

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


@pytest.fixture
def say(make_attempt):
    def say(outcome, days_ago=0, **fields):
        made = timezone.now() - timedelta(days=days_ago)
        attempt = make_attempt(outcome=outcome, created_at=made, **fields)
        scheduling.refresh(attempt.learner, attempt.word)
        return attempt

    return say


def states(learner, period=None):
    """The learner's words on their own report, and those that the class's page lists for help."""
    period = period or Period.latest()
    own = LearnerFigures(learner, period)
    helped = ClassFigures(learner.classes.get(), period).need_help
    lists = {"learned": own.learned, "practising": own.practising, "hard": own.hard}
    assert [w.text for row in helped for w in row.hard_words] == [r.word.text for r in own.hard]
    return [name for name, rows in lists.items() for _ in rows]


def test_four_misses_ruled_right_need_no_help(say, learner, instructor):
    attempts = [say("no_match", days) for days in (3, 2, 1, 0)]
    assert states(learner) == ["hard"]
    made = [rulings.rule(attempt, "right", instructor=instructor) for attempt in attempts]
    assert states(learner) == ["learned"]
    for ruling in made:
        rulings.undo(ruling, instructor=instructor)
    assert states(learner) == ["hard"]


def test_five_matches_ruled_not_yet_are_none_of_five(client, say, learner, instructor):
    for _ in range(5):
        rulings.rule(say("match"), "not_yet", instructor=instructor)
    client.force_login(instructor)
    robins, word = class_of(instructor).pk, Attempt.objects.first().word_id
    for name, *args in [("class", robins), ("learner", learner.pk), ("attempts", learner.pk, word)]:
        page = client.get(reverse(f"reports:{name}", args=args)).text
        assert "0 of 5 tries" in page and "Computer alone: 100% (5 of 5)" in page
    (row,) = table(client.get(reverse("reports:class_summary", args=[robins])))
    assert (row["Matched"], row["State"], row["Computer alone (%)"]) == ("0", "Needs help", "100")
    log = table(client.get(reverse("reports:class_log", args=[robins])))
    assert {(row["Result"], row["Counts as"]) for row in log} == {("Matched", "Miss")}
    assert progress.practised_words(learner)[0].days == 0


def test_a_learned_word_that_is_failing_is_no_longer_learned(say, learner, reference):
    for days in (9, 8, 7, 6, 5):
        say("match", days)
    for _ in range(4):
        say("no_match", 2)
    assert states(learner) == ["hard"]
    assert progress.starred(learner, [reference.word])[0].stars == [True, True, False]
    assert runs.plan(learner) == [reference.word]
    last_week = Period.latest(until=timezone.localdate() - timedelta(days=3))
    assert states(learner, last_week) == ["learned"]
    for _ in range(3):
        say("match")
    assert states(learner) == ["learned"]


def test_the_database_and_the_row_agree_on_what_counts(make_attempt):
    for result in Result:
        for decision in ("", *Decision):
            make_attempt(result=result, decision=decision)
    for outcome in Outcome:
        found = set(Attempt.objects.filter(counted_as(outcome)))
        assert found == {a for a in Attempt.objects.all() if a.counts_as == outcome} != set()


@pytest.mark.parametrize(
    ("of_word", "decision", "expected"),
    [
        ("no_match", "right", [(1, 1), (1, 1)]),
        ("no_match", "closer", [(0, 1), (1, 1)]),
        ("match", "not_yet", [(0, 0), (0, 0)]),
    ],
)
def test_sounds_follow_the_ruling(say, learner, instructor, of_word, decision, expected):
    attempt = say("match", sound=of_word, counts="sound")
    for index, (symbol, outcome) in enumerate([("F", of_word), ("M", "match")]):
        facts = {"symbol": symbol, "outcome": outcome, "place": "start", "score": 0.5, "time": 0}
        attempt.sounds.create(index=index, **facts)
    rulings.rule(attempt, decision, instructor=instructor)
    sounds = LearnerFigures(learner, Period.latest()).sounds
    by_name = sorted(sounds.rows, key=lambda row: row.name)
    assert [(row.total.match, row.total.decided) for row in by_name] == expected
    assert sounds.total.computer_percent == (100 if of_word == "match" else 50)


def test_a_score_with_no_camera_counts_once_and_approves_nothing(learner, instructor, reference):
    key = uuid.uuid4()
    for _ in range(2):
        rulings.score(learner, reference.word, "right", instructor=instructor, key=key)
    total = LearnerFigures(learner, Period.latest()).total
    assert (total.match, total.attempts, total.computer_percent) == (1, 1, None)
    assert progress.practised_words(learner)[0].days == 1 and not ApprovedTake.objects.exists()
    assert any(practised for _, practised in progress.week(learner))


def test_a_word_in_two_lessons_is_one_row(client, say, learner, instructor, reference):
    robins = class_of(instructor)
    other = authoring.create_lesson("More", owner=instructor, classes=[robins])
    twin = other.words.create(text="Mama")
    twin.references.create(speaker=reference.speaker, status="ready").takes.create(start=0, end=1)
    assert runs.plan(learner) == [reference.word]
    say("match", 2)
    assert progress.starred(learner, [twin])[0].days == 1
    say("match", 1, word=twin)
    say("match")
    assert Schedule.objects.get().mastered_at and len(progress.practised_words(learner)) == 1
    (row,) = LearnerFigures(learner, Period.latest()).words
    assert (row.tally.match, row.state) == (3, "learned")
    for lesson in (None, other, reference.word.lesson):
        (cell,) = ClassFigures(robins, Period.latest(), lesson).rows[0].cells
        assert cell.text == "3/3"
    client.force_login(instructor)
    page = client.get(reverse("reports:attempts", args=[learner.pk, twin.pk]))
    assert len(page.context["page"]) == 3
    first, latest = progress.first_and_latest(learner, [twin])
    assert (
        len(progress.repeated_words(learner)) == 1
        and (latest.created_at - first.created_at).days == 2
    )


def test_an_approved_take_serves_the_same_word_in_another_lesson(say, learner, instructor):
    attempt = say("no_match")
    rulings.rule(attempt, "right", instructor=instructor)
    other = authoring.create_lesson("More", owner=instructor, classes=[class_of(instructor)])
    twin = other.words.create(text="Mama")
    assert approved_takes.words_by_attempt(learner, other) == {attempt.pk: twin}
    other.words.update(given_sounds="m-uh-m-AH")
    assert approved_takes.words_by_attempt(learner, other) == {}


def test_sameness_ignores_capitals_and_region_but_not_language():
    assert same_key("Five", "en-GB") == same_key("five", "en")
    assert same_key("pan", "es") != same_key("pan", "en")
    assert same_key("F", "en") != same_key("f", "en")


def test_one_learners_own_words_do_not_hide_the_classs(say, classmate, instructor, reference):
    robins = class_of(instructor)
    newer = authoring.create_lesson("Hers", owner=instructor, classes=[robins])
    untried, hers = (newer.words.create(text=text, position=n) for n, text in enumerate("xy"))
    say("match", word=hers)
    say("match")
    say("match", learner=classmate)
    assert ClassFigures(robins, Period.latest()).columns == [reference.word, hers, untried]
