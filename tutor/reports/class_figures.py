"""What a class's dashboard shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from tutor.accounts.models import Class, User
from tutor.curriculum.models import Assignment, Lesson, Word
from tutor.goals import progress
from tutor.goals.models import Goal
from tutor.goals.progress import Progress
from tutor.practice.models import Attempt, Round, State
from tutor.practice.review import agreement
from tutor.reports import hints, tallies
from tutor.reports.exercises import ExerciseFigures
from tutor.reports.periods import Period
from tutor.reports.sounds import SoundFigures
from tutor.reports.tallies import Parts, Tally, VoiceTally
from tutor.reports.words import Words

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
    hard_goals: list[Progress]


def lessons_of(school_class: Class) -> list[Lesson]:
    """Those assigned to the class or to one of its learners, newest first."""
    assigned = Assignment.objects.filter(
        Q(school_class=school_class) | Q(learner__in=school_class.learners.active())
    )
    lessons = Lesson.objects.active().filter(pk__in=assigned.values("lesson"))
    return list(lessons.select_related("goal__learner").order_by("-created_at"))


class ClassFigures:
    """Over the class's current learners, and over one lesson's words if it is given."""

    def __init__(self, school_class: Class, period: Period, lesson: Lesson | None = None) -> None:
        self.school_class, self.period, self.lesson = school_class, period, lesson
        latest = Attempt.objects.counted().filter(learner=OuterRef("pk")).order_by("-created_at")
        rounds = Round.objects.filter(learner=OuterRef("pk"), questions__answers__isnull=False)
        active = school_class.learners.active().annotate(
            last=Subquery(latest.values("created_at")[:1]),
            last_round=Subquery(rounds.order_by("-started_at").values("started_at")[:1]),
        )
        self.last_attempts = {
            learner: max(filter(None, [learner.last, learner.last_round]), default=None)  # type: ignore[attr-defined]
            for learner in active
        }
        self.learners: list[User] = list(self.last_attempts)
        self.attempts = tallies.attempts_of(self.learners, period)
        self.exercises = ExerciseFigures(self.learners, period, lesson)
        if lesson:
            self.attempts = self.attempts.filter(word__in=self._same_as_lessons)

    @cached_property
    def _same_as_lessons(self) -> list[UUID]:
        """The lesson's words, in whichever lesson they were tried."""
        tried = Word.objects.filter(Q(lesson=self.lesson) | Q(pk__in=self.attempts.values("word")))
        words = list(tried.select_related("lesson"))
        keys = {word.same_key for word in words if word.lesson == self.lesson}
        return [word.pk for word in words if word.same_key in keys]

    @cached_property
    def _tallies(self) -> dict[tuple[UUID, UUID], Tally]:
        return tallies.by(self.attempts, "learner", "word")

    @cached_property
    def _words(self) -> Words:
        lessons = [self.lesson] if self.lesson else lessons_of(self.school_class)
        return Words(lessons, {word for _, word in self._tallies})

    @cached_property
    def tallies(self) -> dict[tuple[UUID, UUID], Tally]:
        """By learner and word."""
        return {key: Tally.of(same) for key, same in self._words.gather(self._tallies).items()}

    @cached_property
    def parts_by_word(self) -> dict[tuple[UUID, UUID], Parts]:
        parts = self._words.gather(tallies.parts_by(self.attempts, "learner", "word"))
        return {key: Parts.of(same) for key, same in parts.items()}

    @cached_property
    def total(self) -> Tally:
        return Tally.of(self.tallies.values())

    @property
    def words(self) -> list[Word]:
        """Every word that is assigned, or that was tried in these days."""
        return self._words.listed

    @cached_property
    def columns(self) -> list[Word]:
        """Words that several have tried come first, or one learner's goals would hide the class."""
        if self.lesson:
            return self.words
        learners = Counter(word for _, word in self.tallies)
        return sorted(self.words, key=lambda word: -min(learners[word.pk], 2))[:MOST_COLUMNS]

    @cached_property
    def states(self) -> dict[tuple[UUID, UUID], State]:
        """By learner and word."""
        return self._words.states(self.learners, self.period)

    @cached_property
    def rows(self) -> list[Row]:
        columns = [(word.pk, str(word.pk)) for word in self.columns]
        theirs: defaultdict[UUID, dict[UUID, Tally]] = defaultdict(dict)
        for (learner_id, word_id), tally in self.tallies.items():
            theirs[learner_id][word_id] = tally
        hard = defaultdict(list)
        for (learner_id, word_id), state in self.states.items():
            if state == State.NEEDS_HELP:
                hard[learner_id].append(self._words.shown_for[word_id])
        stuck: defaultdict[UUID, list[Progress]] = defaultdict(list)
        for one in self.goals:
            stuck[one.goal.learner_id] += [one] if one.concern else []
        return [
            _row(learner, last, theirs[learner.pk], columns, hard[learner.pk], stuck[learner.pk])
            for learner, last in self.last_attempts.items()
        ]

    @cached_property
    def need_help(self) -> list[Row]:
        rows = (row for row in self.rows if row.hard_words or row.hard_goals)
        return sorted(rows, key=lambda row: (-len(row.hard_goals), -len(row.hard_words)))

    @cached_property
    def goals(self) -> list[Progress]:
        """As they stood at the period's end, in the order of the learners."""
        goals = Goal.objects.current().filter(learner__in=self.learners)
        found = progress.of(goals, min(self.period.last, timezone.localdate()))
        order = {learner.pk: index for index, learner in enumerate(self.learners)}
        return sorted(found, key=lambda one: order[one.goal.learner_id])

    @cached_property
    def stopped(self) -> list[Row]:
        """As of today, whatever the period."""
        since = timezone.now() - STOPPED_AFTER
        return [row for row in self.rows if not row.last_attempt_at or row.last_attempt_at < since]

    @property
    def practising(self) -> int:
        answering = {learner for learner, *_ in self.exercises.by_learner}
        return sum(row.total.attempts > 0 or row.learner in answering for row in self.rows)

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
            rulings = rulings.filter(attempt__word__in=self._same_as_lessons)
        return agreement.Agreement.of(rulings)


def _row(
    learner: User,
    last_attempt_at: datetime | None,
    own: dict[UUID, Tally],
    columns: list[tuple[UUID, str]],
    hard_words: list[Word],
    hard_goals: list[Progress],
) -> Row:
    return Row(
        learner,
        last_attempt_at,
        Tally.of(own.values()),
        [_cell(text, own.get(pk)) for pk, text in columns],
        sorted(hard_words, key=lambda word: (own.get(word.pk, Tally()).percent or 0, word.text)),
        hard_goals,
    )


def _cell(word_id: str, tally: Tally | None) -> Cell:
    if tally is None:
        return Cell(word_id, "", "")
    return Cell(word_id, f"{tally.match}/{tally.decided}" if tally.decided else "?", tally.level)
