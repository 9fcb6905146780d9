from datetime import date

from django.db import models
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.curriculum.models import Word

MASTERY_DAYS = 3  # with a success, after which a word is learned; a guess


def stars(success_days: int, *, is_learned: bool) -> int:
    """One for each day with a success. The last is held only while it is learned."""
    return MASTERY_DAYS if is_learned else min(success_days, MASTERY_DAYS - 1)


class State(models.TextChoices):
    """A learner's word is in exactly one of these. `scheduling.replay` has the rule."""

    NOT_STARTED = "not_started", _("Not started")
    PRACTISING = "practising", _("Practising")
    NEEDS_HELP = "needs_help", _("Needs help")
    LEARNED = "learned", _("Learned")

    @classmethod
    def on(cls, day: date, states: list[list[str]]) -> "State":
        """At the end of that day, given a schedule's `states`."""
        until = day.isoformat()
        reached = [state for since, state in states if since <= until]
        return cls(reached[-1]) if reached else cls.NOT_STARTED


class Schedule(models.Model):
    """Where a learner stands with a word. It can be rebuilt from attempts and rulings.

    A word that is in several lessons has one schedule, which names the one last tried.
    """

    learner = models.ForeignKey(User, models.CASCADE, related_name="schedules")
    word = models.ForeignKey(Word, models.CASCADE, related_name="schedules")
    # The spaced-repetition scheduler's state.
    card = models.JSONField(default=dict)
    due_at = models.DateTimeField()
    success_days = models.PositiveIntegerField(default=0)
    # Empty unless the word is learned now.
    mastered_at = models.DateTimeField(null=True, blank=True)
    # [day, state] for each day that ended in a new state, so that a past report stays as it was.
    states = models.JSONField(default=list)
    # The zone in which its days were counted. It is rebuilt when the school's zone is another.
    time_zone = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [models.Index(name="schedule_due", fields=["learner", "due_at"])]
        constraints = [
            models.UniqueConstraint(name="one_schedule_for_each_word", fields=["learner", "word"])
        ]

    def __str__(self) -> str:
        return f"{self.word} for {self.learner}"

    @property
    def stars(self) -> int:
        return stars(self.success_days, is_learned=bool(self.mastered_at))
