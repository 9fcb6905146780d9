"""Which attempts become a learner's own lip references with no instructor's ruling."""

from django.utils import timezone

from tutor.practice.models import Attempt, MatchedTake, Result, Sound

FIRM_PROBABILITY = 0.9  # a guess, well above the listener's own threshold
MOST_FOR_A_WORD = 3  # the latest; as many as an instructor is asked to approve


def is_firm(attempt: Attempt) -> bool:
    """The listener judges only sound that is in time with the lips."""
    return (
        attempt.result == Result.MATCH
        and attempt.sound == Sound.MATCH
        and (attempt.sound_probability or 0) >= FIRM_PROBABILITY
        and not (attempt.flaw or attempt.is_trial)
    )


def consider(attempt: Attempt) -> None:
    if not is_firm(attempt):
        return
    MatchedTake.objects.create(attempt=attempt)
    in_use = MatchedTake.objects.in_use().filter(
        attempt__learner=attempt.learner_id, attempt__word=attempt.word_id
    )
    older = in_use.order_by("-attempt__created_at").values_list("pk", flat=True)[MOST_FOR_A_WORD:]
    MatchedTake.objects.filter(pk__in=list(older)).delete()


def set_retired(attempt: Attempt, retired: bool) -> None:
    """Does nothing if newer takes have replaced it meanwhile."""
    MatchedTake.objects.filter(attempt=attempt).update(
        retired_at=timezone.now() if retired else None
    )
