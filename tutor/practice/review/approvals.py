"""Collecting approved takes: how many a learner has, which word is next, and logging a take."""

from pathlib import Path

from django.conf import settings
from django.db.models import Count

from tutor import analysis
from tutor.accounts.models import User
from tutor.analysis.jobs import verdicts
from tutor.curriculum.models import Lesson, Word
from tutor.practice.attempts import evidence, log
from tutor.practice.models import ApprovedTake, Attempt

WANTED = 3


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


def collect(draft: Attempt, video: Path) -> Attempt:
    """Judge and log a take like any other. It is approved only if it is then ruled right."""
    known = evidence.gather(draft.learner, draft.word)
    draft.approved_take_count = len(known.approved.get(known.word, []))
    try:
        timeout = settings.ATTEMPT_TIMEOUT_SECONDS
        judged = analysis.live_pool().run(verdicts.judge_video, video, known, timeout=timeout)
    except analysis.Unusable as error:
        return log.record_problem(draft, error.code)
    if log.wants_video(draft):
        log.store_video(draft, video)
    attempt = log.record_verdict(draft, judged)
    log.queue_replay(attempt)
    return attempt
