"""The lessons on the home page: a few in view, and the rest folded away."""

from dataclasses import dataclass
from itertools import groupby

from tutor.accounts.models import User
from tutor.curriculum.models import Assignment, Lesson
from tutor.practice.schedule import progress, runs
from tutor.practice.schedule.progress import Starred

LESSONS_IN_VIEW = 3  # a guess at what a child can take in

Lessons = list[tuple[Lesson, list[Starred]]]


@dataclass(frozen=True)
class Shelf:
    in_view: Lessons
    folded: Lessons


def of(user: User) -> Shelf:
    """In view are the newest assignments that have a word left to learn."""
    entries = progress.starred(user, runs.ready_words(user))
    if not user.is_learner:
        return Shelf(_by_lesson(entries), [])
    in_view: dict[Lesson, list[Starred]] = {}
    assignments = Assignment.objects.for_learner(user).prefetch_related("words")
    for assignment in assignments.order_by("-created_at"):
        chosen = set(assignment.words.all())
        its = [e for e in entries if e.word.lesson_id == assignment.lesson_id]
        its = [entry for entry in its if not chosen or entry.word in chosen]
        if len(in_view) < LESSONS_IN_VIEW and not all(entry.is_learned for entry in its):
            in_view.setdefault(its[0].word.lesson, its)
    shown = {entry.word for its in in_view.values() for entry in its}
    return Shelf(list(in_view.items()), _by_lesson([e for e in entries if e.word not in shown]))


def _by_lesson(entries: list[Starred]) -> Lessons:
    return [(lesson, list(its)) for lesson, its in groupby(entries, lambda e: e.word.lesson)]
