from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

REMEMBERED = timedelta(minutes=10)  # a guess at how long someone takes to press again


class SentFormQuerySet(models.QuerySet["SentForm"]):
    def recent(self) -> Self:
        return self.filter(sent_at__gt=timezone.now() - REMEMBERED)

    def old(self) -> Self:
        return self.filter(sent_at__lte=timezone.now() - REMEMBERED)


class SentForm(models.Model):
    """The last form that one person sent, and where it led. See `server.sending_twice`."""

    # Both are keyed digests, so the row holds nothing that was typed, and names no one.
    sender = models.CharField(max_length=64, primary_key=True)
    form = models.CharField(max_length=64)
    location = models.TextField()
    sent_at = models.DateTimeField(default=timezone.now)

    objects = SentFormQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.sent_at:%Y-%m-%d %H:%M}"
