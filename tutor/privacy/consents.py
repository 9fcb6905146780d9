"""Recording and withdrawing consent, and what follows from each."""

from datetime import date

from django.db import transaction
from django.utils import timezone

from tutor.accounts.models import Consent, User
from tutor.practice.attempts import retention


@transaction.atomic
def record(
    learner: User, *, purposes: list[str], given_by: str, by: User, ends_on: date | None = None
) -> None:
    """A new record takes the place of a standing one, which stays in the history."""
    standing = learner.consents.filter(purpose__in=purposes, withdrawn_at=None)
    standing.update(withdrawn_at=timezone.now())
    for purpose in purposes:
        last_day = ends_on if purpose == Consent.Purpose.KEEP_FOR_TERM else None
        learner.consents.create(
            purpose=purpose, given_by=given_by, recorded_by=by, ends_on=last_day
        )
    retention.reschedule(learner)


def withdraw(consent: Consent) -> None:
    """Videos that were kept only by this consent go at once."""
    if not Consent.objects.filter(pk=consent.pk, withdrawn_at=None).update(
        withdrawn_at=timezone.now()
    ):
        return
    retention.reschedule(consent.learner)
    videos = retention.with_video().filter(learner=consent.learner)
    if consent.purpose == Consent.Purpose.KEEP_FOR_TERM:
        videos = videos.filter(video_expires_at__lte=timezone.now())
    retention.delete_videos(videos)
