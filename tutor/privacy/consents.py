"""Recording and withdrawing consent."""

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
    """Call it through `decisions.make`, which deletes what the consent covered."""
    Consent.objects.filter(pk=consent.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())
    retention.reschedule(consent.learner)


def unanswered(learner: User) -> list[Consent.Purpose]:
    """What goes on, in part, until someone says no: attempts are measured, and so is the voice."""
    answered = set(learner.consents.values_list("purpose", flat=True))
    purposes = [Consent.Purpose.RECORDING, Consent.Purpose.MICROPHONE]
    return [purpose for purpose in purposes if purpose not in answered]


def refuse(learner: User, *, purpose: str, by: User) -> None:
    """A record that no one gave, and that has ended. Call it through `decisions.make`."""
    learner.consents.create(purpose=purpose, recorded_by=by, withdrawn_at=timezone.now())
