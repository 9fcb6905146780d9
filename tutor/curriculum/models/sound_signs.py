import uuid
from typing import Self

from django.db import models
from django.db.models import Q

from tutor.accounts.models import User
from tutor.analysis import problems
from tutor.media.files import random_name


class SoundSignQuerySet(models.QuerySet["SoundSign"]):
    def visible_to(self, user: User) -> Self:
        """Their own, and those of the instructors of their classes."""
        instructors = User.objects.filter(
            taught_classes__learners=user, taught_classes__archived_at=None
        )
        return self.filter(Q(owner=user) | Q(owner__in=instructors.values("pk")))

    def ready(self) -> Self:
        return self.exclude(sign_clip="")


class SoundSign(models.Model):
    """An instructor's explanation of one sound, in sign language. Its clip is made as a word's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(User, models.CASCADE, related_name="sound_signs")
    symbol = models.CharField(max_length=2)  # in ARPAbet
    sign_clip = models.FileField(upload_to=random_name, blank=True)
    sign_upload = models.FileField(upload_to=random_name, blank=True)
    sign_problem = models.CharField(max_length=32, blank=True)

    objects = SoundSignQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="sound_is_signed_once_each", fields=["owner", "symbol"])
        ]

    def __str__(self) -> str:
        return self.symbol

    @property
    def sign_advice(self) -> str:
        return problems.advice(self.sign_problem) if self.sign_problem else ""
