"""What an instructor's report on one learner shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Lesson, Word
from tutor.practice.models import ApprovedTake, Result, Schedule
from tutor.practice.review import agreement
from tutor.reports import hints, tallies, trends
from tutor.reports.periods import Period
from tutor.reports.sounds import SoundFigures
from tutor.reports.tallies import Parts, Tally


@dataclass(frozen=True)
class WordRow:
    word: Word
    tally: Tally
    parts: Parts
    approved: int
    learned_at: datetime | None

    @property
    def needs_help(self) -> bool:
        """Even if it was learned once."""
        return self.tally.is_struggling


class LearnerFigures:
    def __init__(self, learner: User, period: Period) -> None:
        self.learner, self.period = learner, period
        self.attempts = tallies.attempts_of([learner], period)

    @cached_property
    def by_word(self) -> dict[UUID, Tally]:
        return {word: tally for (word,), tally in tallies.by(self.attempts, "word").items()}

    @cached_property
    def total(self) -> Tally:
        return Tally.of(self.by_word.values())

    @cached_property
    def _log(self) -> list[tuple[datetime, str]]:
        return list(self.attempts.values_list("created_at", "result"))

    @cached_property
    def by_day(self) -> dict[date, Tally]:
        zone = timezone.get_current_timezone()
        days: defaultdict[date, Counter[str]] = defaultdict(Counter)
        for time, result in self._log:
            days[time.astimezone(zone).date()][Result(result).counts_as] += 1
        return {day: Tally(**counts) for day, counts in days.items()}

    @property
    def minutes(self) -> int:
        """Practice time: the minutes of the clock in which there was an attempt."""
        return len({time.timestamp() // 60 for time, _ in self._log})

    @cached_property
    def words(self) -> list[WordRow]:
        """Every word that is assigned, or that was tried in these days."""
        assigned = Q(lesson__in=Lesson.objects.active().assigned_to(self.learner), retired_at=None)
        words = Word.objects.filter(assigned | Q(pk__in=self.by_word)).select_related("lesson")
        schedules = Schedule.objects.filter(learner=self.learner, mastered_at__lt=self.period.end)
        learned = dict(schedules.values_list("word", "mastered_at"))
        takes = ApprovedTake.objects.in_use().filter(ruling__learner=self.learner)
        approved = Counter(takes.values_list("ruling__attempt__word", flat=True))
        return [
            WordRow(
                word,
                self.by_word.get(word.pk, Tally()),
                self._parts.get((word.pk,), Parts()),
                approved[word.pk],
                learned.get(word.pk),
            )
            for word in words.order_by("-lesson__created_at", "lesson_id", "position")
        ]

    @cached_property
    def learned(self) -> list[WordRow]:
        return [row for row in self.words if row.learned_at]

    @cached_property
    def hard(self) -> list[WordRow]:
        return [row for row in self.words if row.needs_help]

    @cached_property
    def practising(self) -> list[WordRow]:
        return [r for r in self.words if r.tally.attempts and not (r.learned_at or r.needs_help)]

    @cached_property
    def trend(self) -> trends.Trend:
        changes = trends.changes(self.learner, self.period, self.by_word, self.attempts)
        return trends.Trend(self.period, self.by_day, changes)

    @cached_property
    def _parts(self) -> dict[tuple[UUID], Parts]:
        return tallies.parts_by(self.attempts, "word")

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
