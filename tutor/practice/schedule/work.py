"""What goes into a run: homework, reviews that are due, new words, and then exercises."""

from datetime import date, timedelta
from functools import cached_property
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Activity, Assignment, Word
from tutor.curriculum.models.words import SameKey, key_fields, same_key
from tutor.practice.models import Attempt, Schedule
from tutor.practice.schedule import exercises, homework, scheduling
from tutor.practice.schedule.exercises import Exercise, Starred
from tutor.practice.schedule.homework import Homework
from tutor.practice.schedule.scheduling import last_day, midnight

WORDS_A_RUN = 6  # a guess at what a child will finish
EXERCISES_A_RUN = 2  # the same
NEW_AT_LEAST = 2  # a guess, so that a pile of reviews never hides this week's lesson
DAILY_AT_LEAST = 5  # of a daily assignment, as many as a day of a goal usually needs

Step = Word | Exercise


def ready_words(user: User) -> QuerySet[Word]:
    """All that they may practise: a school's lessons, then the starters, each in its own order."""
    return (
        Word.objects.practisable_by(user)
        .select_related("lesson")
        .order_by(
            F("lesson__owner").asc(nulls_last=True),
            "lesson__position",
            "lesson__created_at",
            "lesson_id",
            "position",
        )
    )


def key_of(step: Step) -> str:
    return step.key if isinstance(step, Exercise) else str(step.pk)


class Work:
    """What a learner has been given, soonest due first, and what of it belongs in a run today."""

    def __init__(self, learner: User) -> None:
        self.learner = learner

    @cached_property
    def ready(self) -> dict[UUID, Word]:
        return {word.pk: word for word in ready_words(self.learner)}

    @cached_property
    def assignments(self) -> list[Assignment]:
        theirs = Assignment.objects.for_learner(self.learner).prefetch_related("words")
        today = timezone.localdate()
        return [each for each in homework.soonest_first(theirs) if each.first_day <= today]

    @cached_property
    def words(self) -> list[Word]:
        return list(dict.fromkeys(word for each in self.assignments for word in self._to_say(each)))

    @cached_property
    def exercises(self) -> list[Starred]:
        return exercises.starred(self.learner, exercises.assigned(self.learner, self.assignments))

    @cached_property
    def steps(self) -> list[Step]:
        return [*self.words, *(entry.exercise for entry in self.exercises)]

    @cached_property
    def homework(self) -> list[Homework]:
        return [each for each in homework.of(self.learner) if each.is_shown]

    @cached_property
    def homework_left(self) -> list[Homework]:
        """That which wants more tries today, and has something to try."""
        lessons = {step.lesson for step in self.steps}
        return [h for h in self.homework if h.left_today and h.assignment.lesson in lessons]

    @cached_property
    def daily_left(self) -> list[tuple[list[Word], int]]:
        """Of each daily assignment that wants more today: its untried words, and how many."""
        daily = [self._to_say(each) for each in self.assignments if each.is_daily]
        if not daily:
            return []
        today = Attempt.objects.tried().filter(
            learner=self.learner, created_at__gte=midnight(timezone.localdate())
        )
        tried = {same_key(*row) for row in today.values_list(*key_fields("word__"))}
        left = []
        for words in daily:
            untried = [word for word in words if word.same_key not in tried]
            wanted = DAILY_AT_LEAST - (len(words) - len(untried))
            if untried and wanted > 0:
                left.append((untried, wanted))
        return left

    @cached_property
    def planned_words(self) -> list[Word]:
        """Homework and daily assignments come first, even with words that are not due."""
        schedules = scheduling.of(self.learner)
        usual = self._usual(schedules)

        def need(word: Word) -> tuple[int, date]:
            schedule = schedules.get(word.same_key)
            place = usual.index(word) if word in usual else len(usual)
            return place, last_day(schedule) if schedule else date.min

        planned: dict[SameKey, Word] = {}
        for each in self.homework_left:
            for word in sorted(self._to_say(each.assignment), key=need)[: each.left_today]:
                planned.setdefault(word.same_key, word)
        for untried, wanted in self.daily_left:
            for word in sorted(untried, key=need)[:wanted]:
                planned.setdefault(word.same_key, word)
        for word in usual:
            planned.setdefault(word.same_key, word)
        return list(planned.values())[:WORDS_A_RUN]

    @cached_property
    def planned_exercises(self) -> list[Exercise]:
        """Homework first, and then those that have waited longest."""
        left = [each.assignment for each in self.homework_left]
        wanted = {each.lesson for each in left if Activity.SAY not in each.to_do}
        due = [entry for entry in self.exercises if entry.is_due or entry.exercise.lesson in wanted]
        due.sort(key=lambda entry: (entry.exercise.lesson not in wanted, entry.last_day))
        return [entry.exercise for entry in due[:EXERCISES_A_RUN]]

    def _to_say(self, assignment: Assignment) -> list[Word]:
        if Activity.SAY not in assignment.to_do:
            return []
        chosen = set(assignment.words.all())
        in_lesson = [word for word in self.ready.values() if word.lesson_id == assignment.lesson_id]
        return [word for word in in_lesson if not chosen or word in chosen]

    def _usual(self, schedules: dict[SameKey, Schedule]) -> list[Word]:
        """Reviews, then new words. If nothing is assigned, the most visible starters are used."""
        today = timezone.localdate()
        tomorrow = midnight(today + timedelta(days=1))
        starters = (word for word in self.ready.values() if word.lesson.starter_key)
        assigned = (
            self.words if self.steps else sorted(starters, key=lambda w: -(w.visibility or 0))
        )
        offered: dict[SameKey, Word] = {}  # a word that is in two lessons comes once
        for word in assigned:
            offered.setdefault(word.same_key, word)
        due = [
            found
            for key, s in schedules.items()
            if s.due_at < tomorrow and (found := offered.get(key) or self.ready.get(s.word_id))
        ]
        new = [word for key, word in offered.items() if key not in schedules]
        # A word that is not learned yet needs more days, whenever its review would fall.
        unlearned = {k for k, s in schedules.items() if not s.mastered_at and last_day(s) < today}
        unfinished = [word for key, word in offered.items() if key in unlearned and word not in due]
        reviews = (due + unfinished)[: WORDS_A_RUN - min(len(new), NEW_AT_LEAST)]
        return (reviews + new)[:WORDS_A_RUN]
