"""The one meaning of success: a person's ruling where there is one, and otherwise the result.

Stars, the schedule, goals and every report read it from here.
"""

from functools import cache

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from tutor.practice.models.results import COUNTED_AS, Outcome, Result, Sound


class Decision(models.TextChoices):
    RIGHT = "right", _("Right")
    CLOSER = "closer", _("Closer")
    SOUND_WRONG = "sound_wrong", _("Lips right, sound wrong")
    NOT_YET = "not_yet", _("Not yet")


@cache
def counts_as(result: str, decision: str) -> Outcome:
    """A match is a success and no match a miss. `decision` is empty where no one has ruled."""
    if decision:
        return Outcome.MATCH if decision == Decision.RIGHT else Outcome.NO_MATCH
    return Result(result).counts_as


def counted_as(*outcomes: Outcome) -> Q:
    """`counts_as` for the database: the attempts that count as one of these."""
    results = [result for outcome in outcomes for result in COUNTED_AS[outcome]]
    decisions = [each for each in Decision if counts_as(Result.UNSURE, each) in outcomes]
    return Q(decision="", result__in=results) | Q(decision__in=decisions)


def sound_counts_as(outcome: str, *, of_word: str, decision: str) -> Sound:
    """How one sound counts, given its own verdict, the whole word's, and the ruling.

    In a word ruled right, every sound is right. In one ruled wrong where the listener heard nothing
    wrong, no one has said which sound it was, so none counts.
    """
    if decision == Decision.RIGHT:
        return Sound.MATCH
    if decision and outcome == Sound.MATCH and of_word != Sound.NO_MATCH:
        return Sound.UNSURE
    return Sound(outcome)


def percent(part: int, whole: int) -> int | None:
    """Halves round up, so that 5 of 8 is 63% on every page."""
    return int(100 * part / whole + 0.5) if whole else None
