"""The computer's voice for an imagined word. It is made once, and only ever played.

A word's imagined references all keep the same time, so the first holds the voice for them all.
"""

from django.core.files.base import ContentFile
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.fields.files import FieldFile

from tutor.analysis import api, speech_model
from tutor.curriculum.models import Reference
from tutor.media import files, outages


def waiting() -> QuerySet[Reference]:
    """Those that should hold a voice, and have none. None while its model is missing."""
    if not speech_model.voice_is_here():
        return Reference.objects.none()
    earlier = _imagined().filter(word=OuterRef("word"), created_at__lt=OuterRef("created_at"))
    # Another model's lips may keep another time.
    current = _imagined().filter(model_version=api.model_version(), word__retired_at=None)
    return current.filter(~Exists(earlier), synthetic_voice="")


def make(references: QuerySet[Reference], *, is_awaited: bool) -> None:
    """Of those that are `waiting`. One that fails stays silent, and goes on waiting."""
    for reference in references.select_related("word__lesson").defer("track"):
        with outages.carrying_on("No voice could be made for word %s", reference.word_id):
            word = reference.word
            wav, curves = api.speak(word.spoken, word.lesson.language, is_awaited=is_awaited)
            reference.synthetic_voice.save("voice.wav", ContentFile(wav), save=False)
            name = str(reference.synthetic_voice.name)
            if not waiting().filter(pk=reference.pk).update(synthetic_voice=name, voice=curves):
                files.delete_or_leave(name)


def holder(reference: Reference) -> Reference | None:
    """The reference that has, or can be given, the voice that goes with this one."""
    if reference.synthetic_voice:
        return reference
    if not reference.is_imagined or reference.retired_at:
        return None
    first = _imagined().filter(word=reference.word_id).defer("track").first()
    return first if first and (first.synthetic_voice or waiting().contains(first)) else None


def file_for(reference: Reference) -> FieldFile:
    """It is made now if need be, and is empty if there is none."""
    voiced = holder(reference) or reference
    if not voiced.synthetic_voice:
        make(waiting().filter(pk=voiced.pk), is_awaited=True)
        voiced.refresh_from_db(fields=["synthetic_voice"])
    return voiced.synthetic_voice


def _imagined() -> QuerySet[Reference]:
    return Reference.objects.active().filter(is_imagined=True)
