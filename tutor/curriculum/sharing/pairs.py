"""A lesson's chosen pairs, by their words' texts."""

from tutor.curriculum.models import Lesson, Pair


def of(lesson: Lesson) -> list[tuple[str, str]]:
    return list(Pair.objects.in_lesson(lesson).values_list("first__text", "second__text"))


def give(lesson: Lesson, pairs: list[tuple[str, str]]) -> None:
    words = {word.text: word for word in lesson.words.all()}
    once = {frozenset(pair): pair for pair in pairs}.values()
    Pair.objects.bulk_create(Pair(first=words[one], second=words[other]) for one, other in once)
