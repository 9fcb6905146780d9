import uuid

from django.db import models
from django.utils import timezone

from tutor.accounts.models import User


class Run(models.Model):
    """One sitting of practice, with the words planned for it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    learner = models.ForeignKey(User, models.CASCADE, related_name="runs")
    word_ids = models.JSONField(default=list)
    # They follow the words. Each is a kind of exercise and a lesson's id, with a space between.
    exercises = models.JSONField(default=list)
    # Each word and exercise that was assigned when it was last planned, and whether that one
    # joined it after it had begun.
    offered = models.JSONField(null=True, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.learner}, {self.started_at:%Y-%m-%d %H:%M}"
