"""Today's practice: a short run of reviews that are due and words still to learn."""

from datetime import timedelta
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Assignment, Word
from tutor.practice.models import Run, Schedule
from tutor.practice.schedule.scheduling import Grade, grade_of, last_day, midnight, with_decisions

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
    schedules = list(Schedule.objects.filter(learner=learner).order_by("due_at"))
    today = timezone.localdate()
    tomorrow = midnight(today + timedelta(days=1))
    due = [ready[s.word_id] for s in schedules if s.due_at < tomorrow and s.word_id in ready]
    offered = assigned_words(learner) or sorted(
        (word for word in ready.values() if word.lesson.starter_key),
        key=lambda word: -(word.visibility or 0),
    )
    begun = {s.word_id for s in schedules}
    new = [word for word in offered if word.pk not in begun]
    # A word that is not learned yet needs more days, whenever its review would fall.
    unlearned = {s.word_id for s in schedules if not s.mastered_at and last_day(s) < today}
    unfinished = [word for word in offered if word.pk in unlearned and word not in due]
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
    log = with_decisions(run.attempts.all()).values_list("word", "result", "decision")
    return {word for word, *facts in log if grade_of(*facts) is Grade.SUCCESS}


def next_step(run: Run) -> int:
    """Where to go on from, counting from 1: the last word tried, or the one after if it matched."""
    ids = [word.pk for word in words_of(run)]
    last = run.attempts.filter(word__in=ids).order_by("created_at").last()
    if last is None:
        return 1
    return min(ids.index(last.word_id) + 1 + (last.word_id in matched_in(run)), len(ids))


def finish(run: Run) -> None:
    Run.objects.filter(pk=run.pk, finished_at=None).update(finished_at=timezone.now())
