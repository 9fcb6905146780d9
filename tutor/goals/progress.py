"""How far each goal has come, counted from the attempt log in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.accounts.models import User
from tutor.bank import sounds
from tutor.curriculum.models import Word
from tutor.curriculum.models.words import SameKey
from tutor.goals import scores
from tutor.goals.charts import Chart
from tutor.goals.models import Goal, Level, ProbeItem
from tutor.goals.scores import Answer, Point, Try
from tutor.practice.models import Attempt
from tutor.practice.schedule.scheduling import midnight

LATEST_DAYS = 3  # of practice, by which a goal is found to need help; a guess


@dataclass(frozen=True)
class Progress:
    goal: Goal
    until: date
    days: list[Point]  # every day with a scored try, oldest first
    probes: list[Point]
    unscored: int  # tries that wait for a ruling before they can count
    by_lips: int  # tries in which the lips stood in for the sound

    @property
    def target(self) -> int:
        return self.goal.percent

    @cached_property
    def full_days(self) -> list[Point]:
        return [day for day in self.days if day.tries >= self.goal.tries]

    @cached_property
    def points(self) -> list[Point]:
        """The baseline, then the probes and the full days. A probe ends its day."""
        start = self.goal.starts_on
        earlier = [probe for probe in self.probes if probe.day < start]
        later = self.probes[len(earlier) :]
        first = [later.pop(0)] if later and later[0].day == start else earlier[-1:]
        return first + sorted(self.full_days + later, key=lambda p: (p.day, p.is_probe))

    @property
    def baseline(self) -> Point | None:
        return self.points[0] if self.points else None

    @property
    def now(self) -> Point | None:
        return self.points[-1] if self.points else None

    @cached_property
    def at_target(self) -> list[Point]:
        return [day for day in self.full_days if day.reaches(self.target)]

    @property
    def good_days(self) -> int:
        return min(len(self.at_target), self.goal.days)

    @property
    def met_on(self) -> date | None:
        return self.at_target[self.goal.days - 1].day if self.is_met else None

    @property
    def is_met(self) -> bool:
        return self.good_days == self.goal.days

    @property
    def concern(self) -> str:
        """Why it needs the instructor, or nothing."""
        if self.is_met or self.goal.ended_at:
            return ""
        if self.goal.due_on and self.goal.due_on < self.until:
            return _("Past its date")
        latest, first = self.full_days[-LATEST_DAYS:], self.full_days[:LATEST_DAYS]
        if len(latest) == LATEST_DAYS and _rate(latest) < min(50, self.target):
            return _("Under half right")
        is_long = len(self.full_days) >= 2 * LATEST_DAYS
        if is_long and _rate(latest) <= _rate(first) and _rate(latest) < self.target:
            return _("Not improving")
        return ""

    @property
    def chart(self) -> Chart:
        return Chart(self.goal, self.points)


def _rate(days: list[Point]) -> float:
    return 100 * sum(day.right for day in days) / sum(day.tries for day in days)


def goals_of(learner: User, until: date | None = None) -> list[Progress]:
    """As they stood at the end of `until`, which is today unless given. Oldest first."""
    return of(learner.goals.opened(), until)


def of(goals: QuerySet[Goal], until: date | None = None) -> list[Progress]:
    until = until or timezone.localdate()
    listed = list(goals.filter(starts_on__lte=until).select_related("lesson", "learner"))
    if not listed:
        return []
    learners, words = {goal.learner_id for goal in listed}, _counted_words(listed)
    attempts = Attempt.objects.tried().filter(
        learner__in=learners,
        word__in={pk for its in words.values() for pk in its},
        created_at__gte=midnight(min(goal.starts_on for goal in listed)),
    )
    tries, answers = defaultdict(list), defaultdict(list)
    for one in scores.tries_of(attempts, {goal.sound for goal in listed}):
        tries[one.learner_id].append(one)
    for answer in scores.answers_to(ProbeItem.objects.filter(probe__learner__in=learners)):
        answers[answer.item.probe.learner_id].append(answer)
    return [
        _progress(
            goal,
            until,
            (one for one in tries[goal.learner_id] if _is_at(goal, one, words[goal.pk])),
            answers[goal.learner_id],
        )
        for goal in listed
    ]


def _counted_words(goals: list[Goal]) -> dict[UUID, dict[UUID, bool]]:
    """For each goal, its lesson's words and the same in any other, and whether each has its sound.

    Sounds and syllables count only in its own lesson.
    """
    own = Word.objects.filter(lesson__in=[goal.lesson_id for goal in goals])
    alike = Word.objects.alias(small=Lower("text")).filter(small__in=own.values(its=Lower("text")))
    by_key: defaultdict[SameKey, set[UUID]] = defaultdict(set)
    by_lesson: defaultdict[UUID, list[Word]] = defaultdict(list)
    for word in alike.select_related("lesson"):
        by_lesson[word.lesson_id].append(word)
        by_key[word.same_key].add(word.pk)
    found: dict[UUID, dict[UUID, bool]] = {goal.pk: {} for goal in goals}
    for goal in goals:
        is_own_only = goal.level in (Level.SOUND, Level.SYLLABLE)
        for word in by_lesson[goal.lesson_id]:
            same = {word.pk} if is_own_only else by_key[word.same_key]
            found[goal.pk] |= dict.fromkeys(same, _has_sound(word, goal))
    return found


def _has_sound(word: Word, goal: Goal) -> bool:
    """Where its sounds are not known, the instructor who chose it is believed."""
    said = word.symbols_by_word if goal.sound else []
    return not said or any(
        symbol == goal.sound and goal.scored_place in ("", place)
        for symbols in said
        for symbol, place in zip(symbols, sounds.places_in(symbols), strict=True)
    )


def _is_at(goal: Goal, one: Try, words: dict[UUID, bool]) -> bool:
    """The word may have been rewritten since the goal's sound was heard in it."""
    return one.word_id in words and (
        words[one.word_id] or bool(one.outcomes(goal.sound, goal.scored_place))
    )


def _progress(goal: Goal, until: date, tries: Iterable[Try], answers: list[Answer]) -> Progress:
    last = min(until, timezone.localdate(goal.ended_at)) if goal.ended_at else until
    by_day, by_lips = defaultdict(list), 0
    for one in tries:
        if goal.starts_on <= one.day <= last:
            score = one.is_right(goal.sound, goal.scored_place, by_lips=True)
            by_day[one.day].append(score)
            by_lips += score is not None and one.goes_by_lips(goal.sound)
    days = [Point.of(day, its) for day, its in sorted(by_day.items())]
    probed = [answer for answer in answers if answer.day <= last and _measures(answer.item, goal)]
    return Progress(
        goal,
        until,
        days=[day for day in days if day.tries],
        probes=scores.probe_points(probed),
        unscored=sum(its.count(None) for its in by_day.values()),
        by_lips=by_lips,
    )


def _measures(item: ProbeItem, goal: Goal) -> bool:
    """A probe of sounds asks for words, so it says nothing of the other levels."""
    if not goal.sound:
        return item.probe.goal_id == goal.pk
    return goal.level == Level.WORD and item.sound == goal.sound and goal.place in ("", item.place)
