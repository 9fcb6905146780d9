"""Making probes, and scoring their pictures."""

from itertools import zip_longest
from pathlib import Path
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.accounts import keeping
from tutor.accounts.models import User
from tutor.analysis import api
from tutor.bank import sounds
from tutor.bank import words as bank
from tutor.curriculum import authoring, imagining
from tutor.curriculum.models import Lesson, Word
from tutor.goals import drawing
from tutor.goals.drawing import Cell
from tutor.goals.models import Goal, Probe, ProbeItem
from tutor.practice import tasks
from tutor.practice.attempts import judging, replays, retention
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.attempts.submissions import Submission
from tutor.practice.attempts.takes import FileTake
from tutor.practice.models import NOT_FILMED, Attempt
from tutor.practice.models.attempts import AttemptQuerySet
from tutor.practice.review import rulings

MOST_PICTURES = 30  # a guess at what a young child will sit through
MOST_FOR_A_SOUND = 10


def cells_of(symbols: list[str], places: list[str]) -> list[Cell]:
    """Those for which the bank has a word."""
    return [(s, place) for s in symbols for place in places if bank.search(sound=s, place=place)]


@transaction.atomic
def start(learner: User, cells: list[Cell]) -> Probe:
    most = MOST_FOR_A_SOUND if len({sound for sound, _place in cells}) == 1 else MOST_PICTURES
    each = min(max(most // len(cells), 1), MOST_FOR_A_SOUND)
    drawn = drawing.for_probe(learner, cells, each)
    columns = [[(entry, cell) for entry in entries] for cell, entries in drawn.items()]
    asked = [one for row in zip_longest(*columns) for one in row if one]  # the sounds take turns
    if not asked:
        raise ValidationError(_("The bank has no word left for this that was not practised."))
    # The learner's own, so that it goes when they are erased; archived, so that no page offers it.
    lesson = Lesson.objects.create(
        title=_("Probe"), owner=learner, language="en", archived_at=timezone.now()
    )
    words = authoring.add_words(lesson, [entry.text for entry, _cell in asked])
    return _probe(learner, [(word, cell) for word, (_e, cell) in zip(words, asked, strict=True)])


@transaction.atomic
def start_for(goal: Goal) -> Probe:
    """A list of words has no others to be probed with, so it is probed with its own."""
    if goal.sound:
        places = [goal.place] if goal.place else list(sounds.PLACES)
        return start(goal.learner, cells_of([goal.sound], places))
    words = Word.objects.active().filter(lesson=goal.lesson).select_related("lesson")
    asked: list[Word] = []
    for word in words:
        if len(asked) < MOST_PICTURES and not any(map(word.has_picture_of, asked)):
            asked.append(word)
    if not asked:
        raise ValidationError(_("This goal has no words."))
    return _probe(goal.learner, [(word, ("", "")) for word in asked], goal)


def repeat(probe: Probe) -> Probe:
    if probe.goal:
        return start_for(probe.goal)
    return start(probe.learner, list(dict.fromkeys(probe.items.values_list("sound", "place"))))


def _probe(learner: User, asked: list[tuple[Word, Cell]], goal: Goal | None = None) -> Probe:
    probe = Probe.objects.create(learner=learner, goal=goal)
    ProbeItem.objects.bulk_create(
        ProbeItem(probe=probe, number=number, word=word, sound=sound, place=place)
        for number, (word, (sound, place)) in enumerate(asked, start=1)
    )
    return probe


@transaction.atomic
def score(
    item: ProbeItem,
    decision: str,
    *,
    instructor: User,
    said_instead: str | None = None,
    seen: UUID | None = None,
) -> None:
    """An empty `decision` takes the score back, and the computer's stands if it has one.

    Raises RuledMeanwhile if a colleague has given a score other than the one `seen`.
    """
    item = ProbeItem.objects.select_for_update().get(pk=item.pk)
    if decision and not item.attempt:
        learner = item.probe.learner
        item.attempt = rulings.log_unfilmed(learner, item.word, key=uuid4(), is_trial=True)
        item.save(update_fields=["attempt"])
    if item.attempt and decision:
        rulings.rule(
            item.attempt,
            decision,
            instructor=instructor,
            in_person=True,
            said_instead=said_instead,
            seen=seen,
            approves=False,
        )
    elif item.attempt and (ruling := item.attempt.rulings.standing().first()):
        if ruling.instructor != instructor and ruling.pk != seen:
            raise rulings.RuledMeanwhile
        rulings.undo(ruling, instructor=instructor)


def film(item: ProbeItem, video: Path, *, key: UUID) -> Attempt:
    """Judge and log a filmed answer. If it is usable, it takes the place of any earlier one.

    Raises Refusal unless the learner may be recorded.
    """
    learner, word = item.probe.learner, item.word
    allowed = keeping.allowed(learner)
    if not allowed.practice:
        raise Refusal("no_consent")
    if not item.probe.goal_id:  # no job imagines an archived lesson, and its words are the rivals
        imagining.now(word.lesson.words.exclude(imagined_by=api.model_version()))
    shown = next(iter(replays.watchable(word)), None)
    submission = Submission(key, learner, word, shown, None, allowed, is_probe=True)
    attempt = judging.logged_attempt(submission, FileTake(video))
    if not attempt.problem and attempt.word_id == word.pk:
        _answer_with(item, attempt)
    return attempt


@transaction.atomic
def _answer_with(item: ProbeItem, attempt: Attempt) -> None:
    """A score that was given with no take is for this one, which a cut network has held up."""
    same = ProbeItem.objects.select_for_update().filter(pk=item.pk)
    earlier = Attempt.objects.filter(pk__in=list(same.values_list("attempt", flat=True)))
    if not same.update(attempt=attempt):  # the probe has just been deleted
        _delete_videos(Attempt.objects.filter(pk=attempt.pk))
    for unfilmed in earlier.filter(problem=NOT_FILMED):
        for ruling in unfilmed.rulings.all():
            ruling.attempt = attempt
            ruling.save()
        unfilmed.delete()
    _delete_videos(earlier.exclude(pk=attempt.pk))


@transaction.atomic
def delete(probe: Probe) -> None:
    _delete_videos(Attempt.objects.filter(pk__in=probe.items.values("attempt")))
    probe.delete()


def _delete_videos(answers: AttemptQuerySet) -> None:
    """No page shows them any more. Their rows stay, so that a restore deletes the videos again."""
    filmed = answers & retention.with_video()
    if filmed.exists():
        retention.give_up(filmed)
        transaction.on_commit(tasks.delete_expired_videos)
