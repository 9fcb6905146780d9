"""One learner's data as a zip file. No name inside it comes from what anyone typed."""

import shutil
import time
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from tutor.accounts.models import User
from tutor.curriculum.models import PreparedTake, Word
from tutor.media import files
from tutor.practice.attempts import retention
from tutor.privacy import export_page, learner_rows

FORMAT, VERSION = "lip-tutor-learner", 1
# Secrets, and files that still have the camera's metadata.
LEFT_OUT = {"password", "token_digest", "upload", "sign_upload"}


def write(learner: User, target: IO[bytes]) -> None:
    waiting = unprepared_videos(learner)
    with zipfile.ZipFile(target, "w") as archive:
        # A zip takes one file at a time, and describing the rows adds those that they name.
        with files.scratch_file() as described:
            described.writelines(text.encode() for text in _describe(learner, archive))
            described.seek(0)
            with _compressed(archive, "learner.json") as member:
                shutil.copyfileobj(described, member)
        page = export_page.render(learner, stored=set(archive.namelist()), waiting=waiting)
        with _compressed(archive, "index.html") as member:
            member.writelines(text.encode() for text in page)
        about = _("Unzip this folder and open index.html. It says which video is which.") + "\n\n"
        about += _(
            "This is what Lip Tutor holds about one learner. learner.json lists their account, "
            "consent, attempts, results and replies, and names each file. Its table attemptsound "
            "says how each sound of a word went. The .mp4 files are videos, with their sound where "
            "that was kept. The .npz files are lip tracks: measurements, not video. Those in "
            "takespeech/ are the sound of the examples in their own lessons."
        )
        if waiting:
            about += "\n\n" + _("Videos left out, as they were still being prepared: %d") % waiting
        archive.writestr("README.txt", about)


def unprepared_videos(learner: User) -> int:
    """How many an export would leave out, since they still have the camera's metadata."""
    return retention.current().filter(learner=learner, video="").count()


def _describe(learner: User, archive: zipfile.ZipFile) -> Iterator[str]:
    """learner.json in pieces, with a row on each line, so that it is never all in memory."""
    encode = DjangoJSONEncoder(ensure_ascii=False).encode
    asked = models.Q(pk__in=learner.rounds.values("questions__word"))
    words = Word.objects.filter(models.Q(pk__in=learner.attempts.values("word")) | asked)
    head = {
        "format": FORMAT,
        "version": VERSION,
        "words": {str(pk): text for pk, text in words.values_list("pk", "text")},
        "classes": {str(pk): name for pk, name in learner.classes.values_list("pk", "name")},
    }
    yield encode(head).removesuffix("}") + ', "tables": {'
    # A prepared take only repeats a part of its reference's track.
    rows = (row for row in learner_rows.rows(learner) if not isinstance(row, PreparedTake))
    for table, (meta, its) in enumerate(groupby(rows, lambda row: row._meta)):
        fields = [field for field in meta.concrete_fields if field.name not in LEFT_OUT]
        yield f"{',' if table else ''}\n{encode(meta.model_name)}: ["
        for number, row in enumerate(its):
            values = {field.name: _value(row, field, archive) for field in fields}
            yield f"{',' if number else ''}\n {encode(values)}"
        yield "\n]"
    yield "}}\n"


def _compressed(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    member = zipfile.ZipInfo(name, time.localtime()[:6])
    member.compress_type = zipfile.ZIP_DEFLATED
    return archive.open(member, "w")


def _value(row: models.Model, field: models.Field, archive: zipfile.ZipFile) -> Any:
    value = field.value_from_object(row)
    if isinstance(value, FieldFile):
        return _add_file(value, archive)
    if isinstance(value, bytes | memoryview):
        name = f"{row._meta.model_name}/{row.pk}-{field.name}.npz"
        archive.writestr(name, bytes(value))
        return name
    return value


def _add_file(file: FieldFile, archive: zipfile.ZipFile) -> str | None:
    if not file.name:
        return None
    try:
        with file.open("rb"), archive.open(file.name, "w", force_zip64=True) as member:
            shutil.copyfileobj(file, member)
    except FileNotFoundError:  # it has just expired
        return None
    return file.name
