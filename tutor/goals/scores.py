"""Whether one attempt was right, for a goal or a probe. None means that it counts as nothing."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from tutor.accounts.models import Counts
from tutor.bank import sounds
from tutor.goals.models import ProbeItem
from tutor.practice.models import Attempt, AttemptSound, Outcome, Result, Sound, counts_as
from tutor.practice.models.success import percent

SHOWS_ENOUGH = 0.7  # of `sounds.plainness`, for the lips to stand in for a sound; a guess
_RIGHT = {Outcome.MATCH: True, Outcome.NO_MATCH: False}


@dataclass(frozen=True)
class Try:
    """What the log holds of one attempt."""

    pk: UUID
    learner_id: UUID
    word_id: UUID
    day: date
    result: str
    decision: str
    counts: str
    heard: list[tuple[str, str, str]]  # each sound's symbol, place and outcome

    def is_right(self, sound: str, place: str, *, by_lips: bool = False) -> bool | None:
        """A ruling decides. Without one the sound does, or the whole word if `sound` is empty."""
        if self.decision or not sound or (by_lips and self.goes_by_lips(sound)):
            return _RIGHT.get(counts_as(self.result, self.decision))
        return self.heard_right(sound, place)

    def goes_by_lips(self, sound: str) -> bool:
        """Where sound does not count for a learner, the lips may stand in for one that shows."""
        is_unheard = not self.decision and self.counts != Counts.SOUND
        return is_unheard and bool(sound) and sounds.plainness(sound) >= SHOWS_ENOUGH

    def outcomes(self, sound: str, place: str) -> set[str]:
        return {found for symbol, at, found in self.heard if symbol == sound and place in ("", at)}

    def heard_right(self, sound: str, place: str) -> bool | None:
        """The computer's own score. A sound that comes twice must be right both times."""
        if not sound:
            return _RIGHT.get(Result(self.result).counts_as)
        its = self.outcomes(sound, place)
        if self.result == Result.SOMEONE_ELSE:
            return None
        return False if Sound.NO_MATCH in its else True if its == {Sound.MATCH} else None


def tries_of(attempts: QuerySet[Attempt], symbols: set[str] | None = None) -> list[Try]:
    """Two queries. With `symbols`, no other sound is read."""
    heard = defaultdict(list)
    each = AttemptSound.objects.filter(attempt__in=attempts.values("pk")).order_by()
    if symbols is not None:
        each = each.filter(symbol__in=symbols)
    for attempt, symbol, place, outcome in each.values_list(
        "attempt", "symbol", "place", "outcome"
    ):
        heard[attempt].append((symbol, place, outcome))
    zone = timezone.get_current_timezone()
    rows = attempts.values_list(
        "pk", "learner", "word", "created_at", "result", "decision", "counts"
    )
    return [
        Try(pk, learner, word, time.astimezone(zone).date(), result, decision, counts, heard[pk])
        for pk, learner, word, time, result, decision, counts in rows
    ]


@dataclass(frozen=True)
class Answer:
    item: ProbeItem
    said: Try | None

    @property
    def is_right(self) -> bool | None:
        """A probe says which sounds a learner has, so the lips alone never score one."""
        return self.said.is_right(self.item.sound, self.item.place) if self.said else None

    @property
    def heard_right(self) -> bool | None:
        return self.said.heard_right(self.item.sound, self.item.place) if self.said else None

    @property
    def day(self) -> date:
        return timezone.localdate(self.item.probe.started_at)


def answers_to(items: QuerySet[ProbeItem]) -> list[Answer]:
    """Oldest probe first. Three queries."""
    attempts = Attempt.objects.filter(pk__in=items.values("attempt"))
    tries: dict[UUID | None, Try] = {one.pk: one for one in tries_of(attempts)}
    listed = items.select_related("probe").order_by("probe__started_at", "number")
    return [Answer(item, tries.get(item.attempt_id)) for item in listed]


@dataclass(frozen=True)
class Point:
    """A day's practice, or a probe."""

    day: date
    right: int
    tries: int
    is_probe: bool = False

    @classmethod
    def of(cls, day: date, scores: list[bool | None], *, is_probe: bool = False) -> "Point":
        return cls(day, scores.count(True), len(scores) - scores.count(None), is_probe)

    @property
    def percent(self) -> int:
        return percent(self.right, self.tries) or 0

    def reaches(self, percent: int) -> bool:
        return 100 * self.right >= percent * self.tries


def probe_points(answers: list[Answer]) -> list[Point]:
    """One for each probe that has a score among these answers."""
    scores = defaultdict(list)
    for answer in answers:
        scores[answer.item.probe_id, answer.day].append(answer.is_right)
    points = [Point.of(day, its, is_probe=True) for (_, day), its in scores.items()]
    return [point for point in points if point.tries]
