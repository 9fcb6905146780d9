"""Secret links. Only a digest of each token is stored."""

import uuid
from typing import Self

from django.db import models
from django.utils import timezone

from tutor.accounts import tokens
from tutor.accounts.models.classes import Class
from tutor.accounts.models.users import Role, User


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def opened_by(self, token: str) -> Self:
        return self.filter(
            token_digest=tokens.digest(token), used_at=None, expires_at__gt=timezone.now()
        )


class Invitation(models.Model):
    """A link that creates one account: the first, an instructor's or a reviewer's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    token_digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=16, choices=Role)
    is_first_account = models.BooleanField(default=False)
    # A reviewer reviews the learner who invited them.
    invited_by = models.ForeignKey(
        User, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    # An instructor joins this class as a co-instructor.
    school_class = models.ForeignKey(
        Class, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.get_role_display()


class SignInCardQuerySet(models.QuerySet["SignInCard"]):
    def working(self) -> Self:
        return self.filter(revoked_at=None, learner__archived_at=None).select_related("learner")


class SignInCard(models.Model):
    """A printed link that signs one learner in until it is revoked."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    token_digest = models.CharField(max_length=64, unique=True)
    learner = models.ForeignKey(User, models.CASCADE, related_name="cards")
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = SignInCardQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.learner)
