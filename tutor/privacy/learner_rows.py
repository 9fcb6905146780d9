"""Finds every row that is one learner's by following the database's own links, so that a new
table or column is exported and erased without being listed anywhere.
"""

from collections.abc import Iterator
from typing import Any

from django.db import DEFAULT_DB_ALIAS, models
from django.db.models.deletion import Collector
from django.db.models.fields.files import FieldFile

from tutor.accounts.models import User

BATCH = 200


class _EveryRow(Collector):
    def can_fast_delete(self, *args: Any, **kwargs: Any) -> bool:
        return False


def rows(learner: User) -> Iterator[models.Model]:
    """Their account and all that would be deleted with it, table by table."""
    collector = _EveryRow(DEFAULT_DB_ALIAS)
    collector.collect([learner], fail_on_restricted=False)
    for model, found in collector.data.items():
        keys = sorted(row.pk for row in found)
        for first in range(0, len(keys), BATCH):
            yield from model._base_manager.filter(pk__in=keys[first : first + BATCH])


def files(row: models.Model) -> list[FieldFile]:
    fields = [field for field in row._meta.concrete_fields if isinstance(field, models.FileField)]
    return [file for field in fields if (file := getattr(row, field.name))]
