"""What other pages say about how long videos last."""

from datetime import date
from typing import Any

from django import template
from django.db.models import Count, Min

from tutor.accounts.models import User
from tutor.practice.attempts import retention

register = template.Library()


@register.inclusion_tag("privacy/_expiring.html")
def expiry_warning(reviewer: User) -> dict[str, Any]:
    expiring = retention.expiring_unreviewed(reviewer)
    return expiring.aggregate(videos=Count("pk"), first=Min("video_expires_at"))


@register.filter
def term_end(learner: User) -> date | None:
    return retention.term_end(learner)
