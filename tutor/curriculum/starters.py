"""Keeps the starter lessons in the database the same as those in fixtures/."""

import json
import uuid
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from tutor.analysis import Clip, api
from tutor.curriculum.models import Lesson, Reference, Speaker, Take, Word

Entry = dict[str, Any]


def load(folder: Path | None = None) -> None:
    """Add, update and retire starter lessons. What has not changed is left as it is."""
    folder = folder or Path(settings.FIXTURE_DIRS[0])
    index = json.loads((folder / "starters.json").read_text(encoding="utf-8"))
    for position, entry in enumerate(index["lessons"]):
        _load_lesson(entry, folder, language=index["language"], position=position)
    keys = [entry["key"] for entry in index["lessons"]]
    gone = Lesson.objects.starters().active().exclude(starter_key__in=keys)
    gone.update(archived_at=timezone.now())


def _load_lesson(entry: Entry, folder: Path, *, language: str, position: int) -> None:
    clips = {
        word["text"]: [_clip(take, folder) for take in word["takes"]] for word in entry["words"]
    }
    ids = {text: _reference_ids(entry["key"], text, takes) for text, takes in clips.items()}
    wanted = {reference_id for word_ids in ids.values() for reference_id in word_ids}
    stored = Reference.objects.recorded().active().filter(word__lesson__starter_key=entry["key"])
    version = api.model_version()  # a new model may find other look-alikes
    changed = set(stored.values_list("pk", "model_version")) != {(pk, version) for pk in wanted}
    alike = api.starter_look_alikes(clips) if changed else {}
    with transaction.atomic():
        fields = {"title": entry["title"], "language": language, "position": position}
        lesson, _ = Lesson.objects.update_or_create(
            owner=None, starter_key=entry["key"], defaults=fields | {"archived_at": None}
        )
        words = _load_words(lesson, entry["words"])
        if changed:
            stored.exclude(pk__in=wanted).update(retired_at=timezone.now())
            for text, word in words.items():
                word.look_alikes.set(words[other] for other in alike[text])
                for reference_id, clip in zip(ids[text], clips[text], strict=True):
                    _load_reference(reference_id, word, clip)
            stored.update(model_version=version)


def _clip(take: Entry, folder: Path) -> Clip:
    track = (folder / take["track"]).read_bytes()
    return Clip.of(track, take["start"], take["end"], speaker=take["speaker"])


def _reference_ids(key: str, text: str, clips: list[Clip]) -> list[uuid.UUID]:
    """Made from all of a word's takes, so that a change replaces them together and in order."""
    takes = [(sha256(c.track).hexdigest(), c.start, c.end, c.speaker) for c in clips]
    name = json.dumps([key, text, takes])
    return [uuid.uuid5(uuid.NAMESPACE_OID, f"{name}{index}") for index in range(len(clips))]


def _load_words(lesson: Lesson, entries: list[Entry]) -> dict[str, Word]:
    words = {
        entry["text"]: lesson.words.update_or_create(
            text=entry["text"],
            defaults={"position": position, "visibility": entry["visibility"], "retired_at": None},
        )[0]
        for position, entry in enumerate(entries)
    }
    lesson.words.filter(retired_at=None).exclude(text__in=words).update(retired_at=timezone.now())
    return words


def _load_reference(reference_id: uuid.UUID, word: Word, clip: Clip) -> None:
    if Reference.objects.filter(pk=reference_id).update(retired_at=None):
        return
    reference = Reference.objects.create(
        id=reference_id,
        word=word,
        speaker=Speaker.objects.get_or_create(owner=None, name=clip.speaker)[0],
        track=clip.track,
        status=Reference.Status.READY,
        progress=1,
    )
    Take.objects.create(reference=reference, start=clip.start, end=clip.end)
