"""Compares a lesson's takes, to warn of poor or odd ones and to find words that look alike."""

from collections import defaultdict

from django.db import transaction

from tutor.analysis import api
from tutor.curriculum.models import Lesson, Take, Word


def check(lesson: Lesson) -> None:
    in_use = Take.objects.in_use().filter(reference__word__lesson=lesson)
    takes = defaultdict(list)
    for take in in_use.order_by("created_at", "start").with_references():
        takes[str(take.reference.word_id)].append(take)
    found = api.check_lesson({word: [take.clip for take in its] for word, its in takes.items()})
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
