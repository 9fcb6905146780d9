"""Setting a goal, counting it from the log, and opening the next level."""

import io
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tests.tutor.goal_log import day, practise, said
from tutor.bank import sounds
from tutor.bank import words as bank
from tutor.curriculum import authoring
from tutor.curriculum.sharing import archives
from tutor.goals import drawing, probing, progress, setting
from tutor.goals.models import Goal, Level
from tutor.practice.review import rulings
from tutor.practice.schedule import runs, scheduling
from tutor.reports.class_figures import ClassFigures
from tutor.reports.periods import Period


@pytest.fixture
def make_goal(instructor, learner):
    def make(who=learner, **fields):
        usual = {"starts_on": day(20)} | (
            {} if "name" in fields else {"sound": "F", "place": "start"}
        )
        return setting.create(who, by=instructor, **usual | fields)

    return make


@pytest.fixture
def goal(make_goal):
    return make_goal()


def standing(goal, until=None):
    return progress.of(Goal.objects.filter(pk=goal.pk), until)[0]


def figures(points):
    return [(point.right, point.tries) for point in points]


def texts(goal):
    return [word.text for word in goal.lesson.words.all()]


def test_a_goal_is_set_from_its_form_and_its_words_are_daily(client, instructor, learner):
    client.force_login(instructor)
    address = reverse("goals:new", args=[learner.pk])
    form = {"sound": "F", "place": "start", "level": "word", "percent": 80, "days": 3}
    page = client.post(address, form | {"due_on": day(-60)}, follow=True)
    goal = learner.goals.get()
    assert "f at the start of words" in page.text and "80% on 3 days, by" in page.text
    assert [word.sounds[0].symbol for word in goal.lesson.words.all()] == ["F"] * 10
    assert goal.tries == 5 and learner.assignments.get().is_daily
    for wrong, message in [
        ({}, "has that goal already"),
        ({"sound": "NG"}, "English has no word with ng there"),
        ({"place": "end", "due_on": day(1)}, "has passed"),
        ({"place": "end", "percent": 101}, "less than or equal to 100"),
    ]:
        assert message in client.post(address, form | wrong).text
    assert learner.goals.count() == 1


def test_a_list_is_set_from_its_form_and_goes_on_to_phrases(client, instructor, learner):
    client.force_login(instructor)
    address = reverse("goals:new_list", args=[learner.pk])
    form = {"name": "Home", "words": "cup\nmore\nthank you", "percent": 90, "days": 2}
    assert "only in English" in client.post(address, form | {"level": "phrase"}).text
    client.post(address, form | {"level": "phrase", "language": "en"})
    goal = learner.goals.get()
    assert (goal.title, goal.tries) == ("Home, in phrases", 3)
    assert texts(goal) == ["I see the cup", "I can say more", "thank you"]


def test_every_sound_that_the_bank_has_can_be_a_goal_at_every_level(learner):
    for symbol in (*sounds.CONSONANTS, *sounds.VOWELS):
        for place in (place for place in sounds.PLACES if bank.search(sound=symbol, place=place)):
            syllables = drawing.for_goal(learner, symbol, place, Level.SYLLABLE)
            for each in (drawn.given_sounds.split() for drawn in syllables):
                assert (symbol, place) in zip(each, sounds.places_in(each), strict=True)
            assert len({drawn.text for drawn in syllables}) == 5
            words = [
                bank.find(d.text) for d in drawing.for_goal(learner, symbol, place, Level.WORD)
            ]
            assert words and all(entry.has(symbol, place) for entry in words)
            assert bank.with_distinct_pictures(words) == words


def test_the_goals_sound_decides_and_not_the_rest_of_the_word(goal, learner):
    word = goal.lesson.words.first()
    said(learner, word, wrong=[1])  # the vowel
    said(learner, word, wrong=[0])
    said(learner, word, unsure=[0])
    said(learner, word, outcome="no_match")  # sounded right, but maybe from someone else
    said(learner, word, sound="not_checked")
    assert figures(standing(goal).days) == [(1, 2)]
    assert standing(goal).unscored == 3


def test_a_ruling_overrides_the_sound_until_it_is_undone(goal, learner, instructor):
    word = goal.lesson.words.first()
    wrong, right, unsure = (
        said(learner, word, **how) for how in ({"wrong": [0]}, {}, {"unsure": [0]})
    )
    for attempt in (wrong, unsure):
        rulings.rule(attempt, "right", instructor=instructor)
    ruling = rulings.rule(right, "closer", instructor=instructor)
    assert figures(standing(goal).days) == [(2, 3)]
    rulings.undo(ruling, instructor=instructor)
    assert figures(standing(goal).days) == [(3, 3)]


@pytest.mark.parametrize(("sound", "counted"), [("F", [(1, 1)]), ("K", [])])
def test_lips_stand_in_only_for_a_sound_that_shows(make_goal, learner, sound, counted):
    goal = make_goal(sound=sound)
    said(learner, goal.lesson.words.first(), counts="lips", sound="not_checked")
    assert figures(standing(goal).days) == counted
    assert standing(goal).by_lips == len(counted)


def test_its_words_count_in_any_lesson_from_its_first_day(goal, learner, classmate, instructor):
    other = authoring.create_lesson("Other", owner=instructor, language="en-GB")
    same, another = authoring.add_words(other, [texts(goal)[0].upper(), "fifty"])
    said(learner, same)
    said(learner, same, ago=21)
    said(learner, another)
    said(classmate, same)
    assert figures(standing(goal).days) == [(1, 1)]


def test_it_is_met_on_the_third_day_at_target_with_enough_tries(goal):
    for ago, right, tries in [(9, 1, 5), (8, 4, 5), (7, 4, 4), (6, 7, 9), (5, 5, 5), (3, 8, 10)]:
        practise(goal, ago, right, tries)
    before, now = standing(goal, day(4)), standing(goal)
    assert (before.is_met, before.good_days, before.now.percent) == (False, 2, 100)
    assert (now.met_on, now.baseline.percent, now.now.percent) == (day(3), 20, 80)
    assert [point.percent for point in now.points] == [20, 80, 78, 100, 80]


def test_a_list_of_words_goes_by_the_whole_word(make_goal, learner):
    goal = make_goal(name="Family", words=["mama", "Mama", "papa"])
    said(learner, goal.lesson.words.first(), wrong=[1])
    said(learner, goal.lesson.words.last())
    assert (goal.tries, figures(standing(goal).points)) == (2, [(1, 2)])


@pytest.mark.django_db(transaction=True)
def test_each_level_opens_when_the_one_before_is_met(make_goal, learner):
    goal, seen = make_goal(level="sound", days=1), []
    for ago in (4, 3, 2, 1):
        seen.append((goal.title, texts(goal)[0]))
        assert [a.lesson for a in learner.assignments.filter(is_daily=True)] == [goal.lesson]
        for word in goal.lesson.words.all()[:5]:
            attempt = said(learner, word, ago=ago, sound="not_checked")
            rulings.rule(attempt, "right", instructor=goal.lesson.owner)
        goal = Goal.objects.filter(follows=goal).first()
    word = seen[2][1]
    assert seen == [
        ("f on its own", "f"),
        ("f at the start of syllables", "fah"),
        ("f at the start of words", word),
        ("f at the start of words, in phrases", f"I see the {word}"),
    ]
    assert goal is None and not learner.assignments.filter(is_daily=True)
    assert learner.goals.last().lesson.words.first().emoji == bank.find(word).emoji


@pytest.mark.django_db(transaction=True)
def test_a_ruling_that_unmeets_a_goal_closes_the_untried_next_level(make_goal, learner, instructor):
    goal = make_goal(days=1)
    first = practise(goal, 1, 4)[0]
    phrases = Goal.objects.get(follows=goal)
    ruling = rulings.rule(first, "not_yet", instructor=instructor)
    assert [one.goal for one in progress.goals_of(learner)] == [goal]
    assert [a.lesson for a in learner.assignments.filter(is_daily=True)] == [goal.lesson]

    rulings.undo(ruling, instructor=instructor)
    assert list(learner.goals.current()) == [goal, phrases]
    said(learner, phrases.lesson.words.first(), sound="not_checked")
    rulings.rule(first, "not_yet", instructor=instructor)
    assert list(learner.goals.current()) == [goal, phrases]

    rulings.rule(first, "right", instructor=instructor)
    setting.delete(Goal.objects.get(pk=phrases.pk))
    practise(goal, 0, 5)
    assert list(learner.goals.all()) == [goal]


def test_five_of_its_words_are_in_each_days_run_before_the_classs(
    goal, learner, lesson, instructor
):
    authoring.add_words(lesson, [f"word {number}" for number in range(20)])
    lesson.assignments.update(created_at=timezone.now() - timedelta(days=30))
    assert [word.lesson for word in runs.plan(learner)].count(goal.lesson) == 5
    figures = ClassFigures(class_of(instructor), Period.latest())
    assert [word.lesson for word in figures.words] == [lesson] * 20 + [goal.lesson] * 10


def test_an_ended_goal_leaves_the_daily_work_and_can_be_taken_up(client, goal, instructor):
    client.force_login(instructor)
    client.post(reverse("goals:end", args=[goal.pk]))
    assert not setting.has_its_words(goal)
    client.post(reverse("goals:resume", args=[goal.pk]))
    assert setting.has_its_words(goal) and goal.learner.goals.current()
    goal.learner.assignments.all().delete()
    assert "Put them back" in client.get(reverse("goals:goal", args=[goal.pk])).text


def test_given_sounds_last_into_phrases_and_through_a_lesson_file(make_goal, learner, instructor):
    goal = make_goal(name="Names", words=["Niamh /n-ee-v/", "bow"], days=1)
    for word in goal.lesson.words.all():
        rulings.score(learner, word, "right", instructor=instructor, key=uuid.uuid4())
    setting.keep_up(learner.pk)
    archives.write(Goal.objects.get(follows=goal).lesson, file := io.BytesIO())
    words = archives.read(file, owner=instructor).words.all()
    assert [(word.text, " ".join(s.symbol for s in word.sounds[-3:])) for word in words] == [
        ("I can say Niamh", "N IY V"),
        ("look at the bow", "AH B OW"),
    ]


@pytest.mark.parametrize(
    ("rights", "due", "concern"),
    [
        ([2, 2], None, ""),
        ([2, 2, 3], None, "Under half right"),
        ([3, 3, 3, 3, 3, 3], None, "Not improving"),
        ([2, 3, 3, 3, 3, 3], 0, ""),
        ([3], 1, "Past its date"),
        ([4, 4, 4], 1, ""),
    ],
)
def test_a_goal_that_is_stuck_or_late_needs_help(
    client, instructor, make_goal, rights, due, concern
):
    goal = make_goal(due_on=None if due is None else day(due))
    for ago, right in enumerate(reversed(rights)):
        practise(goal, ago, right)
    assert standing(goal).concern == concern
    client.force_login(instructor)
    page = client.get(reverse("reports:class", args=[class_of(instructor).pk]))
    assert [row.learner for row in page.context["figures"].need_help] == [goal.learner][
        : len(concern)
    ]


def test_pages_take_no_more_queries_for_more_goals(client, instructor, goal, make_goal, classmate):
    def counts():
        found = []
        for name, subject in [
            ("reports:class", class_of(instructor)),
            ("goals:learner", goal.learner),
        ]:
            with CaptureQueriesContext(connection) as queries:
                client.get(reverse(name, args=[subject.pk]))
            found.append(len(queries))
        return found

    def use(goal):
        practise(goal, 1, 3)
        probing.score(probing.start_for(goal).items.first(), "right", instructor=instructor)

    client.force_login(instructor)
    use(goal)
    few = counts() and counts()
    for more in (make_goal(sound="M"), make_goal(classmate), make_goal(name="A", words=["a b"])):
        use(more)
    assert counts() == few


def test_a_second_goal_gets_its_five_words_before_the_day_is_done(goal, learner, instructor):
    setting.create(learner, by=instructor, sound="M", place="start")
    lengths = []
    while not runs.today(learner).is_done and len(lengths) < 5:
        run = runs.start(learner)
        lengths.append(len(run.word_ids))
        for word in runs.words_of(run):
            said(learner, word, run=run, unsure=[1])
            scheduling.refresh(learner, word)
        runs.finish(run)
    assert lengths == [6, 6]
    assert [len(one.full_days) for one in progress.goals_of(learner)] == [1, 1]
