"""Counts of results, taken straight from the attempt log."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, QuerySet

from tutor.accounts.models import User
from tutor.practice.models import Attempt, Decision, Outcome, Result, Sound, Voice, counts_as
from tutor.practice.models.success import percent
from tutor.reports.periods import Period

LEAST_FOR_A_RATE = 4  # a guess


@dataclass(slots=True)
class Tally:
    """Successes, misses and what counts as nothing, following the rulings."""

    match: int = 0
    no_match: int = 0
    unsure: int = 0
    unusable: int = 0
    # How many had a ruling, and what the computer alone made of them all.
    ruled: int = 0
    computer_match: int = 0
    computer_decided: int = 0

    @classmethod
    def of(cls, parts: Iterable["Tally"]) -> "Tally":
        whole = cls()
        for part in parts:
            whole.match += part.match
            whole.no_match += part.no_match
            whole.unsure += part.unsure
            whole.unusable += part.unusable
            whole.ruled += part.ruled
            whole.computer_match += part.computer_match
            whole.computer_decided += part.computer_decided
        return whole

    def count(self, result: str, decision: str, times: int = 1) -> None:
        """Add attempts with this result and this ruling."""
        self.count_as(counts_as(result, decision), counts_as(result, ""), bool(decision), times)

    def count_as(self, outcome: str, computers: str, is_ruled: bool, times: int) -> None:
        add(self, outcome, times)
        self.ruled += is_ruled * times
        self.computer_match += (computers == "match") * times
        self.computer_decided += (computers in ("match", "no_match")) * times

    @property
    def attempts(self) -> int:
        return self.decided + self.unsure + self.unusable

    @property
    def decided(self) -> int:
        return self.match + self.no_match

    @property
    def percent(self) -> int | None:
        """The rate of success. Unsure and unusable attempts are no part of it."""
        return percent(self.match, self.decided)

    @property
    def computer_percent(self) -> int | None:
        return percent(self.computer_match, self.computer_decided)

    @property
    def has_a_rate(self) -> bool:
        return self.decided >= LEAST_FOR_A_RATE

    @property
    def level(self) -> str:
        """Its colour in a table."""
        if not self.decided:
            return "unsure" if self.attempts else ""
        rate = self.match / self.decided
        return "high" if rate >= 0.8 else "middle" if rate >= 0.5 else "low"


def attempts_of(learners: Iterable[User], period: Period) -> QuerySet[Attempt]:
    return Attempt.objects.counted().filter(
        learner__in=[learner.pk for learner in learners],
        created_at__gte=period.start,
        created_at__lt=period.end,
    )


def by(attempts: QuerySet[Attempt], *fields: str) -> dict[tuple[Any, ...], Tally]:
    """A tally for each combination of `fields` that has attempts."""
    found: defaultdict[tuple[Any, ...], Tally] = defaultdict(Tally)
    rows = attempts.values_list(*fields, "result", "decision").annotate(n=Count("*"))
    for *key, result, decision, count in rows:
        found[tuple(key)].count(result, decision, count)
    return dict(found)


@dataclass(slots=True)
class VoiceTally:
    """Whether the voice was on, in usable attempts."""

    heard: int = 0
    silent: int = 0
    muted: int = 0
    too_noisy: int = 0
    out_of_step: int = 0
    not_checked: int = 0

    @classmethod
    def of(cls, parts: Iterable["VoiceTally"]) -> "VoiceTally":
        listed = list(parts)
        return cls(**{name: sum(getattr(part, name) for part in listed) for name in Voice.values})

    @property
    def decided(self) -> int:
        return self.heard + self.silent

    @property
    def percent(self) -> int | None:
        return percent(self.heard, self.decided)


@dataclass(slots=True)
class Parts:
    """The computer's verdicts, which the results of usable attempts were made from."""

    lips: Tally = field(default_factory=Tally)
    sound: Tally = field(default_factory=Tally)  # `unusable` counts those that were not checked
    voice: VoiceTally = field(default_factory=VoiceTally)

    @classmethod
    def of(cls, parts: Iterable["Parts"]) -> "Parts":
        listed = list(parts)
        return cls(
            Tally.of(part.lips for part in listed),
            Tally.of(part.sound for part in listed),
            VoiceTally.of(part.voice for part in listed),
        )

    @property
    def sounds_checked(self) -> int:
        return self.sound.attempts - self.sound.unusable

    @property
    def has_sound(self) -> bool:
        return self.sounds_checked > 0

    @property
    def is_lips_only(self) -> bool:
        return not self.has_sound and self.voice.not_checked == self.lips.attempts


def parts_by(attempts: QuerySet[Attempt], *fields: str) -> dict[tuple[Any, ...], Parts]:
    """For each combination of `fields` that has usable attempts."""
    found: defaultdict[tuple[Any, ...], Parts] = defaultdict(Parts)
    usable = attempts.exclude(outcome=Outcome.UNUSABLE)
    rows = usable.values_list(*fields, "result", "decision", "outcome", "sound", "voice")
    for *key, result, decision, lips, sound, voice, count in rows.annotate(n=Count("*")):
        if result == Result.SOMEONE_ELSE and sound != Sound.NOT_CHECKED:
            sound = Sound.UNSURE
        if decision == Decision.RIGHT and voice == Voice.SILENT:  # a person says otherwise
            voice = Voice.NOT_CHECKED
        parts = found[tuple(key)]
        add(parts.lips, lips, count)
        add(parts.sound, Outcome.UNUSABLE if sound == Sound.NOT_CHECKED else sound, count)
        add(parts.voice, voice, count)
    return dict(found)


def add(tally: Tally | VoiceTally, name: str, count: int) -> None:
    setattr(tally, name, getattr(tally, name) + count)
