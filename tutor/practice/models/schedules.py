from django.db import models

from tutor.accounts.models import User
from tutor.curriculum.models import Word


class Schedule(models.Model):
    """Where a learner stands with a word. It can be rebuilt from attempts and rulings."""

    learner = models.ForeignKey(User, models.CASCADE, related_name="schedules")
    word = models.ForeignKey(Word, models.CASCADE, related_name="schedules")
    # The spaced-repetition scheduler's state.
    card = models.JSONField(default=dict)
    due_at = models.DateTimeField()
    success_days = models.PositiveIntegerField(default=0)
    mastered_at = models.DateTimeField(null=True, blank=True)
    # The zone in which its days were counted. It is rebuilt when the school's zone is another.
    time_zone = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [models.Index(name="schedule_due", fields=["learner", "due_at"])]
        constraints = [
            models.UniqueConstraint(name="one_schedule_for_each_word", fields=["learner", "word"])
        ]

    def __str__(self) -> str:
        return f"{self.word} for {self.learner}"
