"""Compares a lesson's takes, to warn of poor or odd ones and to find words that look alike."""

from collections import defaultdict

from django.conf import settings
from django.db import transaction

from tutor import analysis
from tutor.analysis.jobs import references
from tutor.curriculum.models import Lesson, Take, Word


def check(lesson: Lesson) -> None:
    in_use = Take.objects.in_use().filter(reference__word__lesson=lesson)
    takes, tracks = defaultdict(list), {}
    for take in in_use.prefetch_related("reference").order_by("created_at", "start"):
        takes[str(take.reference.word_id)].append(take)
        tracks[take.reference_id] = bytes(take.reference.track)
    clips = {
        word: [
            analysis.Clip(tracks[t.reference_id], t.start, t.end, str(t.reference.speaker_id))
            for t in theirs
        ]
        for word, theirs in takes.items()
    }
    timeout = settings.REFERENCE_TIMEOUT_SECONDS
    found = (
        analysis.background_pool().run(references.check, clips, timeout=timeout) if clips else {}
    )
    with transaction.atomic():
        Word.look_alikes.through.objects.filter(from_word__lesson=lesson).delete()
        lesson.words.update(visibility=None)
        for word in lesson.words.filter(pk__in=found):
            checked = found[str(word.pk)]
            word.visibility = checked.visibility
            word.save(update_fields=["visibility"])
            word.look_alikes.add(*lesson.words.filter(pk__in=checked.look_alikes))
            for take, warnings in zip(takes[str(word.pk)], checked.warnings, strict=True):
                take.warnings = warnings
            Take.objects.bulk_update(takes[str(word.pk)], ["warnings"])
