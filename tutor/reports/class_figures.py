"""What a class's dashboard shows."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from tutor.accounts.models import Class, User
from tutor.curriculum.models import Assignment, Lesson, Word
from tutor.practice.models import Attempt, Schedule
from tutor.practice.review import agreement
from tutor.reports import hints, tallies
from tutor.reports.periods import Period
from tutor.reports.sounds import SoundFigures
from tutor.reports.tallies import Parts, Tally, VoiceTally

STOPPED_AFTER = timedelta(days=7)  # a guess
MOST_COLUMNS = 60
HARDEST = 5


class Cell(NamedTuple):
    """Text throughout, since a template takes far longer over a number."""

    word_id: str
    text: str
    level: str


@dataclass(frozen=True)
class Row:
    learner: User
    last_attempt_at: datetime | None
    total: Tally
    cells: list[Cell]
    hard_words: list[Word]


def lessons_of(school_class: Class) -> list[Lesson]:
    """Those assigned to the class or to one of its learners, newest first."""
    assigned = Assignment.objects.filter(
        Q(school_class=school_class) | Q(learner__in=school_class.learners.active())
    )
    lessons = Lesson.objects.active().filter(pk__in=assigned.values("lesson"))
    return list(lessons.order_by("-created_at"))


class ClassFigures:
    """Over the class's current learners, and over one lesson if it is given."""

    def __init__(self, school_class: Class, period: Period, lesson: Lesson | None = None) -> None:
        self.school_class, self.period, self.lesson = school_class, period, lesson
        latest = Attempt.objects.counted().filter(learner=OuterRef("pk")).order_by("-created_at")
        active = school_class.learners.active().annotate(
            last=Subquery(latest.values("created_at")[:1])
        )
        self.last_attempts = {learner: learner.last for learner in active}  # type: ignore[attr-defined]
        self.learners: list[User] = list(self.last_attempts)
        self.attempts = tallies.attempts_of(self.learners, period)
        if lesson:
            self.attempts = self.attempts.filter(word__lesson=lesson)

    @cached_property
    def tallies(self) -> dict[tuple[UUID, UUID], Tally]:
        """By learner and word."""
        return tallies.by(self.attempts, "learner", "word")

    @cached_property
    def total(self) -> Tally:
        return Tally.of(self.tallies.values())

    @cached_property
    def words(self) -> list[Word]:
        """Every word that is assigned, or that was tried in these days."""
        lessons = [self.lesson] if self.lesson else lessons_of(self.school_class)
        tried = {word for _, word in self.tallies}
        words = Word.objects.filter(Q(lesson__in=lessons, retired_at=None) | Q(pk__in=tried))
        return list(
            words.select_related("lesson").order_by("-lesson__created_at", "lesson_id", "position")
        )

    @property
    def columns(self) -> list[Word]:
        return self.words if self.lesson else self.words[:MOST_COLUMNS]

    @cached_property
    def learned(self) -> set[tuple[UUID, UUID]]:
        learned = Schedule.objects.filter(
            learner__in=self.learners, mastered_at__lt=self.period.end
        )
        return set(learned.values_list("learner", "word"))

    @cached_property
    def rows(self) -> list[Row]:
        words = {word.pk: word for word in self.words}
        columns = [(word.pk, str(word.pk)) for word in self.columns]
        theirs: defaultdict[UUID, dict[UUID, Tally]] = defaultdict(dict)
        for (learner_id, word_id), tally in self.tallies.items():
            theirs[learner_id][word_id] = tally
        rows = []
        for learner in self.learners:
            own = theirs[learner.pk]
            hard = sorted(
                (tally.percent, words[pk].text, pk)
                for pk, tally in own.items()
                if tally.is_struggling
            )
            cells = [_cell(text, own.get(pk)) for pk, text in columns]
            rows.append(
                Row(
                    learner,
                    self.last_attempts[learner],
                    Tally.of(own.values()),
                    cells,
                    [words[pk] for *_, pk in hard],
                )
            )
        return rows

    @cached_property
    def need_help(self) -> list[Row]:
        return sorted(
            (row for row in self.rows if row.hard_words), key=lambda r: -len(r.hard_words)
        )

    @cached_property
    def stopped(self) -> list[Row]:
        """As of today, whatever the period."""
        since = timezone.now() - STOPPED_AFTER
        return [row for row in self.rows if not row.last_attempt_at or row.last_attempt_at < since]

    @property
    def practising(self) -> int:
        return sum(row.total.attempts > 0 for row in self.rows)

    @cached_property
    def hardest(self) -> list[tuple[Word, Tally]]:
        parts = defaultdict(list)
        for (_, word_id), tally in self.tallies.items():
            parts[word_id].append(tally)
        totals = [(word, Tally.of(parts[word.pk])) for word in self.words]
        missed = [(w, t) for w, t in totals if t.has_a_rate and t.no_match]
        return sorted(missed, key=lambda entry: entry[1].match / entry[1].decided)[:HARDEST]

    @cached_property
    def _parts(self) -> dict[tuple[UUID], Parts]:
        return tallies.parts_by(self.attempts, "learner")

    @cached_property
    def parts(self) -> Parts:
        return Parts.of(self._parts.values())

    @cached_property
    def sounds(self) -> SoundFigures:
        return SoundFigures(self.attempts)

    @cached_property
    def voiceless(self) -> list[tuple[User, VoiceTally]]:
        """Those whose lips moved with no voice, most often first."""
        theirs = [(one, self._parts.get((one.pk,), Parts()).voice) for one in self.learners]
        return sorted((pair for pair in theirs if pair[1].silent), key=lambda pair: -pair[1].silent)

    @cached_property
    def hints(self) -> list[tuple[str, int]]:
        return hints.commonest(self.attempts)

    @cached_property
    def agreement(self) -> agreement.Agreement:
        rulings = agreement.rulings_on(self.learners, self.period.start, self.period.end)
        if self.lesson:
            rulings = rulings.filter(attempt__word__lesson=self.lesson)
        return agreement.Agreement.of(rulings)


def _cell(word_id: str, tally: Tally | None) -> Cell:
    if tally is None:
        return Cell(word_id, "", "")
    return Cell(word_id, f"{tally.match}/{tally.decided}" if tally.decided else "?", tally.level)
