from django.db import models

from tutor.practice.models.attempts import Attempt
from tutor.practice.models.results import Sound


class AttemptSound(models.Model):
    """How one sound of the word went. An attempt has all of its word's sounds, or none."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="sounds", db_index=False)
    index = models.PositiveSmallIntegerField()  # among the sounds that `phonetics.sounds` gives
    symbol = models.CharField(max_length=2)  # in ARPAbet
    place = models.CharField(max_length=8)  # in its word: "start", "middle" or "end"
    outcome = models.CharField(max_length=12, choices=Sound)
    score = models.FloatField()  # from 0 to 1
    # Where it did not match: the symbol that was heard in its place, or "" if it was left out.
    heard_as = models.CharField(max_length=2, null=True, blank=True)  # noqa: DJ001
    time = models.FloatField()  # in seconds of the attempt

    class Meta:
        ordering = ["index"]
        constraints = [
            models.UniqueConstraint(name="sounds_are_in_order", fields=["attempt", "index"])
        ]

    def __str__(self) -> str:
        return self.symbol
