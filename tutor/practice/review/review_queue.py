"""Which attempts are worth an instructor's time."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from tutor.accounts.models import User
from tutor.practice.models import COUNTED_AS, Attempt, Outcome, Ruling

# Both are guesses at what an instructor has time for.
MOST_WAITING = 20
UNSURE_WITHIN = timedelta(days=14)


def learners_of(reviewer: User) -> list[User]:
    return list(User.objects.active().taught_by(reviewer))


def waiting(learners: Iterable[User]) -> list[Attempt]:
    """What learners sent, oldest first, then the latest unsure attempt of each learner and word.

    A ruling on an attempt settles the unsure ones of that word that were made before that attempt.
    """
    theirs = Q(learner__in=[learner.pk for learner in learners])
    attempts = Attempt.objects.counted().filter(theirs).select_related("learner", "word__lesson")
    rulings = Ruling.objects.standing()
    sent = list(
        attempts.usable()
        .filter(sent_for_review_at__isnull=False)
        .exclude(Exists(rulings.filter(attempt=OuterRef("pk"))))
        .order_by("sent_for_review_at")[:MOST_WAITING]
    )
    now = timezone.now()
    since = now - UNSURE_WITHIN
    recent = Q(created_at__range=(since, now))
    ruled = rulings.filter(theirs, recent).values_list("learner", "attempt__word")
    latest_ruled = ruled.annotate(Max("attempt__created_at"))
    settled = {(learner, word): max(time, since) for learner, word, time in latest_ruled}
    settled |= {(attempt.learner_id, attempt.word_id): now for attempt in sent}

    unsure = attempts.filter(recent, result__in=COUNTED_AS[Outcome.UNSURE]).order_by("-created_at")
    chosen: list[UUID] = []
    rows = unsure.values_list("pk", "learner", "word", "created_at")
    for pk, learner, word, time in rows.iterator(chunk_size=5 * MOST_WAITING):
        if len(sent) + len(chosen) == MOST_WAITING:
            break
        if time > settled.get((learner, word), since):
            chosen.append(pk)
            settled[learner, word] = now
    found = Attempt.objects.select_related("learner", "word__lesson").in_bulk(chosen)
    return sent + [found[pk] for pk in chosen]
