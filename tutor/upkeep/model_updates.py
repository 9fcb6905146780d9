"""After a model update, works out again what was derived from stored tracks. It needs no video."""

import logging

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from tutor import analysis
from tutor.analysis import api
from tutor.analysis.results import Prepared
from tutor.curriculum import tasks
from tutor.curriculum.models import Lesson, Reference, Take
from tutor.practice.models import ApprovedTake, AttemptTrack, MatchedTake

logger = logging.getLogger(__name__)

SAME_SECONDS = 0.01  # pages show times to this precision
ROWS_A_JOB = 10  # a guess; other jobs get their turn between batches


def catch_up() -> bool:
    """Do one batch, and say whether more may wait. Each row is marked as it is done."""
    version = api.model_version()
    stale = list(_references(version).select_related("word")[:ROWS_A_JOB])
    for reference in stale:
        _redo_reference(reference, version)
    approved = list(_approved_tracks(version)[:ROWS_A_JOB])
    for track in approved:
        _recut(track, version)
    if stale or approved:
        return True
    for lesson in Lesson.objects.exclude(unchecked_since=None):
        tasks.check_lesson(lesson.pk)
    return False


def _references(version: str) -> QuerySet[Reference]:
    """Starters are left to `starters.load`, and imagined ones to `tasks.imagine_words`."""
    ready = Reference.objects.recorded().filter(status=Reference.Status.READY)
    return ready.exclude(word__lesson__owner=None).exclude(model_version=version)


def _approved_tracks(version: str) -> QuerySet[AttemptTrack]:
    approved = ApprovedTake.objects.values("ruling__attempt")
    matched = MatchedTake.objects.values("attempt")
    tracks = AttemptTrack.objects.filter(Q(attempt__in=approved) | Q(attempt__in=matched))
    return tracks.exclude(attempt__model_version=version).exclude(recut_by=version)


def _prepare(track: bytes) -> Prepared | None:
    """None if the new model finds no speech in it. The old times then stand."""
    try:
        return api.prepare_track(track)
    except analysis.Unusable as error:
        if error.code == "crashed":
            raise  # the next run tries again
        logger.warning("A stored track keeps its old times: %s", error.detail)
        return None


def _redo_reference(reference: Reference, version: str) -> None:
    prepared = _prepare(bytes(reference.track))
    with transaction.atomic():
        row = Reference.objects.filter(pk=reference.pk).exclude(model_version=version)
        curve = {"opening": prepared.opening, "duration": prepared.duration} if prepared else {}
        if row.update(model_version=version, **curve) and prepared:
            _replace_takes(reference, prepared.takes)
        Lesson.objects.filter(pk=reference.word.lesson_id).update(unchecked_since=timezone.now())


def _replace_takes(reference: Reference, found: list[tuple[float, float]]) -> None:
    """Unless a person has trimmed, dropped or added one: their choice stands."""
    current = list(reference.takes.filter(is_superseded=False))
    if any(take.retired_at or not take.is_automatic for take in current):
        return
    if len(current) == len(found) and all(
        max(abs(take.start - start), abs(take.end - end)) < SAME_SECONDS
        for take, (start, end) in zip(current, found, strict=True)
    ):
        return
    reference.takes.filter(is_superseded=False).update(
        is_superseded=True, retired_at=timezone.now()
    )
    Take.objects.bulk_create(
        Take(reference=reference, start=start, end=end, is_automatic=True) for start, end in found
    )


def _recut(track: AttemptTrack, version: str) -> None:
    prepared = _prepare(bytes(track.data))
    times = {"start": prepared.takes[0][0], "end": prepared.takes[-1][1]} if prepared else {}
    AttemptTrack.objects.filter(pk=track.pk).update(recut_by=version, **times)
