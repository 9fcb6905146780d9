"""When a word is due again, and when it is learned. Both are replayed from the attempt log."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from enum import Enum, auto
from itertools import groupby

import fsrs
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.practice.models import Attempt, Outcome, Ruling, Schedule, Voice

MASTERY_DAYS = 3  # with a success, after which a word is learned; a guess
BATCH = 200  # schedules rebuilt before other jobs get a turn; a guess
# A day's attempts make one review, so there are no steps within a day. The weights are FSRS's
# defaults. The longest interval, in days, is a guess: about a school term.
_SCHEDULER = fsrs.Scheduler(
    learning_steps=(), relearning_steps=(), maximum_interval=90, enable_fuzzing=False
)


class Result(Enum):
    SUCCESS = auto()
    PARTLY = auto()
    MISS = auto()


_RULED: dict[str, Result] = {
    Ruling.Decision.RIGHT: Result.SUCCESS,
    Ruling.Decision.CLOSER: Result.PARTLY,
    Ruling.Decision.SOUND_WRONG: Result.PARTLY,
    Ruling.Decision.NOT_YET: Result.MISS,
}


@dataclass(frozen=True)
class Standing:
    card: fsrs.Card
    success_days: int
    mastered_at: datetime | None


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def result_of(outcome: str, voice: str, decision: str | None) -> Result | None:
    """What an attempt counts as. A ruling outranks the verdict. None means it is not counted."""
    if decision:
        return _RULED[decision]
    if outcome == Outcome.MATCH:
        return Result.PARTLY if voice == Voice.SILENT else Result.SUCCESS
    return Result.MISS if outcome == Outcome.NO_MATCH else None


def replay(results: Iterable[tuple[datetime, Result]]) -> Standing | None:
    """A word's standing after `results`, which are oldest first. None if there are none."""
    card, success_days, mastered_at = fsrs.Card(card_id=0), 0, None
    for today, entries in groupby(results, key=lambda entry: timezone.localdate(entry[0])):
        day = list(entries)
        rating = _rating([result for _, result in day])
        # FSRS counts whole periods of 24 hours, so it is given each date at the same hour.
        card, _ = _SCHEDULER.review_card(card, rating, datetime.combine(today, time.min, UTC))
        if succeeded := [moment for moment, result in day if result is Result.SUCCESS]:
            success_days += 1
            if success_days == MASTERY_DAYS:
                mastered_at = succeeded[0]
    return Standing(card, success_days, mastered_at) if card.last_review else None


def _rating(day: list[Result]) -> fsrs.Rating:
    if day[0] is Result.SUCCESS:
        return fsrs.Rating.Good
    return fsrs.Rating.Again if set(day) == {Result.MISS} else fsrs.Rating.Hard


@transaction.atomic
def refresh(learner: User, word: Word) -> Schedule | None:
    """Rebuild one schedule. Call it after any change to an attempt or a ruling."""
    # One at a time, or a ruling and an attempt that overlap would each miss the other.
    User.objects.select_for_update(no_key=True).only("pk").get(pk=learner.pk)
    rulings = Ruling.objects.standing().filter(attempt=OuterRef("pk"))
    log = (
        Attempt.objects.counted()
        .filter(learner=learner, word=word)
        .annotate(decision=Subquery(rulings.values("decision")))
        .order_by("created_at")
        .values_list("created_at", "outcome", "voice", "decision")
    )
    standing = replay((moment, result) for moment, *facts in log if (result := result_of(*facts)))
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
