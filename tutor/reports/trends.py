"""A learner's match rate over time, with a mark wherever what it is measured against changed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from uuid import UUID

from django.db.models import Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tutor.accounts.models import User
from tutor.curriculum.models import Take
from tutor.practice.models import ApprovedTake, Attempt
from tutor.reports.periods import Period
from tutor.reports.tallies import Tally

MOST_POINTS = 31
# The plot's edges: across in percent of the chart's width, and down in pixels.
LEFT, RIGHT, TOP, BOTTOM = 0, 100, 50, 190


@dataclass(frozen=True)
class Change:
    letter: object
    label: object
    height: int  # each kind has its own line above the plot


REFERENCES = Change(pgettext_lazy("chart mark", "R"), _("References changed"), 12)
APPROVED = Change(pgettext_lazy("chart mark", "A"), _("Approved takes changed"), 26)
MODEL = Change(pgettext_lazy("chart mark", "M"), _("Judging model changed"), 40)
CHANGES = (REFERENCES, APPROVED, MODEL)


@dataclass
class Point:
    first: date
    last: date
    x: str
    tally: Tally = field(default_factory=Tally)
    changes: list[Change] = field(default_factory=list)

    @property
    def y(self) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * (self.tally.percent or 0) / 100:.1f}"


class Trend:
    """One point a day, or one for each week or run of weeks in a longer period."""

    def __init__(
        self, period: Period, days: dict[date, Tally], changes: Iterable[tuple[datetime, Change]]
    ) -> None:
        step = 1 if period.days <= MOST_POINTS else 7 * math.ceil(period.days / 7 / MOST_POINTS)
        count = math.ceil(period.days / step)
        self.points = [
            Point(
                first := period.first + timedelta(days=index * step),
                min(first + timedelta(days=step - 1), period.last),
                x=f"{LEFT + (RIGHT - LEFT) * (index + 0.5) / count:.2f}%",
            )
            for index in range(count)
        ]
        for day, tally in days.items():
            point = self.points[(day - period.first).days // step]
            point.tally = Tally.of([point.tally, tally])
        for time, change in changes:
            if period.start <= time < period.end:
                point = self.points[(timezone.localdate(time) - period.first).days // step]
                point.changes = [c for c in CHANGES if c is change or c in point.changes]

    @property
    def rated(self) -> list[Point]:
        return [point for point in self.points if point.tally.decided]

    @property
    def lines(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.rated))

    @property
    def listed(self) -> list[Point]:
        return [point for point in self.points if point.tally.attempts or point.changes]

    @property
    def legend(self) -> list[Change]:
        return [c for c in CHANGES if any(c in point.changes for point in self.points)]


def changes(
    learner: User, period: Period, word_ids: Iterable[UUID], attempts: QuerySet[Attempt]
) -> Iterator[tuple[datetime, Change]]:
    """When the references of these words, the learner's approved takes or the model changed."""
    own = Attempt.objects.counted().filter(learner=learner)
    first_try = own.filter(word=OuterRef("reference__word")).order_by("created_at")
    takes = Take.objects.filter(
        _since(period, "created_at", "retired_at", "reference__retired_at"),
        reference__word__in=word_ids,
        reference__status="ready",
        reference__is_imagined=False,
    ).annotate(first_try=Subquery(first_try.values("created_at")[:1]))
    for tried, *times in takes.values_list(
        "first_try", "created_at", "retired_at", "reference__retired_at"
    ):
        yield from ((time, REFERENCES) for time in times if time and time > tried)

    fields = ("created_at", "retired_at", "ruling__undone_at")
    approved = ApprovedTake.objects.filter(_since(period, *fields), ruling__learner=learner)
    for moments in approved.values_list(*fields):
        yield from ((time, APPROVED) for time in moments if time)

    earlier = own.usable().filter(created_at__lt=period.start).order_by("-created_at")
    previous = earlier.values_list("model_version", flat=True).first()
    versions = attempts.filter(probability__isnull=False).values_list("model_version")
    for version, time in versions.annotate(first=Min("created_at")).order_by("first"):
        if previous not in (None, version):
            yield time, MODEL
        previous = version


def _since(period: Period, *fields: str) -> Q:
    return Q(*((f"{name}__gte", period.start) for name in fields), _connector=Q.OR)
