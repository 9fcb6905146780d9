"""Background jobs on lessons. Each may safely run twice."""

import logging
from functools import partial
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from huey.api import TaskWrapper
from huey.contrib.djhuey import db_task

from tutor import analysis
from tutor.analysis import api
from tutor.analysis.results import Prepared
from tutor.curriculum import checking
from tutor.curriculum.models import Lesson, Reference, Take, Word
from tutor.media import files, space

logger = logging.getLogger(__name__)


def resume() -> None:
    """Queue what a restart interrupted. huey forgets a job as soon as it starts it."""
    for job, pk in unfinished(Lesson.objects.all()):
        job(pk)


def unfinished(lessons: QuerySet[Lesson]) -> list[tuple[TaskWrapper, UUID]]:
    """Each job that these lessons wait for, with its argument."""
    uploads = _pending().filter(word__lesson__in=lessons).order_by("created_at", "word__position")
    clips = Word.objects.filter(lesson__in=lessons).exclude(sign_upload="")
    unchecked = lessons.exclude(unchecked_since=None)
    return [
        *((process_reference, pk) for pk in uploads.values_list("pk", flat=True)),
        *((process_sign_clip, pk) for pk in clips.values_list("pk", flat=True)),
        *((check_lesson, pk) for pk in unchecked.values_list("pk", flat=True)),
    ]


def queue(lesson: Lesson) -> None:
    for job, pk in unfinished(Lesson.objects.filter(pk=lesson.pk)):
        job(pk)


def note_change(lesson_id: UUID) -> None:
    """Call this in the transaction that changes a lesson's takes."""
    Lesson.objects.filter(pk=lesson_id).update(unchecked_since=timezone.now())
    transaction.on_commit(partial(check_lesson, lesson_id), robust=True)


@db_task()
def check_lesson(lesson_id: UUID) -> None:
    """Does nothing while uploads wait: the last of them asks again."""
    lesson = Lesson.objects.filter(pk=lesson_id).exclude(unchecked_since=None).first()
    if lesson is None or _pending().filter(word__lesson=lesson).exists():
        return
    try:
        checking.check(lesson)
    except Exception:
        logger.exception("Could not compare the takes of lesson %s", lesson_id)
    unchanged = Lesson.objects.filter(pk=lesson_id, unchecked_since=lesson.unchecked_since)
    unchanged.update(unchecked_since=None)


@db_task()
def process_reference(reference_id: UUID) -> None:
    """Find an upload's takes and make a copy that plays in every browser."""
    reference = _pending().filter(pk=reference_id).select_related("word").first()
    if reference is None:
        return
    try:
        _finish(reference, _prepare(reference))
    except analysis.Unusable as error:
        _fail(reference, error.code)
    except Exception as error:
        logger.exception("Could not process reference %s", reference_id)
        if not space.ran_out(error):  # then it waits, and is tried again
            _fail(reference, "crashed")


@db_task()
def process_sign_clip(word_id: UUID) -> None:
    word = Word.objects.filter(pk=word_id).exclude(sign_upload="").first()
    if word is None:
        return
    made, problem = Word(), ""
    try:
        with files.local_copy(word.sign_upload) as source:
            copy = source.with_name("copy.mp4")
            api.transcode_sign_clip(source, copy)
            with copy.open("rb") as stream:
                made.sign_clip.save(copy.name, File(stream), save=False)
    except analysis.Unusable as error:
        problem = error.code
    except Exception as error:
        logger.exception("Could not process the sign clip of word %s", word_id)
        if space.ran_out(error):
            return
        problem = "crashed"
    result = {"sign_problem": problem} if problem else {"sign_clip": made.sign_clip.name}
    with transaction.atomic():
        still_wanted = Word.objects.filter(pk=word_id, sign_upload=word.sign_upload.name)
        swapped = still_wanted.update(sign_upload="", **result) and not problem
        files.delete_on_commit(word.sign_upload)
        files.delete_on_commit(word.sign_clip if swapped else made.sign_clip)


def _pending() -> QuerySet[Reference]:
    return Reference.objects.filter(status=Reference.Status.PENDING)


def _prepare(reference: Reference) -> Prepared:
    if not reference.upload:  # a lesson file may hold a track with no video
        return api.prepare_track(bytes(reference.track))
    with files.local_copy(reference.upload) as source:
        copy, row = source.with_name("copy.mp4"), _pending().filter(pk=reference.pk)
        prepared = api.prepare_video(source, copy, lambda share: row.update(progress=share))
        with copy.open("rb") as stream:
            reference.video.save(copy.name, File(stream), save=False)
    return prepared


@transaction.atomic
def _finish(reference: Reference, prepared: Prepared) -> None:
    finished = _settle(
        reference,
        status=Reference.Status.READY,
        video=reference.video.name,
        track=prepared.track,
        duration=prepared.duration,
        opening=prepared.opening,
        voice=prepared.voice or reference.voice,
        model_version=prepared.model_version,
    )
    if not finished:
        files.delete_on_commit(reference.video)
        return
    # A lesson file brings the takes that its author kept. They hold if they lie in the video.
    reference.takes.filter(start__gte=prepared.duration).delete()
    reference.takes.filter(end__gt=prepared.duration).update(end=prepared.duration)
    if not reference.takes.exists():
        Take.objects.bulk_create(
            Take(reference=reference, start=s, end=e, is_automatic=True) for s, e in prepared.takes
        )
    if reference.replaces_id:
        Reference.objects.active().filter(pk=reference.replaces_id).update(
            retired_at=timezone.now()
        )


@transaction.atomic
def _fail(reference: Reference, problem: str) -> None:
    _settle(reference, status=Reference.Status.FAILED, problem=problem, track=b"")
    files.delete_on_commit(reference.video)


def _settle(reference: Reference, **fields: object) -> bool:
    """Record the result and drop the upload. False if another job settled it first."""
    files.delete_on_commit(reference.upload)
    note_change(reference.word.lesson_id)
    return bool(_pending().filter(pk=reference.pk).update(upload="", progress=1, **fields))
