"""What an export, an import and a copy keep of a lesson and its words."""

import io
import json

import pytest

from tutor.curriculum.models import Lesson
from tutor.curriculum.sharing import archives, copies, manifest

WORD = {
    "given_emoji": "👩‍🏫",
    "text": "Siobhan",
    "tip": "Like shiv-on",
    "given_sounds": "SH IH V | AO N",
}
LESSON = {"language": "ga", "activities": ["say", "pair"]}


def exported_and_imported(lesson, *, owner):
    archives.write(lesson, file := io.BytesIO())
    return archives.read(file, owner=owner)


@pytest.mark.parametrize("carry", [exported_and_imported, copies.copy])
def test_every_plain_field_is_carried(lesson, outsider, carry):
    assert (set(WORD), set(LESSON)) == (set(manifest.WORD_FIELDS), set(manifest.LESSON_FIELDS))
    Lesson.objects.filter(pk=lesson.pk).update(**LESSON)
    lesson.words.create(**WORD)
    carried = carry(Lesson.objects.get(pk=lesson.pk), owner=outsider)
    assert list(carried.words.values(*WORD)) == [WORD]
    assert Lesson.objects.values(*LESSON).get(pk=carried.pk) == LESSON


@pytest.mark.parametrize("sounds", ["f-7", "ж", "|", "f-" * 150, "F " * 300])
def test_a_file_with_sounds_that_are_none_is_refused(sounds):
    words = [{"text": "f", "given_sounds": sounds}]
    described = {"format": manifest.FORMAT, "version": 2, "title": "T", "words": words}
    with pytest.raises(manifest.BadLesson, match="sound"):
        manifest.parse(json.dumps(described).encode())
