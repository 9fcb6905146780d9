"""Turns a stored lesson into a manifest and its files, and those into a new lesson."""

import io
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum import authoring, overview, pictures, signing
from tutor.curriculum.models import Lesson, Reference, SoundSign, Take, Word
from tutor.curriculum.sharing import manifest, pairs
from tutor.curriculum.sharing.manifest import BadLesson, Manifest, ReferenceEntry, WordEntry

MOST_TRACK_BYTES = 32 * 2**20

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Contents:
    manifest: Manifest
    files: dict[str, Opener]  # by the names that the manifest gives them
    is_named_by_files: bool = False  # so that a word with no usable video is no word


def of(lesson: Lesson) -> Contents:
    """Its current words, references and takes. Nothing about any learner."""
    files: dict[str, Opener] = {}

    def add(suffix: str, opener: Opener) -> str:
        name = f"files/{len(files) + 1}{suffix}"
        files[name] = opener
        return name

    def stored(file: FieldFile) -> str:
        if not file.name:
            return ""
        return add(PurePosixPath(file.name).suffix, partial(file.storage.open, file.name))

    words = []
    for state in overview.finished_states(lesson):
        word = state.word
        entry = WordEntry(
            **manifest.values(word, manifest.WORD_FIELDS),
            picture=stored(word.picture),
            sign_clip=stored(word.sign_clip),
        )
        for reference in dict.fromkeys(take.reference for take in state.takes):
            video = stored(reference.video)
            track = "" if video else add(".track", partial(io.BytesIO, bytes(reference.track)))
            takes = [(take.start, take.end) for take in reference.takes.all()]
            entry.references.append(ReferenceEntry(reference.speaker.name, video, track, takes))
        words.append(entry)
    fields = manifest.values(lesson, manifest.LESSON_FIELDS)
    described = Manifest(manifest.FORMAT, manifest.VERSION, lesson.title, words, **fields)
    described.sound_signs = {sign.symbol: stored(sign.sign_clip) for sign in signing.of(lesson)}
    described.pairs = pairs.of(lesson)
    return Contents(described, files)


def store(contents: Contents, *, owner: User) -> Lesson:
    """A new lesson whose references wait to be processed. It is stored whole or not at all."""
    with ExitStack() as undo:
        # Files come first, so that the database is not locked while they are written.
        drafts = [_draft(entry, contents, undo) for entry in contents.manifest.words]
        signs = _new_signs(contents, owner, undo)
        with transaction.atomic():
            SoundSign.objects.bulk_create(signs, ignore_conflicts=True)
            fields = manifest.values(contents.manifest, manifest.LESSON_FIELDS)
            lesson = authoring.create_lesson(contents.manifest.title, owner=owner, **fields)
            Lesson.objects.filter(pk=lesson.pk).update(unchecked_since=timezone.now())
            for position, (word, references) in enumerate(drafts):
                word.lesson, word.position = lesson, position
                word.save()
                for reference, entry in references:
                    reference.speaker = authoring.speaker_named(entry.speaker, owner=owner)
                    reference.save()
                    Take.objects.bulk_create(
                        Take(reference=reference, start=start, end=end)
                        for start, end in entry.takes
                    )
            pairs.give(lesson, contents.manifest.pairs)
        undo.pop_all()
    return lesson


def _draft(
    entry: WordEntry, contents: Contents, undo: ExitStack
) -> tuple[Word, list[tuple[Reference, ReferenceEntry]]]:
    save = partial(_save, contents, undo)
    word = Word(**manifest.values(entry, manifest.WORD_FIELDS))
    word.is_provisional = contents.is_named_by_files
    try:
        save(word.picture, entry.picture, pictures.shrunk)
    except ValidationError as error:
        raise BadLesson(f"“{entry.text}”: {error.messages[0]}") from None
    save(word.sign_upload, entry.sign_clip)
    references = []
    for described in entry.references:
        reference = Reference(word=word)
        save(reference.upload, described.video)
        if described.track:
            with contents.files[described.track]() as stream:
                reference.track = stream.read(MOST_TRACK_BYTES)
        references.append((reference, described))
    return word, references


def _as_upload(stream: IO[bytes]) -> File:
    return File(stream, name="upload")


def _save(
    contents: Contents,
    undo: ExitStack,
    field: FieldFile,
    name: str,
    read: Callable[[IO[bytes]], File] = _as_upload,
) -> None:
    if name:
        with contents.files[name]() as stream:
            file = read(stream)
            field.save(str(file.name), file, save=False)
        undo.callback(field.storage.delete, str(field.name))


def _new_signs(contents: Contents, owner: User, undo: ExitStack) -> list[SoundSign]:
    """The importer's own explanation of a sound is never replaced."""
    own = set(owner.sound_signs.values_list("symbol", flat=True))
    signs = []
    for symbol, name in contents.manifest.sound_signs.items():
        if name and symbol not in own:
            signs.append(SoundSign(owner=owner, symbol=symbol))
            _save(contents, undo, signs[-1].sign_upload, name)
    return signs
