"""What other pages say about consent, and about how long videos last."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django import template
from django.db.models import Count, Min

from tutor.accounts import keeping
from tutor.accounts.models import Class, User
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt

register = template.Library()


@register.inclusion_tag("privacy/_expiring.html")
def expiry_warning(reviewer: User) -> dict[str, Any]:
    expiring = retention.expiring_unreviewed(reviewer)
    return expiring.aggregate(videos=Count("pk"), first=Min("video_expires_at"))


@register.filter
def term_end(learner: User) -> date | None:
    return retention.term_end(learner)


@register.inclusion_tag("privacy/_to_ask.html")
def consent_reminder(classes: Iterable[Class]) -> dict[str, Any]:
    counts = {
        each: sum(bool(one.to_ask) for one in keeping.for_each(each.learners.active()).values())
        for each in classes
    }
    return {"counts": {each: count for each, count in counts.items() if count}}


@register.inclusion_tag("privacy/_stopped_in_class.html")
def stopped_learners(school_class: Class) -> dict[str, Any]:
    learners = keeping.for_each(school_class.learners.active())
    return {"learners": [each for each, allowed in learners.items() if not allowed.practice]}


@register.filter
def is_stopped(learner: User) -> bool:
    return not keeping.allowed(learner).practice


@register.filter
def uses_microphone(user: User) -> bool:
    return keeping.allowed(user).microphone


@register.filter
def is_kept_by_its_pin(attempt: Attempt) -> bool:
    return retention.is_kept_by_its_pin(attempt)
