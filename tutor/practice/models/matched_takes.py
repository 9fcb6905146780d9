from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef

from tutor.practice.models.attempts import Attempt
from tutor.practice.models.rulings import Ruling


class MatchedTakeQuerySet(models.QuerySet["MatchedTake"]):
    def unruled(self) -> Self:
        """A ruling outranks the sound. If it is "right", the take is an approved one instead."""
        return self.exclude(Exists(Ruling.objects.standing().filter(attempt=OuterRef("attempt"))))

    def in_use(self) -> Self:
        return self.unruled().filter(retired_at=None)


class MatchedTake(models.Model):
    """An attempt whose sound firmly matched, which the judge uses as the learner's own lips.

    The listener never uses one, or its mistakes would become its standard.
    """

    attempt = models.OneToOneField(
        Attempt, models.CASCADE, primary_key=True, related_name="matched_take"
    )
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = MatchedTakeQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.attempt)
