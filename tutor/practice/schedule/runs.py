"""Today's practice: starting a short run, keeping it up to date, and ending it."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Activity, Lesson, Word
from tutor.practice.models import Attempt, Run
from tutor.practice.schedule import exercises
from tutor.practice.schedule.exercises import Exercise
from tutor.practice.schedule.scheduling import midnight
from tutor.practice.schedule.work import WORDS_A_RUN, Step, Work
from tutor.practice.schedule.work import key_of as key_of
from tutor.practice.schedule.work import ready_words as ready_words


def assigned_words(learner: User) -> list[Word]:
    """Soonest due first."""
    return Work(learner).words


def plan(learner: User) -> list[Word]:
    """The words for a new run today."""
    return Work(learner).planned_words


@dataclass(frozen=True)
class Today:
    """For a learner's home page."""

    work: Work
    words: list[Word]
    exercises: list[Exercise]
    is_under_way: bool = False
    is_done: bool = False
    joined: bool = False  # something has joined the run since it began, and is not tried yet


def today(learner: User) -> Today:
    work, run = Work(learner), todays(learner)
    if run and not run.finished_at:
        catch_up(run, work)
        words, its_exercises = words_of(run), exercises_of(run)
        if words or its_exercises:
            return Today(work, words, its_exercises, is_under_way=True, joined=has_news(run))
    words, its_exercises = work.planned_words, work.planned_exercises
    is_done = not (words or its_exercises)
    if run and run.finished_at and not (work.homework_left or work.daily_left):
        is_done = is_done or not _fresh(run, work)
    return Today(work, words, its_exercises, is_done=is_done)


def todays(learner: User) -> Run | None:
    """Their latest run, if it began today."""
    runs = Run.objects.filter(learner=learner, started_at__gte=midnight(timezone.localdate()))
    return runs.order_by("started_at").last()


@transaction.atomic
def start(learner: User) -> Run | None:
    """Today's unfinished run, or a new one. None if there is nothing to practise."""
    User.objects.lock(learner.pk)  # a double press
    planned = today(learner)
    if planned.is_under_way:
        return todays(learner)
    if not (planned.words or planned.exercises):
        return None
    return Run.objects.create(
        learner=learner,
        word_ids=[key_of(word) for word in planned.words],
        exercises=[key_of(exercise) for exercise in planned.exercises],
        offered=dict.fromkeys(map(key_of, planned.work.steps), False),
    )


def _fresh(run: Run, work: Work) -> list[Step]:
    """What has been assigned or chosen since the run was last planned."""
    return [] if run.offered is None else [s for s in work.steps if key_of(s) not in run.offered]


def catch_up(run: Run, work: Work | None = None) -> None:
    """New work joins an unfinished run at its end. What was taken back leaves it, unless tried."""
    if run.finished_at or run.offered is None:
        return
    work = work or Work(run.learner)
    now = {key_of(step): step for step in work.steps}
    if now.keys() == run.offered.keys():
        return
    # With nothing on offer, the run was filled with starters, which now make way.
    gone = (run.offered.keys() or set(run.word_ids)) - now.keys() - tried_in(run)
    run.word_ids = [key for key in run.word_ids if key not in gone]
    run.exercises = [key for key in run.exercises if key not in gone]
    offered = {key: run.offered.get(key, False) for key in now}
    joined = Counter(now[key].lesson for key, has_joined in offered.items() if has_joined)
    for step in _fresh(run, work):
        is_exercise = isinstance(step, Exercise)
        keys = run.exercises if is_exercise else run.word_ids
        if key_of(step) not in keys and (is_exercise or joined[step.lesson] < WORDS_A_RUN):
            keys.append(key_of(step))
            offered[key_of(step)] = True
            joined[step.lesson] += 1
    run.offered = offered
    run.save(update_fields=["word_ids", "exercises", "offered"])


def has_news(run: Run) -> bool:
    joined = {key for key, has_joined in (run.offered or {}).items() if has_joined}
    return bool(joined and joined - tried_in(run))


def words_of(run: Run) -> list[Word]:
    """The run's words that can still be practised."""
    ready = ready_words(run.learner).in_bulk(run.word_ids)
    return [ready[pk] for pk in map(UUID, run.word_ids) if pk in ready]


def exercises_of(run: Run) -> list[Exercise]:
    """The run's exercises that can still be done."""
    planned = [key.split() for key in run.exercises]
    lessons = Lesson.objects.in_bulk([lesson for _, lesson in planned])
    return exercises.possible(
        run.learner,
        (
            Exercise(lessons[UUID(pk)], Activity(kind))
            for kind, pk in planned
            if UUID(pk) in lessons
        ),
    )


def steps_of(run: Run) -> list[Step]:
    return [*words_of(run), *exercises_of(run)]


def matched_in(run: Run) -> set[UUID]:
    """The words with a success, by the same rule as the stars."""
    return set(Attempt.objects.successes().filter(run=run).values_list("word", flat=True))


def tried_in(run: Run) -> set[str]:
    """The keys of the steps that were not skipped. A take that could not be checked is no try."""
    words = Attempt.objects.tried().filter(run=run, answer=None).values_list("word", flat=True)
    return set(map(str, words)) | exercises.done_in(run.rounds.all())


def untried(run: Run, steps: list[Step]) -> list[int]:
    """Their numbers among `steps`, counting from 1."""
    tried = tried_in(run)
    return [number for number, step in enumerate(steps, 1) if key_of(step) not in tried]


def next_step(run: Run) -> int:
    """Where to go on from: the last word tried unless it matched, or else the first step left."""
    steps = steps_of(run)
    keys = [key_of(step) for step in steps]
    last = run.attempts.filter(word__in=run.word_ids).order_by("created_at").last()
    is_open = last and last.word_id not in matched_in(run) and not run.rounds.exists()
    if last and is_open and str(last.word_id) in keys:
        return keys.index(str(last.word_id)) + 1
    return next(iter(untried(run, steps)), len(steps))


def finish(run: Run) -> None:
    """A run with a skipped step stays open."""
    catch_up(run)
    if not untried(run, steps_of(run)):
        Run.objects.filter(pk=run.pk, finished_at=None).update(finished_at=timezone.now())
