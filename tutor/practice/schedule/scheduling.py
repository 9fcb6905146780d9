"""When a word is due again, and when it is learned. Both are replayed from the attempt log."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from enum import Enum, auto
from itertools import groupby
from typing import Any

import fsrs
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.practice.models import Attempt, Outcome, Result, Ruling, Schedule

MASTERY_DAYS = 3  # with a success, after which a word is learned; a guess
BATCH = 200  # schedules rebuilt before other jobs get a turn; a guess
# A day's attempts make one review, so there are no steps within a day. The weights are FSRS's
# defaults. The longest interval, in days, is a guess: about a school term.
_SCHEDULER = fsrs.Scheduler(
    learning_steps=(), relearning_steps=(), maximum_interval=90, enable_fuzzing=False
)


class Grade(Enum):
    SUCCESS = auto()
    PARTLY = auto()  # no star, but the word comes back later than after a miss
    MISS = auto()


_COUNTED = {Outcome.MATCH: Grade.SUCCESS, Outcome.NO_MATCH: Grade.MISS}
_RULED: dict[str, Grade] = {
    Ruling.Decision.RIGHT: Grade.SUCCESS,
    Ruling.Decision.CLOSER: Grade.PARTLY,
    Ruling.Decision.SOUND_WRONG: Grade.PARTLY,
    Ruling.Decision.NOT_YET: Grade.MISS,
}


@dataclass(frozen=True)
class Standing:
    card: fsrs.Card
    success_days: int
    mastered_at: datetime | None


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def grade_of(result: str, decision: str | None) -> Grade | None:
    """A ruling outranks the result. None means that the attempt counts as nothing."""
    if decision:
        return _RULED[decision]
    if result == Result.NO_VOICE:
        return Grade.PARTLY
    return _COUNTED.get(Result(result).counts_as)


def with_decisions(attempts: QuerySet[Attempt]) -> QuerySet[Any]:
    """Each attempt gains `decision`: that of its standing ruling, or None."""
    rulings = Ruling.objects.standing().filter(attempt=OuterRef("pk"))
    return attempts.annotate(decision=Subquery(rulings.values("decision")))


def replay(grades: Iterable[tuple[datetime, Grade]]) -> Standing | None:
    """A word's standing after `grades`, which are oldest first. None if there are none."""
    card, success_days, mastered_at = fsrs.Card(card_id=0), 0, None
    for today, entries in groupby(grades, key=lambda entry: timezone.localdate(entry[0])):
        day = list(entries)
        rating = _rating([grade for _, grade in day])
        # FSRS counts whole periods of 24 hours, so it is given each date at the same hour.
        card, _ = _SCHEDULER.review_card(card, rating, datetime.combine(today, time.min, UTC))
        if succeeded := [moment for moment, grade in day if grade is Grade.SUCCESS]:
            success_days += 1
            if success_days == MASTERY_DAYS:
                mastered_at = succeeded[0]
    return Standing(card, success_days, mastered_at) if card.last_review else None


def _rating(day: list[Grade]) -> fsrs.Rating:
    if day[0] is Grade.SUCCESS:
        return fsrs.Rating.Good
    return fsrs.Rating.Again if set(day) == {Grade.MISS} else fsrs.Rating.Hard


@transaction.atomic
def refresh(learner: User, word: Word) -> Schedule | None:
    """Rebuild one schedule. Call it after any change to an attempt or a ruling."""
    # One at a time, or a ruling and an attempt that overlap would each miss the other.
    User.objects.select_for_update(no_key=True).only("pk").get(pk=learner.pk)
    attempts = Attempt.objects.counted().filter(learner=learner, word=word)
    log = (
        with_decisions(attempts)
        .order_by("created_at")
        .values_list("created_at", "result", "decision")
    )
    standing = replay((moment, grade) for moment, *facts in log if (grade := grade_of(*facts)))
    if standing is None:
        Schedule.objects.filter(learner=learner, word=word).delete()
        return None
    values = {
        "card": standing.card.to_dict(),
        "due_at": midnight(standing.card.due.date()),
        "time_zone": timezone.get_current_timezone_name(),
        "success_days": standing.success_days,
        "mastered_at": standing.mastered_at,
    }
    return Schedule.objects.update_or_create(learner=learner, word=word, defaults=values)[0]


def last_day(schedule: Schedule) -> date:
    """The latest day with an attempt that counted."""
    reviewed = schedule.card.get("last_review")
    return datetime.fromisoformat(reviewed).date() if reviewed else date.min


def catch_up() -> bool:
    """Rebuild a batch of the schedules that count days in another zone. True if more may wait."""
    stale = Schedule.objects.exclude(time_zone=timezone.get_current_timezone_name())
    batch = list(stale.select_related("learner", "word")[:BATCH])
    for schedule in batch:
        with suppress(User.DoesNotExist):  # erased meanwhile
            refresh(schedule.learner, schedule.word)
    return len(batch) == BATCH
