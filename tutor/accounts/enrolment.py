"""Making classes, and putting people in them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from django.db import models, transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutor.accounts import keeping
from tutor.accounts.models import Class, Consent, Role, User


class IfArchived(models.TextChoices):
    """What to do with a name that an archived learner of the class has."""

    LEAVE = "leave", gettext_lazy("Leave them archived")
    RESTORE = "restore", gettext_lazy("Restore them, with their progress")
    ADD = "add", gettext_lazy("Add a new learner with the same name")


@dataclass
class Outcome:
    added: list[User] = field(default_factory=list)
    restored: list[User] = field(default_factory=list)
    present: list[User] = field(default_factory=list)
    archived: list[User] = field(default_factory=list)


@transaction.atomic
def create_class(school_class: Class, *, instructor: User) -> Class:
    school_class.save()
    school_class.instructors.add(instructor)
    return school_class


@transaction.atomic
def enrol(learner: User, school_class: Class) -> None:
    learner.role = Role.LEARNER
    learner.save()
    school_class.learners.add(learner)


def members(school_class: Class, names: list[str]) -> list[User | None]:
    """For each name, the learner of the class who has it. A name listed twice is two learners."""
    unclaimed = defaultdict(list)
    for learner in sorted(school_class.learners.all(), key=lambda learner: learner.is_active):
        unclaimed[learner.name.casefold()].append(learner)
    return [left.pop() if (left := unclaimed[name.casefold()]) else None for name in names]


@transaction.atomic
def add_list(school_class: Class, names: list[str], if_archived: IfArchived) -> Outcome:
    """Enrol those not yet in the class."""
    outcome = Outcome()
    for name, member in zip(names, members(school_class, names), strict=True):
        if member and member.is_active:
            outcome.present.append(member)
        elif member and if_archived == IfArchived.LEAVE:
            outcome.archived.append(member)
        elif member and if_archived == IfArchived.RESTORE:
            set_archived(member, False)
            outcome.restored.append(member)
        else:
            learner = User(name=name, username=_free_username(name))
            learner.set_unusable_password()
            enrol(learner, school_class)
            outcome.added.append(learner)
    return outcome


def add_names(school_class: Class, names: list[str]) -> list[User]:
    return add_list(school_class, names, IfArchived.LEAVE).added


def record_parents_consent(learners: Iterable[User], *, by: User) -> None:
    """To video, and to sound where the microphone is on. It never undoes a withdrawal."""
    given_by = _("A parent or guardian")
    chosen = User.objects.filter(pk__in=[learner.pk for learner in learners])
    Consent.objects.bulk_create(
        [
            Consent(learner=learner, purpose=purpose, given_by=given_by, recorded_by=by)
            for learner, allowed in keeping.for_each(chosen).items()
            for purpose in allowed.to_ask
        ],
        ignore_conflicts=True,  # a second press
    )


@transaction.atomic
def move(learner: User, *, source: Class, target: Class) -> None:
    """Their attempts, progress and card go with them, and so does keeping no video."""
    if target.keeps_video and not source.keeps_video:
        learner.keeps_video = False
        learner.save(update_fields=["keeps_video"])
    source.learners.remove(learner)
    target.learners.add(learner)


def set_archived(subject: User | Class, archived: bool) -> None:
    subject.archived_at = timezone.now() if archived else None
    subject.save(update_fields=["archived_at"])


@transaction.atomic
def remove_instructor(school_class: Class, instructor: User) -> bool:
    """False, and no change, if that would leave the class with no one."""
    if not school_class.instructors.active().exclude(pk=instructor.pk).exists():
        return False
    school_class.instructors.remove(instructor)
    school_class.invitations.filter(invited_by=instructor, used_at=None).delete()
    return True


def _free_username(name: str) -> str:
    stem = User.normalize_username(slugify(name)[:40] or "learner")
    taken = set(User.objects.filter(username__startswith=stem).values_list("username", flat=True))
    candidates = (f"{stem}{number}" if number > 1 else stem for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
