import uuid
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User


class SessionQuerySet(models.QuerySet["Session"]):
    def taught_by(self, user: User) -> Self:
        return self.filter(learner__in=User.objects.taught_by(user))


class Session(models.Model):
    """An instructor and a learner at one screen. Its attempts are in the log like any others."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    learner = models.ForeignKey(User, models.CASCADE, related_name="sessions")
    instructor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    uses_camera = models.BooleanField(default=True)
    notes = models.TextField(_("notes"), max_length=4000, blank=True)

    objects = SessionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.learner}, {self.started_at:%Y-%m-%d %H:%M}"

    @property
    def is_open(self) -> bool:
        """One that nobody ended ends with its day."""
        return not self.ended_at and timezone.localdate(self.started_at) == timezone.localdate()
