"""Setting and ending goals, and opening the next level when one is met."""

from datetime import date
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from tutor.accounts.models import User
from tutor.curriculum import authoring
from tutor.curriculum.models import Assignment, Lesson, Word
from tutor.goals import drawing, probing, progress
from tutor.goals.drawing import Drawn
from tutor.goals.models import Goal
from tutor.practice.models import Attempt

USUAL_TRIES = 5  # in a day, which is how many of a goal's words a run holds


@transaction.atomic
def create(
    learner: User, *, by: User, words: list[str] | None = None, language: str = "en", **fields: Any
) -> Goal:
    """`fields` are the goal's: a `sound`, whose words are drawn from the bank, or a `name`."""
    _lock(learner.pk)
    goal = Goal(learner=learner, **fields)
    if _is_set(goal):
        raise ValidationError(_("This learner has that goal already."))
    if goal.sound:
        drawn = drawing.for_goal(learner, goal.sound, goal.place, goal.level)
    else:
        drawn = [Drawn(text) for text in words or []]
        drawn = drawing.phrases(drawn) if goal.level == "phrase" else drawn
    _open(goal, drawn, owner=by, language=language)
    transaction.on_commit(partial(keep_up, learner.pk))  # today's tries may meet it already
    return goal


def _open(goal: Goal, drawn: list[Drawn], *, owner: User, language: str) -> None:
    with translation.override(goal.learner.language or settings.LANGUAGE_CODE):
        title = goal.title[:150]  # it is stored, and it is the learner who reads it
    goal.lesson = authoring.create_lesson(
        title, owner=owner, language=language, made_for=goal.learner
    )
    for position, each in enumerate(dict.fromkeys(drawn)):
        if each != Drawn(each.text):  # what a typed word would not get by itself
            goal.lesson.words.create(position=position, **each._asdict())
    words = set(authoring.add_words(goal.lesson, [each.text for each in drawn]))
    goal.tries = goal.tries or min(len(words), USUAL_TRIES)
    goal.save()
    give_words(goal, by=owner)


def _is_set(goal: Goal) -> bool:
    same = {name: getattr(goal, name) for name in ("learner", "sound", "place", "name", "level")}
    return Goal.objects.current().filter(**same).exclude(pk=goal.pk).exists()


def give_words(goal: Goal, *, by: User) -> None:
    """Put the goal's words in the learner's daily work."""
    authoring.set_archived(goal.lesson, False)
    Assignment.objects.update_or_create(
        lesson=goal.lesson,
        learner=goal.learner,
        defaults={"is_daily": True},
        create_defaults={"is_daily": True, "assigned_by": by},
    )


def _take_words_away(goal: Goal) -> None:
    """The lesson is archived, so that its homework stays on record, unless others have it."""
    theirs = goal.lesson.assignments.filter(learner=goal.learner)
    if goal.lesson.assignments.exclude(pk__in=theirs).exists():
        theirs.delete()
    else:
        theirs.update(is_daily=False)
        authoring.set_archived(goal.lesson, True)


@transaction.atomic
def change(goal: Goal, **fields: Any) -> None:
    Goal.objects.filter(pk=goal.pk).update(**fields)
    keep_up(goal.learner_id)


@transaction.atomic
def end(goal: Goal) -> None:
    Goal.objects.current().filter(pk=goal.pk).update(ended_at=timezone.now())
    _take_words_away(goal)


@transaction.atomic
def resume(goal: Goal, *, by: User) -> None:
    _lock(goal.learner_id)
    if _is_set(goal):
        raise ValidationError(_("This learner has that goal already."))
    give_words(goal, by=by)
    change(goal, ended_at=None)


@transaction.atomic
def delete(goal: Goal) -> None:
    """Its attempts stay in the log. The level before it does not open it again."""
    _take_words_away(goal)
    Goal.objects.filter(followed_by=goal).update(opens_next=False)
    Goal.objects.filter(follows=goal, is_waiting=True).delete()
    for probe in goal.probes.all():
        probing.delete(probe)
    goal.delete()


@transaction.atomic
def keep_up(learner_id: UUID) -> None:
    """Bring a learner's daily words and open levels in line with the log. Safe to run twice."""
    _lock(learner_id)
    for standing in progress.of(Goal.objects.current().filter(learner=learner_id)):
        goal = standing.goal
        if not Goal.objects.current().contains(goal):  # closed just now, by the one before it
            continue
        goal.lesson.assignments.filter(learner=learner_id).update(is_daily=not standing.is_met)
        following = Goal.objects.filter(follows=goal).select_related("lesson").first()
        if standing.met_on and goal.opens_next:
            _open_next(goal, following, standing.met_on)
        elif following and not standing.is_met and _is_untouched(following):
            Goal.objects.filter(pk=following.pk).update(is_waiting=True)
            _take_words_away(following)


def _open_next(goal: Goal, following: Goal | None, day: date) -> None:
    teacher, level = _teacher(goal), goal.next_level
    if not (teacher and level) or (following and not following.is_waiting):
        return
    kept = {name: getattr(goal, name) for name in ("sound", "place", "name", "percent", "days")}
    new = following or Goal(learner=goal.learner, follows=goal, level=level, **kept)
    if _is_set(new):
        return
    new.starts_on, new.is_waiting = day, False
    if following:
        new.save()
        give_words(new, by=teacher)
        return
    if level == "phrase":
        words = Word.objects.active().filter(lesson=goal.lesson).select_related("lesson")
        drawn = drawing.phrases(list(map(drawing.like, words)), goal.sound)
    else:
        drawn = drawing.for_goal(goal.learner, goal.sound, goal.place, level)
    if drawn:
        new.tries = max(goal.tries, min(len(drawn), USUAL_TRIES))
        _open(new, drawn, owner=teacher, language=goal.lesson.language)


def _is_untouched(goal: Goal) -> bool:
    tried = Attempt.objects.filter(learner=goal.learner_id, word__lesson=goal.lesson_id)
    return not (goal.is_waiting or goal.ended_at or tried.exists())


def _teacher(goal: Goal) -> User | None:
    """Who owns the next level's lesson: the same instructor, unless the learner has moved."""
    teaching = list(User.objects.active().filter(taught_classes__learners=goal.learner_id))
    return goal.lesson.owner if goal.lesson.owner in teaching else next(iter(teaching), None)


def _lock(learner_id: UUID) -> None:
    list(User.objects.select_for_update(no_key=True).filter(pk=learner_id).values("pk"))


def has_its_words(goal: Goal) -> bool:
    """False once someone has archived its lesson, or taken it from the learner."""
    return Lesson.objects.active().assigned_to(goal.learner).contains(goal.lesson)


@receiver(post_save, sender=Attempt)
def _follow_the_log(instance: Attempt, raw: bool, **signal: Any) -> None:
    """A ruling saves its attempt too. A fault here must not cost the learner a verdict."""
    theirs = Goal.objects.current().filter(learner=instance.learner_id)
    if not (raw or instance.is_trial) and theirs.exists():
        transaction.on_commit(lambda: keep_up(instance.learner_id), robust=True)
