"""When a word is due again, and when it is learned. Both are replayed from the attempt log."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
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
    for _, entries in groupby(results, key=lambda entry: timezone.localdate(entry[0])):
        day = list(entries)
        rating = _rating([result for _, result in day])
        card, _ = _SCHEDULER.review_card(card, rating, day[0][0].astimezone(UTC))
        if succeeded := [time for time, result in day if result is Result.SUCCESS]:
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
    standing = replay((time, result) for time, *facts in log if (result := result_of(*facts)))
    if standing is None:
        Schedule.objects.filter(learner=learner, word=word).delete()
        return None
    values = {
        "card": standing.card.to_dict(),
        "due_at": standing.card.due,
        "success_days": standing.success_days,
        "mastered_at": standing.mastered_at,
    }
    return Schedule.objects.update_or_create(learner=learner, word=word, defaults=values)[0]
