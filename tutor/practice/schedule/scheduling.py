"""When a word is due again, and when it is learned. Both are replayed from the attempt log."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from enum import Enum, auto
from itertools import groupby
from typing import Any
from uuid import UUID

import fsrs
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum import authoring
from tutor.curriculum.models import Word
from tutor.curriculum.models.words import SameKey, key_fields, same_key
from tutor.practice.models import Attempt, Decision, Outcome, Result, Schedule, State, counts_as
from tutor.practice.models.schedules import MASTERY_DAYS

# A word needs help when under half of its latest successes and misses are successes. Guesses.
LATEST, LEAST_LATEST = 6, 4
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


@dataclass(frozen=True)
class Standing:
    card: fsrs.Card
    success_days: int
    mastered_at: datetime | None
    states: list[tuple[date, State]]


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def grade_of(result: str, decision: str) -> Grade | None:
    """None means that the attempt counts as nothing."""
    outcome = counts_as(result, decision)
    if outcome != Outcome.NO_MATCH:
        return Grade.SUCCESS if outcome == Outcome.MATCH else None
    is_near = decision != Decision.NOT_YET if decision else result == Result.NO_VOICE
    return Grade.PARTLY if is_near else Grade.MISS


def replay(grades: Iterable[tuple[datetime, Grade]]) -> Standing | None:
    """A word's standing after `grades`, which are oldest first. None if there are none.

    A word that needs help is not learned, however many days had a success.
    """
    card, success_days, mastered_at = fsrs.Card(card_id=0), 0, None
    latest: deque[bool] = deque(maxlen=LATEST)
    states: list[tuple[date, State]] = []
    for today, entries in groupby(grades, key=lambda entry: timezone.localdate(entry[0])):
        day = list(entries)
        rating = _rating([grade for _, grade in day])
        # FSRS counts whole periods of 24 hours, so it is given each date at the same hour.
        card, _ = _SCHEDULER.review_card(card, rating, datetime.combine(today, time.min, UTC))
        succeeded = [moment for moment, grade in day if grade is Grade.SUCCESS]
        success_days += bool(succeeded)
        latest.extend(grade is Grade.SUCCESS for _, grade in day)
        state = _state(success_days, latest)
        mastered_at = (mastered_at or succeeded[0]) if state == State.LEARNED else None
        if not states or states[-1][1] != state:
            states.append((today, state))
    return Standing(card, success_days, mastered_at, states) if states else None


def _state(success_days: int, latest: deque[bool]) -> State:
    if len(latest) >= LEAST_LATEST and 2 * sum(latest) < len(latest):
        return State.NEEDS_HELP
    return State.LEARNED if success_days >= MASTERY_DAYS else State.PRACTISING


def _rating(day: list[Grade]) -> fsrs.Rating:
    if day[0] is Grade.SUCCESS:
        return fsrs.Rating.Good
    return fsrs.Rating.Again if set(day) == {Grade.MISS} else fsrs.Rating.Hard


@transaction.atomic
def refresh(learner: User, word: Word) -> Schedule | None:
    """Rebuild one schedule. Call it after any change to an attempt or a ruling."""
    # One at a time, or a ruling and an attempt that overlap would each miss the other.
    User.objects.lock(learner.pk)
    same = same_words(learner, word)
    attempts = Attempt.objects.decided().filter(learner=learner, word__in=same)
    log = list(
        attempts.order_by("created_at").values_list("word", "created_at", "result", "decision")
    )
    standing = replay((moment, grade) for _, moment, *facts in log if (grade := grade_of(*facts)))
    theirs = Schedule.objects.filter(learner=learner, word__in=same)
    if standing is None:
        theirs.delete()
        return None
    last_tried = log[-1][0]
    theirs.exclude(word=last_tried).delete()
    values = {
        "card": standing.card.to_dict(),
        "due_at": midnight(standing.card.due.date()),
        "time_zone": timezone.get_current_timezone_name(),
        "success_days": standing.success_days,
        "mastered_at": standing.mastered_at,
        "states": [[day.isoformat(), state.value] for day, state in standing.states],
    }
    return theirs.update_or_create(learner=learner, word_id=last_tried, defaults=values)[0]


@receiver(authoring.rewritten)
def _regroup(was: dict[UUID, SameKey], **_: Any) -> None:
    """A rewritten word leaves the schedule of those that it was the same as, and joins another."""
    now = {word.same_key for word in Word.objects.filter(pk__in=was).select_related("lesson")}
    keys, counted = now | set(was.values()), Attempt.objects.decided()
    for learner in User.objects.filter(pk__in=counted.filter(word__in=was).values("learner")):
        tried = Word.objects.filter(pk__in=counted.filter(learner=learner).values("word"))
        touched = [word for word in tried.select_related("lesson") if word.same_key in keys]
        if any(word.pk not in was for word in touched):
            for word in {word.same_key: word for word in touched}.values():
                refresh(learner, word)


def same_words(learner: User, *words: Word) -> list[UUID]:
    """These words, and the same ones in every other lesson in which the learner has tried them."""
    tried = Word.objects.filter(pk__in=learner.attempts.values("word").distinct())
    rows = tried.order_by().values_list("pk", *key_fields())
    keys = {word.same_key for word in words}
    return list(
        {word.pk for word in words} | {pk for pk, *named in rows if same_key(*named) in keys}
    )


def of(learner: User) -> dict[SameKey, Schedule]:
    """The learner's schedules by `Word.same_key`, soonest due first."""
    schedules = Schedule.objects.filter(learner=learner).select_related("word__lesson")
    return {schedule.word.same_key: schedule for schedule in schedules.order_by("due_at")}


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
