"""Two learners of one name who share an instructor each get a mark: "Ana (1)" and "Ana (2)".

`str(learner)` has the mark. It follows every change of a name, a class or an instructor.
"""

from itertools import count
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import m2m_changed, post_save
from django.dispatch import receiver

from tutor.accounts import alphabet
from tutor.accounts.models import Class, User

MARK_ROOM = 24  # for what was typed, leaving room for a number


@transaction.atomic
def tell_apart(learners: QuerySet[User]) -> None:
    """Mark whichever of these, and of those taught beside them, are not yet told apart."""
    pks = learners.values("pk")
    teachers = User.objects.filter(
        Q(taught_classes__learners__in=pks) | Q(reviewed_learners__in=pks)
    )
    for teacher in teachers.distinct():
        by_name: dict[str, list[tuple[UUID, str, str]]] = {}
        theirs = User.objects.taught_by(teacher).order_by("created_at", "username")
        for row in theirs.values_list("pk", "name", "mark"):
            by_name.setdefault(alphabet.plain(row[1]), []).append(row)
        for namesakes in by_name.values():
            if len(namesakes) > 1:
                _mark(namesakes)


def _mark(namesakes: list[tuple[UUID, str, str]]) -> None:
    """The first to have a mark keeps it, since it may be on a printed card."""
    taken, kept = {mark.casefold() for *_, mark in namesakes}, set()
    for pk, _name, mark in namesakes:
        if mark and mark.casefold() not in kept:
            kept.add(mark.casefold())
            continue
        stem = "" if mark.isdigit() else mark[:MARK_ROOM]
        numbered = (f"{stem} {number}".strip() for number in count(2 if stem else 1))
        new = next(each for each in numbered if each.casefold() not in taken)
        taken.add(new.casefold())
        User.objects.filter(pk=pk).update(mark=new)


@receiver(post_save, sender=User)
def _after_renaming(instance: User, created: bool, update_fields: Any, **_: Any) -> None:
    is_renamed = update_fields is None or {"name", "mark"} & update_fields
    if is_renamed and not created:
        tell_apart(User.objects.filter(pk=instance.pk))


@receiver(m2m_changed, sender=Class.learners.through)
@receiver(m2m_changed, sender=Class.instructors.through)
@receiver(m2m_changed, sender=User.reviewers.through)
def _after_joining(instance: User | Class, action: str, pk_set: set[UUID], **_: Any) -> None:
    if action == "post_add":
        joined = [instance.pk, *pk_set]  # people and classes, from either side of the link
        tell_apart(User.objects.filter(Q(pk__in=joined) | Q(classes__in=joined)))
