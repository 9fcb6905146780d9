"""How far learners have come with their homework. It is counted from the logs each time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import Count, F
from django.db.models.functions import TruncDate
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.curriculum.models import Assignment, Word
from tutor.curriculum.models.assignments import GRACE
from tutor.practice.models import Answer, Attempt
from tutor.practice.schedule.scheduling import midnight


class State(models.TextChoices):
    NOT_STARTED = "not_started", _("Not started")
    UNDER_WAY = "under_way", _("Under way")
    DONE = "done", _("Done")
    LATE = "late", _("Done late")
    MISSED = "missed", _("Not done")


@dataclass(frozen=True)
class Homework:
    """One learner's work on one assignment. Trying counts, whether or not it matched."""

    assignment: Assignment
    learner: User
    tries_by_day: dict[date, int]
    today: date

    @property
    def tries_wanted(self) -> int:
        return self.assignment.tries or 1

    @property
    def days_wanted(self) -> int:
        return self.assignment.days or 1

    @property
    def full_days(self) -> list[date]:
        return sorted(day for day, tries in self.tries_by_day.items() if tries >= self.tries_wanted)

    @property
    def days_done(self) -> int:
        return min(len(self.full_days), self.days_wanted)

    @property
    def ticks(self) -> list[bool]:
        return [day < self.days_done for day in range(self.days_wanted)]

    @property
    def tries(self) -> int:
        return sum(self.tries_by_day.values())

    @property
    def tries_today(self) -> int:
        return self.tries_by_day.get(self.today, 0)

    @property
    def is_done(self) -> bool:
        return self.days_done == self.days_wanted

    @property
    def is_past_due(self) -> bool:
        return self.today > (self.assignment.due_on or date.max)

    @property
    def is_shown(self) -> bool:
        """To the learner: from its first day to its last, and for a while after if not done."""
        late = self.today - (self.assignment.due_on or self.today)
        has_ended = self.is_past_due and (self.is_done or late > GRACE)
        return self.assignment.first_day <= self.today and not has_ended

    @property
    def left_today(self) -> int:
        is_wanted = self.is_shown and not self.is_done
        return max(self.tries_wanted - self.tries_today, 0) if is_wanted else 0

    @property
    def state(self) -> State:
        if self.is_done:
            done_on = self.full_days[self.days_wanted - 1]
            return State.LATE if done_on > (self.assignment.due_on or date.max) else State.DONE
        if self.is_past_due:
            return State.MISSED
        return State.UNDER_WAY if self.tries else State.NOT_STARTED


def of(learner: User) -> list[Homework]:
    """Soonest due first. What is set for them alone replaces their class's for that lesson."""
    assignments = list(soonest_first(Assignment.objects.for_learner(learner).homework()))
    own = {each.lesson_id for each in assignments if each.learner_id}
    return count([(a, learner) for a in assignments if a.learner_id or a.lesson_id not in own])


def on_record(learner: User) -> list[Homework]:
    """As `of`, with archived lessons' and with what was set before the present homework.

    What was due before the learner had an account is left out.
    """
    theirs = soonest_first(Assignment.objects.for_learner(learner))
    found = [each for assignment in theirs for each in assignment.all_homework]
    own = [each for each in found if each.learner_id]

    def is_replaced(given: Assignment) -> bool:
        return not given.learner_id and any(
            each.lesson_id == given.lesson_id
            and each.first_day < (given.gave_way_on or date.max)
            and given.first_day < (each.gave_way_on or date.max)
            for each in own
        )

    found.sort(key=lambda each: each.due_on or date.max)
    counted = count([(each, learner) for each in found if not is_replaced(each)])
    came = timezone.localdate(learner.created_at)
    return [each for each in counted if each.tries or came <= (each.assignment.due_on or came)]


def for_each(assignments: Iterable[Assignment]) -> dict[Assignment, list[Homework]]:
    """The homework of all who have each assignment, in a fixed number of queries."""
    assignments = list(assignments)
    classes = {each.school_class_id for each in assignments if each.school_class_id}
    members = defaultdict(list)
    for learner in User.objects.active().filter(classes__in=classes).annotate(place=F("classes")):
        members[learner.place].append(learner)  # type: ignore[attr-defined]
    alone = Assignment.objects.homework().filter(learner__classes__in=classes)
    replaced = set(alone.values_list("lesson", "learner"))
    given = [
        (each, learner)
        for each in assignments
        for learner in ([each.learner] if each.learner else members[each.school_class_id])
        if each.learner or (each.lesson_id, learner.pk) not in replaced
    ]
    found: dict[Assignment, list[Homework]] = {each: [] for each in assignments}
    for homework in count(given):
        found[homework.assignment].append(homework)
    return found


def soonest_first(assignments: models.QuerySet[Assignment]) -> models.QuerySet[Assignment]:
    ordered = assignments.order_by(F("due_on").asc(nulls_last=True), "created_at")
    return ordered.select_related("lesson", "learner", "school_class")


def count(given: Sequence[tuple[Assignment, User]]) -> list[Homework]:
    """A word counts in whichever lesson it was tried, but not in a session with an instructor."""
    if not given:
        return []
    learners = {learner for _, learner in given}
    since = midnight(min(assignment.first_day for assignment, _ in given))
    at_home = Attempt.objects.counted().usable().filter(session=None)
    spoken = at_home.filter(learner__in=learners, created_at__gte=since)
    read = Answer.objects.filter(
        question__round__learner__in=learners, attempt=None, created_at__gte=since
    )
    logs = {
        True: _by_day(spoken, "learner", "word"),
        False: _by_day(read, "question__round__learner", "question__word"),
    }
    lessons = {assignment.lesson_id for assignment, _ in given}
    tried = {word for log in logs.values() for rows in log.values() for word, *_ in rows}
    wanted = models.Q(lesson__in=lessons) | models.Q(pk__in=tried)
    keys, keys_of = {}, defaultdict(set)
    for word in Word.objects.filter(wanted).select_related("lesson"):
        keys[word.pk] = word.same_key
        keys_of[word.lesson_id].add(word.same_key)
    found, today = [], timezone.localdate()
    for assignment, learner in given:
        tries: Counter[date] = Counter()
        for word_id, day, times in logs[assignment.is_spoken][learner.pk]:
            is_its_word = keys.get(word_id) in keys_of[assignment.lesson_id]
            if is_its_word and assignment.first_day <= day <= assignment.last_day:
                tries[day] += times
        found.append(Homework(assignment, learner, dict(tries), today))
    return found


def _by_day(
    log: models.QuerySet[Any], learner: str, word: str
) -> defaultdict[UUID, list[tuple[UUID, date, int]]]:
    rows = log.order_by().values_list(learner, word, TruncDate("created_at"))
    found = defaultdict(list)
    for learner_id, *counted in rows.annotate(times=Count("pk")):
        found[learner_id].append(tuple(counted))
    return found
