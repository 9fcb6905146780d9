import uuid
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.media.files import random_name
from tutor.practice.models.attempts import Attempt
from tutor.practice.models.results import GOOD_VIDEO
from tutor.practice.models.success import Decision


class RulingQuerySet(models.QuerySet["Ruling"]):
    def standing(self) -> Self:
        return self.filter(undone_at=None)

    def visible_to(self, user: User) -> Self:
        return self.filter(learner__in=User.objects.visible_to(user))


class Ruling(models.Model):
    """A person's judgement of an attempt. It sits beside the verdict and never replaces it."""

    Decision = Decision

    class Help(models.TextChoices):
        """How much help the instructor gave, from least to most."""

        NONE = "none", _("No help")
        CUE = "cue", _("A cue")
        MODEL = "model", _("After me")
        FULL = "full", _("Full help")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="rulings")
    # The attempt's, so that a learner's few rulings are found without reading their whole log.
    learner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    instructor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="rulings")
    decision = models.CharField(max_length=12, choices=Decision)
    reply = models.TextField(_("reply"), max_length=1000, blank=True)
    reply_video = models.FileField(upload_to=random_name, blank=True)
    # Both are from a session, and are empty where they were not recorded.
    help_given = models.CharField(max_length=8, choices=Help, blank=True)
    said_instead = models.CharField(_("said instead"), max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True, blank=True)
    # When it was undone, or replaced by another ruling.
    undone_at = models.DateTimeField(null=True, blank=True)
    undone_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    objects = RulingQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(name="ruling_by_learner", fields=["learner", "created_at"])]
        constraints = [
            models.UniqueConstraint(
                name="one_standing_ruling", fields=["attempt"], condition=models.Q(undone_at=None)
            )
        ]

    def __str__(self) -> str:
        return self.get_decision_display()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.learner_id = self.attempt.learner_id
        super().save(*args, **kwargs)
        standing = self.attempt.rulings.filter(undone_at=None)
        self.attempt.decision = standing.values_list("decision", flat=True).first() or ""
        self.attempt.save(update_fields=["decision"])


class ApprovedTakeQuerySet(models.QuerySet["ApprovedTake"]):
    def in_use(self) -> Self:
        """Undoing a ruling takes its approval with it. A flawed take is never in use."""
        return self.filter(
            retired_at=None,
            ruling__undone_at=None,
            ruling__decision=Ruling.Decision.RIGHT,
            ruling__attempt__flaw__in=GOOD_VIDEO,
        )

    def taught_by(self, user: User) -> Self:
        return self.filter(ruling__learner__in=User.objects.taught_by(user))


class ApprovedTake(models.Model):
    """An attempt ruled right, which the judge uses as that learner's own reference."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    ruling = models.OneToOneField(Ruling, models.CASCADE, related_name="approved_take")
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = ApprovedTakeQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.ruling.attempt)
