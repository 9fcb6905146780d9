import uuid
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts import alphabet
from tutor.accounts.models.counts import Counts
from tutor.accounts.models.users import User


class ClassQuerySet(models.QuerySet["Class"]):
    def active(self) -> Self:
        return self.filter(archived_at=None)

    def taught_by(self, user: User) -> Self:
        return self.filter(instructors=user)


class Class(models.Model):
    """Learners taught together. All of its instructors have the same rights."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=150)
    instructors = models.ManyToManyField(User, related_name="taught_classes")
    learners = models.ManyToManyField(User, related_name="classes", blank=True)
    keeps_video = models.BooleanField(_("keep videos of attempts"), default=True)
    counts = models.CharField(max_length=8, choices=Counts, default=Counts.LIPS)
    term_ends_on = models.DateField(_("end of term"), null=True, blank=True)
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    objects = ClassQuerySet.as_manager()

    class Meta:
        ordering = [alphabet.by("name")]
        verbose_name_plural = "classes"

    def __str__(self) -> str:
        return self.name

    @property
    def uses_microphone(self) -> bool:
        return self.counts != Counts.LIPS
