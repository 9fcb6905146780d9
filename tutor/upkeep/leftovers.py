"""Removes what a kill or a full disk left behind, since it may hold a child's video."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from tutor.accounts.models import User
from tutor.media import outages
from tutor.upkeep import server_locks

# Longer than any job, or than the time between storing a file and saving its row.
GRACE = timedelta(hours=3)


def file_fields() -> Iterator[tuple[type[models.Model], models.FileField]]:
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, models.FileField):
                yield model, field


def clear_scratch_at_start() -> None:
    with server_locks.start_up_lock():
        if not server_locks.any_running():
            for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
                _remove(path)


def sweep(now: datetime) -> None:
    _remove_older(Path(settings.FILE_UPLOAD_TEMP_DIR), now - GRACE)
    _delete_unnamed_files(now - GRACE)


def _delete_unnamed_files(before: datetime) -> None:
    # A file older than the first account is another database's, and may be all that is left of it.
    founded = User.objects.aggregate(first=models.Min("created_at"))["first"] or timezone.now()
    stored, named = set(), set()
    for folder in {str(model._meta.model_name) for model, _field in file_fields()}:
        with suppress(FileNotFoundError):
            stored |= {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
    for model, field in file_fields():
        named |= set(model._base_manager.values_list(field.name, flat=True))
    for name in stored - named:
        with outages.carrying_on("Could not delete %s", name), suppress(FileNotFoundError):
            if founded - timedelta(seconds=1) <= default_storage.get_modified_time(name) < before:
                default_storage.delete(name)


def _remove_older(folder: Path, before: datetime) -> None:
    for path in folder.glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < before.timestamp():
                _remove(path)


def _remove(path: Path) -> None:
    with outages.carrying_on("Could not delete %s", path):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
