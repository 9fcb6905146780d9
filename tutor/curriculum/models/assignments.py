import uuid
from copy import copy
from datetime import date, timedelta
from typing import Any, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import Class, User
from tutor.curriculum.models.activities import Activity
from tutor.curriculum.models.lessons import Lesson
from tutor.curriculum.models.words import Word

GRACE = timedelta(days=7)  # after its date, for which a learner can still catch up; a guess
_KEPT = ("activities", "starts_on", "due_on", "tries", "days", "note")


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def for_learner(self, learner: User) -> Self:
        classes = Class.objects.active().filter(learners=learner)
        return self.filter(Q(learner=learner) | Q(school_class__in=classes))

    def homework(self) -> Self:
        unset = Q(due_on=None, tries=None, days=None, note="")
        return self.filter(lesson__archived_at=None).exclude(unset)

    def taught_by(self, user: User) -> Self:
        return self.filter(
            Q(learner__in=User.objects.taught_by(user))
            | Q(school_class__in=Class.objects.taught_by(user))
        )


class Assignment(models.Model):
    """A lesson given to a class or to one learner. A lone learner assigns to themselves."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="assignments")
    # Empty means the whole lesson.
    words = models.ManyToManyField(Word, related_name="assignments", blank=True)
    school_class = models.ForeignKey(
        Class, models.CASCADE, null=True, blank=True, related_name="assignments"
    )
    learner = models.ForeignKey(
        User, models.CASCADE, null=True, blank=True, related_name="assignments"
    )
    # Values of `Activity`. Empty means the lesson's own.
    activities = models.JSONField(default=list, blank=True)
    # Any of the next four makes it homework: so many tries a day, on so many days, by a date.
    due_on = models.DateField(_("due date"), null=True, blank=True)
    tries = models.PositiveSmallIntegerField(null=True, blank=True)
    days = models.PositiveSmallIntegerField(null=True, blank=True)
    note = models.TextField(blank=True)
    # The first day whose tries count. Without one, it is the day of assigning.
    starts_on = models.DateField(null=True, blank=True)
    # Homework that ended and was set anew, for reports: `_KEPT` of each, and `gave_way_on`.
    earlier = models.JSONField(default=list, blank=True, encoder=DjangoJSONEncoder)
    # Whether every day's run has some of its words, learned or not, as a goal's has.
    is_daily = models.BooleanField(default=False)
    assigned_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = AssignmentQuerySet.as_manager()

    gave_way_on: date | None = None  # set only on those from `all_homework`

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="assigned_to_a_class_or_a_learner",
                condition=Q(school_class=None, learner__isnull=False)
                | Q(school_class__isnull=False, learner=None),
            ),
            models.UniqueConstraint(
                name="assigned_to_class_once", fields=["lesson", "school_class"]
            ),
            models.UniqueConstraint(name="assigned_to_learner_once", fields=["lesson", "learner"]),
        ]

    def __str__(self) -> str:
        return f"{self.lesson} for {self.school_class or self.learner}"

    @property
    def to_do(self) -> list[str]:
        return list(self.activities or self.lesson.activities)

    @property
    def is_spoken(self) -> bool:
        """Answers in lipreading count as tries only where there is nothing to say."""
        return self.to_do != [Activity.WHICH_WORD]

    @property
    def is_homework(self) -> bool:
        return bool(self.due_on or self.tries or self.days or self.note)

    @property
    def first_day(self) -> date:
        return self.starts_on or timezone.localdate(self.created_at)

    @property
    def last_day(self) -> date:
        """The last whose tries count."""
        last = self.due_on + GRACE if self.due_on else date.max
        return min(last, self.gave_way_on - timedelta(days=1)) if self.gave_way_on else last

    @property
    def start_of_new_homework(self) -> date:
        """Homework that is still running keeps its tries. Earlier practice does not count."""
        today = timezone.localdate()
        return self.first_day if self.is_homework and today <= (self.due_on or today) else today

    @property
    def all_homework(self) -> list["Assignment"]:
        """The earlier ones, as copies that are not to be saved, and then the present one."""
        found = []
        for kept in self.earlier:
            found.append(past := copy(self))
            for name, value in kept.items():
                setattr(past, name, date.fromisoformat(value) if name.endswith("_on") else value)
        return [*found, self] if self.is_homework else found

    @transaction.atomic
    def change(self, **fields: Any) -> None:
        """Homework whose date has passed stays on record, if what follows starts after it."""
        same = Assignment.objects.filter(pk=self.pk)
        for was in same.select_for_update():
            was.starts_on = was.first_day
            starts_on = fields.get("starts_on") or was.starts_on
            if was.due_on and was.due_on < min(starts_on, timezone.localdate()):
                kept = {name: getattr(was, name) for name in _KEPT}
                fields["earlier"] = [*was.earlier, kept | {"gave_way_on": starts_on}]
        same.update(**fields)
