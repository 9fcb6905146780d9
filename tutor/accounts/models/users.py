import uuid
from typing import Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts import alphabet
from tutor.accounts.models.counts import Counts
from tutor.accounts.models.looks import Look, Skin


class Role(models.TextChoices):
    INSTRUCTOR = "instructor", _("Instructor")
    LEARNER = "learner", _("Learner")
    LONE_LEARNER = "lone_learner", _("Learner on their own")
    REVIEWER = "reviewer", _("Reviewer")


class UserQuerySet(models.QuerySet["User"]):
    def active(self) -> Self:
        return self.filter(archived_at=None)

    def lock(self, pk: uuid.UUID) -> None:
        """Until the transaction ends, others who ask for this person's lock wait."""
        self.select_for_update(no_key=True).only("pk").get(pk=pk)

    def taught_by(self, user: "User") -> Self:
        """Learners in this person's classes, and lone learners who invited them to review."""
        taught = User.objects.filter(Q(classes__instructors=user) | Q(reviewers=user))
        return self.filter(pk__in=taught.values("pk"))

    def visible_to(self, user: "User") -> Self:
        themselves = self.filter(pk=user.pk)
        return themselves if user.role == Role.LEARNER else themselves | self.taught_by(user)


class BaseManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Tablets capitalise the first letter of whatever is typed.
        return self.get(username=User.normalize_username(username or ""))


UserManager = BaseManager.from_queryset(UserQuerySet)


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=150)
    # Tells them from another learner of the same name: see `namesakes`.
    mark = models.CharField(max_length=30, blank=True)
    username = models.CharField(
        _("username"),
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": _("Someone has this username already. Choose another.")},
    )
    role = models.CharField(max_length=16, choices=Role)
    reviewers = models.ManyToManyField(
        "self", symmetrical=False, related_name="reviewed_learners", blank=True
    )
    keeps_video = models.BooleanField(_("keep videos of attempts"), default=True)
    # Empty for one who follows their classes. `keeping.allowed` has what holds for them now.
    counts = models.CharField(max_length=8, choices=Counts, blank=True)
    # Empty until someone chooses: see `shown_look`.
    look = models.CharField(max_length=8, choices=Look, blank=True)
    skin = models.PositiveSmallIntegerField(choices=Skin, default=Skin.TAN)
    # Empty for the language of their browser. See `languages`.
    language = models.CharField(max_length=8, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = [alphabet.by("name"), "username"]
        constraints = [
            models.CheckConstraint(name="user_has_a_role", condition=Q(role__in=Role.values)),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.mark})" if self.mark else self.name

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).lower()

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """Archiving someone refuses their sign-in and ends their sessions."""
        return self.archived_at is None

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR

    @property
    def is_learner(self) -> bool:
        return self.role in (Role.LEARNER, Role.LONE_LEARNER)

    @property
    def shown_look(self) -> str:
        """Unless it was chosen, playful for a learner in a class and plain for everyone else."""
        return self.look or (Look.PLAYFUL if self.role == Role.LEARNER else Look.PLAIN)

    @property
    def writes_lessons(self) -> bool:
        return self.role in (Role.INSTRUCTOR, Role.LONE_LEARNER)

    @property
    def reviews_attempts(self) -> bool:
        return self.role in (Role.INSTRUCTOR, Role.REVIEWER)
