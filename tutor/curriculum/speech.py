"""Prepares the sound of references once, so that no verdict has to."""

import logging

from django.db import transaction
from django.db.models import QuerySet

from tutor import analysis
from tutor.analysis import api, problems, speech_model
from tutor.curriculum.models import Reference, Take, TakeSpeech
from tutor.media import files

logger = logging.getLogger(__name__)


def unprepared() -> QuerySet[Reference]:
    """Those with a take whose sound this model has not prepared. None while it is missing."""
    if not speech_model.is_here():
        return Reference.objects.none()
    takes = Take.objects.in_use().exclude(speech__model_version=api.model_version())
    return Reference.objects.filter(pk__in=takes.values("reference")).exclude(video="")


def prepare(reference: Reference) -> None:
    """All of its takes, since each one's sound stops half-way to the next, even a dropped one."""
    takes = list(reference.takes.filter(is_superseded=False))
    try:
        with files.local_copy(reference.video) as video:
            sounds = api.prepare_sound(video, [(take.start, take.end) for take in takes])
    except (analysis.Unusable, FileNotFoundError) as error:
        if getattr(error, "code", "") in (*problems.NOT_THE_VIDEOS, "model_missing", "bad_model"):
            raise
        logger.warning("Reference %s is used without its sound: %s", reference.pk, error)
        sounds = [None] * len(takes)
    with transaction.atomic():
        TakeSpeech.objects.filter(take__reference=reference).delete()
        still_there = set(Take.objects.filter(reference=reference).values_list("pk", flat=True))
        TakeSpeech.objects.bulk_create(
            TakeSpeech(
                take=take,
                data=sound.data if sound else b"",
                outline=sound.outline if sound else b"",
                model_version=api.model_version(),
            )
            for take, sound in zip(takes, sounds, strict=True)
            if take.pk in still_there and not take.retired_at
        )
