from django.db import models

from tutor.practice.models.attempts import Attempt


class Hint(models.Model):
    """A hint as it was given. `kind` is a stable code; the wording is chosen when it is shown."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="hints")
    # The order in which an attempt's hints are shown, from 0.
    rank = models.PositiveSmallIntegerField(default=0)
    kind = models.CharField(max_length=32)
    # The moment that it concerns, in seconds of the attempt, and the sound if that is known.
    start = models.FloatField(null=True, blank=True)
    end = models.FloatField(null=True, blank=True)
    # Where in the word: "start", "middle" or "end". It stores `lipmodel.Hint.position`.
    place = models.CharField(max_length=8, blank=True)
    sound_index = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["rank"]
        constraints = [
            models.UniqueConstraint(name="hints_are_in_order", fields=["attempt", "rank"])
        ]

    def __str__(self) -> str:
        return self.kind
