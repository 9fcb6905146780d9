"""Today's practice: a short run of reviews that are due and words still to learn."""

from datetime import timedelta
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Assignment, Word
from tutor.curriculum.models.words import SameKey
from tutor.practice.models import Attempt, Run
from tutor.practice.schedule import scheduling
from tutor.practice.schedule.scheduling import last_day, midnight

WORDS_A_RUN = 6  # a guess at what a child will finish
NEW_AT_LEAST = 2  # a guess, so that a pile of reviews never hides this week's lesson


def ready_words(user: User) -> QuerySet[Word]:
    """All that they may practise: a school's lessons, then the starters, each in its own order."""
    return (
        Word.objects.practisable_by(user)
        .select_related("lesson")
        .order_by(
            F("lesson__owner").asc(nulls_last=True),
            "lesson__position",
            "lesson__created_at",
            "lesson_id",
            "position",
        )
    )


def assigned_words(learner: User) -> list[Word]:
    """Soonest due first."""
    ready = list(ready_words(learner))
    assignments = Assignment.objects.for_learner(learner).prefetch_related("words")
    words: dict[Word, None] = {}
    for assignment in assignments.order_by(F("due_on").asc(nulls_last=True), "created_at"):
        chosen = set(assignment.words.all())
        in_lesson = [word for word in ready if word.lesson_id == assignment.lesson_id]
        words |= dict.fromkeys(word for word in in_lesson if not chosen or word in chosen)
    return list(words)


def plan(learner: User) -> list[Word]:
    """The words for a run today. If none are assigned, the most visible starters are used."""
    ready = {word.pk: word for word in ready_words(learner)}
    schedules = scheduling.of(learner)
    today = timezone.localdate()
    tomorrow = midnight(today + timedelta(days=1))
    assigned = assigned_words(learner) or sorted(
        (word for word in ready.values() if word.lesson.starter_key),
        key=lambda word: -(word.visibility or 0),
    )
    offered: dict[SameKey, Word] = {}  # a word that is in two lessons comes once
    for word in assigned:
        offered.setdefault(word.same_key, word)
    due = [
        found
        for key, s in schedules.items()
        if s.due_at < tomorrow and (found := offered.get(key) or ready.get(s.word_id))
    ]
    new = [word for key, word in offered.items() if key not in schedules]
    # A word that is not learned yet needs more days, whenever its review would fall.
    unlearned = {key for key, s in schedules.items() if not s.mastered_at and last_day(s) < today}
    unfinished = [word for key, word in offered.items() if key in unlearned and word not in due]
    reviews = (due + unfinished)[: WORDS_A_RUN - min(len(new), NEW_AT_LEAST)]
    return (reviews + new)[:WORDS_A_RUN]


def todays(learner: User) -> Run | None:
    """Their latest run, if it began today."""
    runs = Run.objects.filter(learner=learner, started_at__gte=midnight(timezone.localdate()))
    return runs.order_by("started_at").last()


def start(learner: User) -> Run | None:
    """Today's unfinished run, or a new one. None if there is nothing to practise."""
    run = todays(learner)
    if run and not run.finished_at and words_of(run):
        return run
    if not (words := plan(learner)):
        return None
    return Run.objects.create(
        learner=learner,
        word_ids=[str(word.pk) for word in words],
    )


def words_of(run: Run) -> list[Word]:
    """The run's words that can still be practised."""
    ready = ready_words(run.learner).in_bulk(run.word_ids)
    return [ready[pk] for pk in map(UUID, run.word_ids) if pk in ready]


def matched_in(run: Run) -> set[UUID]:
    """The words with a success, by the same rule as the stars."""
    return set(Attempt.objects.successes().filter(run=run).values_list("word", flat=True))


def next_step(run: Run) -> int:
    """Where to go on from, counting from 1: the last word tried, or the one after if it matched."""
    ids = [word.pk for word in words_of(run)]
    last = run.attempts.filter(word__in=ids).order_by("created_at").last()
    if last is None:
        return 1
    return min(ids.index(last.word_id) + 1 + (last.word_id in matched_in(run)), len(ids))


def finish(run: Run) -> None:
    Run.objects.filter(pk=run.pk, finished_at=None).update(finished_at=timezone.now())
