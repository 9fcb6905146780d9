"""Copies a lesson. The copy has files of its own."""

from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from tutor.accounts.models import User
from tutor.curriculum import authoring, overview, tasks
from tutor.curriculum.models import Lesson, Reference, Take, Word
from tutor.curriculum.sharing import manifest, pairs
from tutor.media import files


def copy(lesson: Lesson, *, owner: User) -> Lesson:
    words, references, takes = [], [], []
    for position, state in enumerate(overview.finished_states(lesson)):
        word = Word(**manifest.values(state.word, manifest.WORD_FIELDS), position=position)
        files.copy(state.word.picture, word.picture)
        files.copy(state.word.sign_clip, word.sign_clip)
        words.append(word)
        for original in dict.fromkeys(take.reference for take in state.takes):
            reference = Reference.objects.select_related("speaker").get(pk=original.pk)
            reference.pk, reference.word, reference.replaces = uuid4(), word, None
            reference.copied_from = None
            if reference.duration is None:  # a starter's, which has no timeline yet
                reference.status, reference.progress = Reference.Status.PENDING, 0
            files.copy(original.video, reference.video)
            references.append(reference)
            takes += [
                Take(reference=reference, start=t.start, end=t.end, is_automatic=t.is_automatic)
                for t in original.takes.all()
            ]
    with transaction.atomic():
        title = (_("%s (copy)") % lesson.title[:130])[:150]
        fields = manifest.values(lesson, manifest.LESSON_FIELDS)
        copied = authoring.create_lesson(title, owner=owner, **fields)
        for word in words:
            word.lesson = copied
        for reference in references:
            reference.speaker = authoring.speaker_named(reference.speaker.name, owner=owner)
        Word.objects.bulk_create(words)
        Reference.objects.bulk_create(references)
        Take.objects.bulk_create(takes)
        pairs.give(copied, pairs.of(lesson))
        authoring.make_ready(copied)
        tasks.note_change(copied.pk)
    tasks.queue(copied)
    return copied
