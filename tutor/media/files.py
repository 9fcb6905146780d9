"""Naming, copying and deleting stored files."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models.fields.files import FieldFile

from tutor.media import outages

PLAYABLE_TYPES = {
    ".mp4": "video/mp4",
    ".wav": "audio/wav",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
}


def random_name(instance: models.Model, filename: str) -> str:
    """An `upload_to` that keeps nothing of the user's file name but a known suffix."""
    suffix = Path(filename).suffix.lower()
    known_suffix = suffix if suffix in PLAYABLE_TYPES else ""
    return f"{instance._meta.model_name}/{uuid.uuid4().hex}{known_suffix}"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder)


@contextmanager
def local_copy(file: FieldFile) -> Iterator[Path]:
    """A stored file on this machine's disk, alone in a folder that is then removed."""
    with scratch_folder() as folder:
        path = folder / "source"
        with file.open("rb"), path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        yield path


def copy(source: FieldFile, target: FieldFile) -> None:
    """A stored file belongs to one row, so another row gets a copy. That row is not saved."""
    if source.name:
        with source.storage.open(source.name) as file:
            target.save(source.name, file, save=False)


def delete_on_commit(file: FieldFile) -> None:
    """Remove the stored file once the row that named it is safely changed."""
    if file.name:
        transaction.on_commit(partial(delete_or_leave, file.name))


def delete_or_leave(name: str) -> None:
    """For a file that no row names. If it cannot go now, the hourly sweep tries again."""
    with outages.carrying_on("Could not delete the stored file %s", name):
        default_storage.delete(name)


@contextmanager
def on_disk(upload: File) -> Iterator[Path]:
    """An upload as a file that a worker can open, alone in a folder that is then removed."""
    with scratch_folder() as folder:
        path = folder / "source"
        with path.open("wb") as copy:
            copy.writelines(upload.chunks())
        yield path


def scratch_file() -> IO[bytes]:
    """A nameless file that is gone once it is closed."""
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)
