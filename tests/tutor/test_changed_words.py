"""A learner's record when words are renamed, or one spelling is said in two ways."""

import pytest

from tests.tutor.goal_log import day, said
from tutor.curriculum import authoring
from tutor.curriculum.models import Word
from tutor.goals import progress as goal_progress
from tutor.goals import setting
from tutor.practice.review import rulings
from tutor.practice.schedule import progress, scheduling
from tutor.reports.learner_figures import LearnerFigures
from tutor.reports.periods import Period


@pytest.fixture
def typed(instructor, learner):
    """A word in a lesson of its own."""

    def make(text):
        lesson = authoring.create_lesson(text, owner=instructor, language="en")
        authoring.assign(lesson, learner, by=instructor)
        return authoring.add_words(lesson, [text])[0]

    return make


def succeed(learner, word, *days_ago):
    for ago in days_ago:
        said(learner, word, ago=ago)
    scheduling.refresh(learner, word)


def stars(learner, *words):
    return [
        one.days for one in progress.starred(learner, (Word.objects.get(pk=w.pk) for w in words))
    ]


def rename(word, text, **fields):
    authoring.update_word(word, text=text, tip="", place=1, **fields)


def test_two_ways_to_say_one_spelling_have_a_row_each(learner, typed):
    blows, turns, again = typed("wind /W IH N D/"), typed("wind /W AY N D/"), typed("wind")
    succeed(learner, blows, 3, 2, 1)
    assert stars(learner, blows, turns, again) == [3, 0, 3]
    rows = LearnerFigures(learner, Period(day(7), day(0))).words
    assert sorted((row.tally.match, row.state) for row in rows) == [
        (0, "not_started"),
        (3, "learned"),
    ]


def test_giving_a_word_the_sounds_that_it_had_keeps_it_the_same_word(typed):
    assert typed("fish /F IH SH/").same_key == typed("fish").same_key


@pytest.mark.parametrize("change", ["text", "sounds", "typed again", "language"])
@pytest.mark.parametrize("is_last_tried", [False, True])
def test_a_changed_word_takes_only_its_own_stars_along(learner, typed, change, is_last_tried):
    stays, changed = typed("five"), typed("five")
    succeed(learner, stays, 4, 3)
    succeed(learner, changed, 1 if is_last_tried else 5)
    assert stars(learner, stays, changed) == [3, 3]
    if change == "text":
        rename(changed, "six")
    elif change == "sounds":
        rename(changed, "five", given_sounds="F IY V")
    elif change == "typed again":
        authoring.add_words(changed.lesson, ["five /F IY V/"])
    else:
        authoring.update_lesson(changed.lesson, language="es")
    assert stars(learner, stays, changed) == [2, 1]


def test_a_mended_spelling_joins_the_words_record(learner, typed):
    right, misspelled = typed("five"), typed("fiev")
    succeed(learner, right, 3, 2)
    succeed(learner, misspelled, 1)
    rename(misspelled, "five")
    assert stars(learner, right) == [3] and learner.schedules.count() == 1


def test_a_word_without_the_goals_sound_does_not_count_for_it(learner, instructor):
    goal = setting.create(learner, by=instructor, sound="F", place="start")
    for word in authoring.add_words(goal.lesson, ["dog", "leaf", "my fish"]):
        rulings.rule(said(learner, word), "right", instructor=instructor)
    [found] = goal_progress.goals_of(learner)
    assert [(each.right, each.tries) for each in found.days] == [(1, 1)]
