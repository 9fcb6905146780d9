"""Compares a lesson's takes, to warn of poor or odd ones and to find words that look alike."""

from collections import defaultdict

from django.db import transaction

from tutor.analysis import api
from tutor.curriculum import clips
from tutor.curriculum.models import Lesson, Take, Word


def check(lesson: Lesson) -> None:
    in_use = Take.objects.in_use().filter(reference__word__lesson=lesson)
    clips.prepare(clips.unprepared().filter(reference__word__lesson=lesson))
    takes, sent = defaultdict(list), defaultdict(list)
    for take, clip in clips.of(in_use.order_by("created_at", "start")).items():
        takes[str(take.reference.word_id)].append(take)
        sent[str(take.reference.word_id)].append(clip)
    found = api.check_lesson(dict(sent))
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
