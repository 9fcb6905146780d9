"""What an instructor's report on one learner shows."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Lesson, Word
from tutor.goals import progress
from tutor.goals.progress import Progress
from tutor.practice.models import Attempt, Session, State
from tutor.practice.review import agreement, approvals, sessions
from tutor.practice.schedule import homework
from tutor.practice.schedule.homework import Homework
from tutor.reports import hints, tallies, trends
from tutor.reports.exercises import ExerciseFigures
from tutor.reports.periods import Period
from tutor.reports.sounds import SoundFigures
from tutor.reports.tallies import Parts, Tally
from tutor.reports.words import Words, state_shown


@dataclass(frozen=True)
class WordRow:
    word: Word
    tally: Tally
    parts: Parts
    approved: int
    state: State


class LearnerFigures:
    def __init__(self, learner: User, period: Period) -> None:
        self.learner, self.period = learner, period
        self.attempts = tallies.attempts_of([learner], period)
        self.exercises = ExerciseFigures([learner], period)

    @cached_property
    def goals(self) -> list[Progress]:
        """As they stood at the period's end, without those that ended before it began."""
        goals = self.learner.goals.opened().exclude(ended_at__lt=self.period.start)
        return progress.of(goals, min(self.period.last, timezone.localdate()))

    @cached_property
    def _tallies(self) -> dict[tuple[UUID, UUID], Tally]:
        return tallies.by(self.attempts, "learner", "word")

    @property
    def _tried(self) -> list[UUID]:
        return [word for _, word in self._tallies]

    @cached_property
    def total(self) -> Tally:
        return Tally.of(self._tallies.values())

    @cached_property
    def _log(self) -> list[tuple[datetime, str, str]]:
        return list(self.attempts.values_list("created_at", "result", "decision"))

    @cached_property
    def by_day(self) -> dict[date, Tally]:
        zone = timezone.get_current_timezone()
        days: defaultdict[date, Tally] = defaultdict(Tally)
        for time, result, decision in self._log:
            days[time.astimezone(zone).date()].count(result, decision)
        return dict(days)

    @property
    def minutes(self) -> int:
        """Practice time: the minutes of the clock in which there was an attempt."""
        return len({time.timestamp() // 60 for time, *_ in self._log})

    @cached_property
    def words(self) -> list[WordRow]:
        """Every word that is assigned, or that was tried in these days."""
        words = Words(Lesson.objects.active().assigned_to(self.learner), self._tried)
        counts, parts = words.gather(self._tallies), words.gather(self._parts)
        states = words.states([self.learner], self.period)
        approved = approvals.counts(self.learner)
        rows = []
        for word in words.listed:
            key = (self.learner.pk, word.pk)
            tally = Tally.of(counts.get(key, ()))
            state = state_shown(states.get(key), tally)
            rows.append(
                WordRow(word, tally, Parts.of(parts.get(key, ())), approved[word.same_key], state)
            )
        return rows

    @property
    def learned(self) -> list[WordRow]:
        return [row for row in self.words if row.state == State.LEARNED]

    @property
    def hard(self) -> list[WordRow]:
        return [row for row in self.words if row.state == State.NEEDS_HELP]

    @property
    def practising(self) -> list[WordRow]:
        return [row for row in self.words if row.state == State.PRACTISING]

    @property
    def has_probes(self) -> bool:
        return any(goal.probes for goal in self.goals)

    @cached_property
    def homework(self) -> list[Homework]:
        """What was set for any of these days, as it stood at their end."""
        first, last = self.period.first, self.period.last
        return [
            replace(each, tries_by_day={d: n for d, n in each.tries_by_day.items() if d <= last})
            for each in homework.on_record(self.learner)
            if each.assignment.first_day <= last and first <= (each.assignment.due_on or first)
        ]

    @cached_property
    def sessions(self) -> dict[Session, sessions.Score]:
        """Newest first. One with no try and no notes was started by mistake."""
        held = self.learner.sessions.filter(
            Exists(Attempt.objects.filter(session=OuterRef("pk"))) | ~Q(notes=""),
            started_at__gte=self.period.start,
            started_at__lt=self.period.end,
        )
        return sessions.scores(list(held.order_by("-started_at")))

    @cached_property
    def trend(self) -> trends.Trend:
        changes = trends.changes(self.learner, self.period, self._tried, self.attempts)
        return trends.Trend(self.period, self.by_day, changes)

    @cached_property
    def _parts(self) -> dict[tuple[UUID, UUID], Parts]:
        return tallies.parts_by(self.attempts, "learner", "word")

    @cached_property
    def parts(self) -> Parts:
        return Parts.of(self._parts.values())

    @cached_property
    def sounds(self) -> SoundFigures:
        return SoundFigures(self.attempts)

    @cached_property
    def hints(self) -> list[tuple[str, int]]:
        return hints.commonest(self.attempts)

    @cached_property
    def agreement(self) -> agreement.Agreement:
        rulings = agreement.rulings_on([self.learner], self.period.start, self.period.end)
        return agreement.Agreement.of(rulings)
