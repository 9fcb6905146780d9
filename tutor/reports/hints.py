"""Which hints were given most often."""

from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy as _

from tutor.practice.models import Attempt, Decision

NAMES = {
    "close_lips": _("Close the lips"),
    "open_wider": _("Open wider"),
    "round_lips": _("Round the lips"),
    "lip_to_teeth": _("Lip to teeth"),
    "ending_missing": _("Ending missing"),
    "smaller": _("Smaller movements"),
    "quicker": _("Quicker"),
    "extra_movement": _("Extra movement at the end"),
}
SHOWN = 5


def commonest(attempts: QuerySet[Attempt]) -> list[tuple[str, int]]:
    """A hint that was given for an attempt since ruled right was not needed."""
    needed = attempts.exclude(decision=Decision.RIGHT)
    counts = needed.filter(hints__isnull=False).values_list("hints__kind").annotate(n=Count("*"))
    return [
        (str(NAMES.get(kind, kind)), n) for kind, n in counts.order_by("-n", "hints__kind")[:SHOWN]
    ]
