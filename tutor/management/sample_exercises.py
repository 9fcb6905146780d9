"""Made-up homework and exercises for the sample class."""

import random
from datetime import timedelta

from django.utils import timezone

from tutor.accounts.models import Class, User
from tutor.curriculum import authoring
from tutor.curriculum.models import Activity, Lesson
from tutor.practice.exercises import material, rounds
from tutor.practice.exercises.material import Material
from tutor.practice.models import Answer, Attempt, Outcome, Round

ROUNDS, PAIR_TAKES = 3, 12  # for each learner who practises
NOTE = "Sample note: five minutes after tea is enough. Sit side by side, with light on the face."


def add(lesson: Lesson, school_class: Class, *, by: User) -> None:
    """Call it once the class has its attempts."""
    today, chance = timezone.localdate(), random.Random(7)
    dates = {"starts_on": today - timedelta(days=5), "due_on": today + timedelta(days=2)}
    homework = {"tries": 5, "days": 3, "note": NOTE, "activities": Activity.values}
    authoring.assign(lesson, school_class, by=by, **dates, **homework)
    stock = material.of(by, lesson)
    for learner in school_class.learners.all():
        if latest := list(learner.attempts.decided().order_by("-created_at")[:PAIR_TAKES]):
            _read_lips(learner, stock, latest[0], chance)
            _say_pairs(learner, stock, latest, chance)


def _read_lips(learner: User, stock: Material, latest: Attempt, chance: random.Random) -> None:
    skill = chance.uniform(0.6, 0.95)
    for ago in range(ROUNDS, 0, -1):
        round_ = rounds.start(learner, stock, Activity.WHICH_WORD)
        assert round_
        senses = chance.choice([Answer.Senses.LIPS, Answer.Senses.LIPS, Answer.Senses.BOTH])
        while question := rounds.current(round_):
            offered = rounds.offered(question, stock)
            offered.sort(key=lambda word: stock.apart(question.word, word))  # the right one first
            rounds.answer(question, stock, offered[chance.random() > skill], senses=senses)
        time = latest.created_at - timedelta(days=ago)
        Round.objects.filter(pk=round_.pk).update(started_at=time, finished_at=time)
        for place, answer in enumerate(Answer.objects.filter(question__round=round_)):
            answer.created_at = time + timedelta(seconds=10 * place)
            answer.save()


def _say_pairs(
    learner: User, stock: Material, attempts: list[Attempt], chance: random.Random
) -> None:
    """Some of the sample attempts become takes at a pair."""
    pair_of = {word.pk: two for two in stock.pairs for word in two}
    attempts = [attempt for attempt in reversed(attempts) if attempt.word_id in pair_of]
    times = {"started_at": attempts[0].created_at, "finished_at": attempts[-1].created_at}
    round_ = learner.rounds.create(
        lesson=stock.lesson, kind=Activity.PAIR, length=len(attempts), **times
    )
    for number, attempt in enumerate(attempts, 1):
        asked, other = sorted(pair_of[attempt.word_id], key=lambda w: w.pk != attempt.word_id)
        is_right = attempt.counts_as == Outcome.MATCH
        given = asked.text if is_right else chance.choice([other.text, ""])
        question = round_.questions.create(
            number=number, word=asked, offered=[str(asked.pk), str(other.pk)]
        )
        question.answers.create(
            attempt=attempt,
            mark=Answer.Mark.RIGHT if is_right else Answer.Mark.WRONG,
            senses=Answer.Senses.SOUND if given else "",
            given=given,
            created_at=attempt.created_at,
        )
