"""Which exercises a learner has, and when each is due. It is replayed from their answers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from tutor.accounts import keeping
from tutor.accounts.models import User
from tutor.curriculum.models import EXERCISES, Activity, Assignment, Lesson
from tutor.practice.exercises import material, rounds
from tutor.practice.models import Answer, Outcome, Question, Round, counts_as
from tutor.practice.models.schedules import stars
from tutor.practice.schedule import scheduling
from tutor.practice.schedule.scheduling import Grade

# Shares of a day's answers that were right, for a success and for half-way. Guesses.
SUCCESS_FROM, PARTLY_FROM = 0.8, 0.5
LEAST_ANSWERS = 4  # in a day, for a success


@dataclass(frozen=True)
class Exercise:
    lesson: Lesson
    kind: Activity

    @property
    def key(self) -> str:
        return key_of(self.kind, self.lesson.pk)


@dataclass(frozen=True)
class Starred:
    """An exercise, and a star for each day of success up to mastery."""

    exercise: Exercise
    days: int
    is_due: bool
    last_day: date

    @property
    def stars(self) -> list[bool]:
        return [star < self.days for star in range(scheduling.MASTERY_DAYS)]


def key_of(kind: str, lesson_id: UUID) -> str:
    return f"{kind} {lesson_id}"


def possible(user: User, wanted: Iterable[Exercise]) -> list[Exercise]:
    """Those for which the lesson has something to ask this person."""
    if not (wanted := list(dict.fromkeys(wanted))):
        return []
    stocks = material.of_lessons(user, [each.lesson for each in wanted])
    judges_sound = keeping.allowed(user).judges_sound
    return [e for e in wanted if stocks[e.lesson.pk].offers(e.kind, judges_sound=judges_sound)]


def on_offer(user: User, lessons: Iterable[Lesson]) -> list[Exercise]:
    return possible(user, (Exercise(lesson, kind) for lesson in lessons for kind in EXERCISES))


def assigned(learner: User, assignments: Iterable[Assignment]) -> list[Exercise]:
    wanted = (
        Exercise(a.lesson, kind) for a in assignments for kind in EXERCISES if kind in a.to_do
    )
    return possible(learner, wanted)


def done_in(its_rounds: QuerySet[Round]) -> set[str]:
    return {key_of(*row) for row in rounds.done(its_rounds).values_list("kind", "lesson")}


def is_right(mark: str, result: str | None = None, decision: str | None = None) -> bool | None:
    """None if it counts as nothing. A take at a pair counts as its attempt does, by any ruling."""
    if result:
        return {Outcome.MATCH: True, Outcome.NO_MATCH: False}.get(counts_as(result, decision or ""))
    return {Answer.Mark.RIGHT.value: True, Answer.Mark.WRONG.value: False}.get(mark)


def starred(learner: User, exercises: list[Exercise]) -> list[Starred]:
    """One that is not learned is due each day. After that it is spaced out, as a word is."""
    if not exercises:
        return []
    answers = Answer.objects.filter(
        question__round__learner=learner, question__round__lesson__in={e.lesson for e in exercises}
    )
    logs = defaultdict(list)
    for kind, lesson, moment, *facts in answers.values_list(
        *("question__round__kind", "question__round__lesson", "created_at"),
        *("mark", "attempt__result", "attempt__decision"),
    ):
        if (was_right := is_right(*facts)) is not None:
            logs[key_of(kind, lesson)].append((timezone.localdate(moment), was_right))
    done, today = done_in(rounds.begun_today(learner)), timezone.localdate()
    found = []
    for exercise in exercises:
        log = logs[exercise.key]
        standing = _standing(log)
        is_learned = bool(standing and standing.mastered_at)
        is_resting = standing and is_learned and standing.card.due.date() > today
        days = stars(standing.success_days if standing else 0, is_learned=is_learned)
        is_due = not is_resting and exercise.key not in done
        found.append(Starred(exercise, days, is_due, log[-1][0] if log else date.min))
    return found


def _standing(log: list[tuple[date, bool]]) -> scheduling.Standing | None:
    """A day's answers make one review."""
    days = groupby(log, key=lambda entry: entry[0])
    return scheduling.replay(
        (scheduling.midnight(day), _grade([was_right for _, was_right in its])) for day, its in days
    )


def _grade(answers: list[bool]) -> Grade:
    share = sum(answers) / len(answers)
    if share >= SUCCESS_FROM and len(answers) >= LEAST_ANSWERS:
        return Grade.SUCCESS
    return Grade.PARTLY if share >= PARTLY_FROM else Grade.MISS


def mark_of(question: Question) -> str:
    """How it went, over all of its takes. Empty if it was skipped."""
    answers = list(question.answers.all())
    found = {
        is_right(a.mark, a.attempt.result, a.attempt.decision) if a.attempt else is_right(a.mark)
        for a in answers
    }
    if found - {None}:
        return Answer.Mark.RIGHT if True in found else Answer.Mark.WRONG
    return answers[-1].mark if answers else ""
