"""Collecting approved takes: how many a learner has, and which word is next."""

from django.db.models import Count

from tutor.accounts.models import User
from tutor.curriculum.models import Lesson, Word
from tutor.practice.models import ApprovedTake

WANTED = 3  # approved takes of each word, the number that the model card measures


def counts(learner: User) -> dict[Word, int]:
    """The learner's words in order, each with its number of approved takes."""
    in_use = ApprovedTake.objects.in_use().filter(ruling__learner=learner)
    approved = dict(in_use.values_list("ruling__attempt__word").annotate(Count("pk")))
    theirs = Lesson.objects.assigned_to(learner) | Lesson.objects.filter(owner=learner)
    words = Word.objects.practisable_by(learner).filter(lesson__in=theirs).select_related("lesson")
    ordered = words.order_by("lesson__created_at", "lesson_id", "position")
    return {word: approved.get(word.pk, 0) for word in ordered}


def next_word(approved: dict[Word, int], *, start: str = "") -> Word | None:
    """The first word that wants more takes, going round from the one whose id is `start`."""
    words = list(approved)
    first = next((index for index, word in enumerate(words) if str(word.pk) == start), 0)
    return next((w for w in words[first:] + words[:first] if approved[w] < WANTED), None)
