"""How each sound went, by its place in the word."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from tutor.bank.sounds import PLACES, name
from tutor.practice.models import Attempt, AttemptSound, Decision, Result, Sound, sound_counts_as
from tutor.reports.tallies import Tally

HARDEST = 5
MOST_ATTEMPTS = 3000  # that a page counts the sounds of; tuned: scripts/bench dashboards


def mistake(heard_as: str | None) -> str:
    """What became of a sound that did not match."""
    if heard_as is None:
        return ""
    return _("heard as %(sound)s") % {"sound": name(heard_as)} if heard_as else _("left out")


@dataclass
class SoundTally(Tally):
    mistakes: Counter[str] = field(default_factory=Counter)  # by what was heard, or ""

    def add(
        self, outcome: str, heard_as: str | None, of_word: str, decision: str, count: int
    ) -> None:
        counted = sound_counts_as(outcome, of_word=of_word, decision=decision)
        self.count_as(counted, outcome, bool(decision), count)
        if heard_as is not None and counted != Sound.MATCH:
            self.mistakes[heard_as] += count

    @property
    def usual_mistake(self) -> str:
        commonest = min(
            self.mistakes, key=lambda heard: (-self.mistakes[heard], heard), default=None
        )
        return mistake(commonest)


@dataclass
class Row:
    """One sound."""

    name: str
    total: SoundTally = field(default_factory=SoundTally)
    places: dict[str, SoundTally] = field(default_factory=lambda: {p: SoundTally() for p in PLACES})


class SoundFigures:
    """Each time that a sound was said counts once, so "mama" counts "m" twice."""

    def __init__(self, attempts: QuerySet[Attempt]) -> None:
        self.most = MOST_ATTEMPTS
        self.attempts = _heard(attempts).order_by("-created_at")[: self.most]

    @cached_property
    def rows(self) -> list[Row]:
        """Hardest first; then those missed in too few verdicts to tell; then those never missed."""
        rows: dict[str, Row] = {}
        for symbol, place, *counted in _counts(self.attempts):
            row = rows.setdefault(symbol, Row(name(symbol)))
            row.total.add(*counted)
            row.places[place].add(*counted)
        return sorted(
            rows.values(),
            key=lambda r: (
                not r.total.no_match,
                not r.total.has_a_rate,
                r.total.percent or 0,
                r.name,
            ),
        )

    @property
    def by_place(self) -> list[Tally]:
        return [Tally.of(row.places[place] for row in self.rows) for place in PLACES]

    @property
    def total(self) -> Tally:
        return Tally.of(self.by_place)

    @property
    def hardest(self) -> list[Row]:
        return self.rows[:HARDEST]

    @property
    def to_work_on(self) -> list[Row]:
        return [row for row in self.hardest if row.total.no_match]

    @property
    def others(self) -> list[Row]:
        return self.rows[HARDEST:]


def by_learner(attempts: QuerySet[Attempt]) -> dict[UUID, dict[tuple[str, str], SoundTally]]:
    """For each learner, by symbol and place."""
    found: defaultdict[UUID, dict[tuple[str, str], SoundTally]] = defaultdict(dict)
    for learner, symbol, place, *counted in _counts(_heard(attempts), "attempt__learner"):
        found[learner].setdefault((symbol, place), SoundTally()).add(*counted)
    return found


def _heard(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """Sound that may have been someone else's says nothing of this learner."""
    someone_elses = Q(result=Result.SOMEONE_ELSE) & ~Q(decision=Decision.RIGHT)
    return attempts.exclude(sound=Sound.NOT_CHECKED).exclude(someone_elses)


def _counts(attempts: QuerySet[Attempt], *more: str) -> Iterable[tuple[Any, ...]]:
    sounds = AttemptSound.objects.filter(attempt__in=attempts.values("pk")).order_by()
    facts = ("symbol", "place", "outcome", "heard_as", "attempt__sound", "attempt__decision")
    return sounds.values_list(*more, *facts).annotate(n=Count("*"))
