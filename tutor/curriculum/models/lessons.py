import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import Class, Role, User
from tutor.curriculum.models.activities import only_saying


def _assigned_to(learner: User) -> Q:
    # Joins in place of subqueries, which Django is slow to nest. Every learner's page runs this.
    assigned = Lesson.objects.filter(
        Q(assignments__learner=learner)
        | Q(
            assignments__school_class__learners=learner, assignments__school_class__archived_at=None
        )
    )
    return Q(pk__in=assigned.values("pk"))


class LessonQuerySet(models.QuerySet["Lesson"]):
    def active(self) -> Self:
        return self.filter(archived_at=None)

    def starters(self) -> Self:
        return self.filter(owner=None)

    def assigned_to(self, learner: User) -> Self:
        return self.filter(_assigned_to(learner))

    def editable_by(self, user: User) -> Self:
        """A change reaches everyone who has the lesson, so it takes teaching them all.

        One that no one has is its owner's. See also `authoring.may_assign`.
        """
        classes = Class.objects.active().exclude(instructors=user)
        learners = User.objects.active().exclude(classes__instructors=user).exclude(pk=user.pk)
        others = Lesson.objects.filter(
            Q(assignments__school_class__in=classes) | Q(assignments__learner__in=learners)
        )
        return self.usable_by(user).exclude(owner=None).exclude(pk__in=others.values("pk"))

    def usable_by(self, user: User) -> Self:
        """What they may open, copy and export: their own, their learners', and the starters."""
        taught = Lesson.objects.filter(
            Q(assignments__school_class__instructors=user)
            | Q(assignments__learner__classes__instructors=user)
        )
        return self.filter(Q(owner=user) | Q(owner=None) | Q(pk__in=taught.values("pk")))

    def visible_to(self, user: User) -> Self:
        """Starters, their own, those assigned to them, and those of the learners they teach."""
        theirs = Q(owner=user) | Q(owner=None) | _assigned_to(user)
        if user.role == Role.LEARNER:  # who teaches no one
            return self.filter(theirs)
        learners = User.objects.taught_by(user)
        taught = Lesson.objects.filter(
            Q(assignments__school_class__instructors=user)
            | Q(assignments__learner__in=learners)
            | Q(owner__in=learners)
        )
        return self.filter(theirs | Q(pk__in=taught.values("pk")))


class Lesson(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(_("title"), max_length=150)
    # A BCP 47 tag such as "en-GB", or empty if unknown.
    language = models.CharField(_("language"), max_length=35, blank=True)
    # A starter lesson ships with the app. It has a key, and no owner.
    owner = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="lessons")
    starter_key = models.SlugField(blank=True)
    # The learner for whose goal it was made. Its title and words may name them and their family.
    made_for = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    # Values of `Activity`: what its learners do, unless their assignment says otherwise.
    activities = models.JSONField(default=only_saying)
    # Set from a change of takes until their warnings and look-alikes have been worked out again.
    unchecked_since = models.DateTimeField(null=True, blank=True)
    position = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    objects = LessonQuerySet.as_manager()

    class Meta:
        ordering = ["position", "created_at"]
        constraints = [
            models.CheckConstraint(
                name="lesson_is_owned_or_a_starter",
                condition=Q(owner__isnull=False, starter_key="")
                | (Q(owner=None) & ~Q(starter_key="")),
            ),
            models.UniqueConstraint(
                name="starter_key_is_unique", fields=["starter_key"], condition=Q(owner=None)
            ),
        ]

    def __str__(self) -> str:
        return self.title
