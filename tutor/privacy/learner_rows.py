"""Finds every row that is one learner's by following the database's own links, so that a new
table or column is exported and erased without being listed anywhere.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models.fields.files import FieldFile

from tutor.accounts.models import User

BATCH = 200

Keys = dict[type[models.Model], set[Any]]


def rows(learner: User) -> Iterator[models.Model]:
    """Their account and all that would be deleted with it, table by table, a batch at a time."""
    keys: Keys = defaultdict(set)
    _collect(User, {learner.pk}, keys)
    for model in list(keys):
        for batch in _batches(keys.pop(model)):
            yield from model._base_manager.filter(pk__in=batch)


def _collect(model: type[models.Model], new: set[Any], keys: Keys) -> None:
    """Django's own collector would hold every row, and this holds only their keys."""
    keys[model] |= new
    for link in model._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.CASCADE:
            other: Any = link.related_model
            found = set()
            for batch in _batches(new):
                linked = other._base_manager.filter(**{f"{link.field.name}__pk__in": batch})
                found.update(linked.order_by().values_list("pk", flat=True))
            found -= keys.get(other, set())
            if found:
                _collect(other, found, keys)


def _batches(keys: set[Any]) -> Iterator[list[Any]]:
    ordered = sorted(keys)
    return (ordered[first : first + BATCH] for first in range(0, len(ordered), BATCH))


def files(row: models.Model) -> list[FieldFile]:
    fields = [field for field in row._meta.concrete_fields if isinstance(field, models.FileField)]
    return [file for field in fields if (file := getattr(row, field.name))]
