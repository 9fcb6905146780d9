"""Background jobs on lessons. Each may safely run twice.

An upload may be the only copy, so it is deleted only once it is done or is itself unusable.
"""

import logging
from functools import partial
from typing import Any
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from huey.api import Task, TaskWrapper
from huey.contrib.djhuey import db_task

from tutor import analysis
from tutor.analysis import api, phonetics, problems
from tutor.analysis.results import Prepared
from tutor.curriculum import checking, clips, films, imagining, replacing, speech, synthetic_voices
from tutor.curriculum.models import Lesson, Reference, SoundSign, Take, Word
from tutor.media import files, outages

logger = logging.getLogger(__name__)

SPEECH_BATCH = 10  # references, before other jobs get a turn; a guess
_retried = db_task(retries=outages.RETRIES, retry_delay=outages.RETRY_SECONDS, context=True)


def resume() -> None:
    """Queue what a restart interrupted. huey forgets a job as soon as it starts it."""
    for job, pk in unfinished(Lesson.objects.all()):
        job(pk)
    for pk in _with_pending_clip(SoundSign).values_list("pk", flat=True):  # some have no lesson
        process_sound_sign(pk)
    imagine_words()
    prepare_speech()


def unfinished(lessons: QuerySet[Lesson]) -> list[tuple[TaskWrapper, UUID]]:
    """Each job that these lessons wait for, with its argument."""
    uploads = _pending().filter(word__lesson__in=lessons).order_by("created_at", "word__position")
    signed = _with_pending_clip(Word).filter(lesson__in=lessons)
    signs = _with_pending_clip(SoundSign).filter(owner__in=lessons.values("owner"))
    unchecked = lessons.exclude(unchecked_since=None)
    return [
        *((process_reference, pk) for pk in uploads.values_list("pk", flat=True)),
        *((process_sign_clip, pk) for pk in signed.values_list("pk", flat=True)),
        *((process_sound_sign, pk) for pk in signs.values_list("pk", flat=True)),
        *((check_lesson, pk) for pk in unchecked.values_list("pk", flat=True)),
    ]


def queue(lesson: Lesson) -> None:
    for job, pk in unfinished(Lesson.objects.filter(pk=lesson.pk)):
        job(pk)


def note_change(lesson_id: UUID) -> None:
    """Call this in the transaction that changes a lesson's takes."""
    Lesson.objects.filter(pk=lesson_id).update(unchecked_since=timezone.now())
    transaction.on_commit(partial(check_lesson, lesson_id))


@_retried
def check_lesson(lesson_id: UUID, task: Task | None = None) -> None:
    """Does nothing while uploads wait: the last of them asks again."""
    lesson = Lesson.objects.filter(pk=lesson_id).exclude(unchecked_since=None).first()
    if lesson is None or _pending().filter(word__lesson=lesson).exists():
        return
    try:
        imagining.imagine(imagining.waiting().filter(lesson=lesson), is_awaited=False)
        checking.check(lesson)
    except Exception as error:
        if _is_worth_retrying(error, task):
            raise
        logger.exception("Could not compare the takes of lesson %s", lesson_id)
    unchanged = Lesson.objects.filter(pk=lesson_id, unchecked_since=lesson.unchecked_since)
    unchanged.update(unchecked_since=None)
    make_voices()
    prepare_speech(lesson_id)


@db_task(priority=-1)
def imagine_words() -> None:
    """After an upgrade or a new model: a lesson at a time, so that uploads go first."""
    if word := imagining.waiting().select_related("lesson").first():
        lesson = word.lesson
        imagining.imagine(imagining.waiting().filter(lesson=lesson), is_awaited=False)
        if lesson.owner_id and phonetics.has_sounds(lesson.language):
            note_change(lesson.pk)
        imagine_words()
    else:
        prepare_takes()
        make_voices()


@db_task(priority=-1)
def prepare_takes() -> None:
    """For starters, and after an upgrade or a new model: a lesson at a time."""
    waiting = clips.unprepared().order_by("-reference__created_at")
    if lesson_id := waiting.values_list("reference__word__lesson", flat=True).first():
        clips.prepare(waiting.filter(reference__word__lesson=lesson_id))
        prepare_takes()
    else:
        clips.forget_outdated()


@db_task(priority=-2)
def make_voices(after: UUID | None = None) -> None:
    """Ahead of need, so that no learner waits for one."""
    waiting = synthetic_voices.waiting().filter(pk__gt=after or UUID(int=0)).order_by("pk")
    if batch := list(waiting.values_list("pk", flat=True)[:SPEECH_BATCH]):
        synthetic_voices.make(waiting.filter(pk__in=batch), is_awaited=False)
        make_voices(batch[-1])


@db_task(priority=-1)
def prepare_speech(lesson_id: UUID | None = None) -> None:
    """Of one lesson, or of all. What an outage leaves undone is found again by `resume`."""
    waiting = (
        speech.unprepared().filter(word__lesson=lesson_id) if lesson_id else speech.unprepared()
    )
    batch = list(waiting.only("video").order_by("-created_at")[:SPEECH_BATCH])
    for reference in batch:
        speech.prepare(reference)
    if len(batch) == SPEECH_BATCH:
        prepare_speech(lesson_id)


@_retried
def process_reference(reference_id: UUID, task: Task | None = None) -> None:
    """Find an upload's takes and make a copy that plays in every browser."""
    reference = _pending().filter(pk=reference_id).select_related("word").first()
    if reference is None:
        return
    try:
        _finish(reference, _prepare(reference))
    except Exception as error:
        if _is_worth_retrying(error, task):
            raise
        _fail(reference, _problem(error))


@_retried
def process_sign_clip(word_id: UUID, task: Task | None = None) -> None:
    _make_sign_clip(Word, word_id, task)


@_retried
def process_sound_sign(sign_id: UUID, task: Task | None = None) -> None:
    _make_sign_clip(SoundSign, sign_id, task)


def _make_sign_clip(model: type[Word | SoundSign], pk: UUID, task: Task | None) -> None:
    signed = _with_pending_clip(model).filter(pk=pk).first()
    if signed is None:
        return
    made, problem = model(), ""
    try:
        with files.local_copy(signed.sign_upload) as source:
            copy = source.with_name("copy.mp4")
            api.transcode_sign_clip(source, copy)
            with copy.open("rb") as stream:
                made.sign_clip.save(copy.name, File(stream), save=False)
    except Exception as error:
        if _is_worth_retrying(error, task):
            raise
        problem = _problem(error)
    result = {"sign_problem": problem} if problem else {"sign_clip": made.sign_clip.name}
    with transaction.atomic():
        if problem not in problems.NOT_THE_VIDEOS:
            result["sign_upload"] = ""
            files.delete_on_commit(signed.sign_upload)
        still_wanted = model.objects.filter(pk=pk, sign_upload=signed.sign_upload.name)
        swapped = still_wanted.update(**result) and not problem
        files.delete_on_commit(signed.sign_clip if swapped else made.sign_clip)


def _is_worth_retrying(error: Exception, task: Task | None) -> bool:
    """An outage always is. An unforeseen error is, until the job's retries are spent."""
    if outages.is_outage(error):
        return True
    return not isinstance(error, analysis.Unusable) and bool(task and task.retries)


def _problem(error: Exception) -> str:
    if isinstance(error, analysis.Unusable):
        return error.code
    logger.error("Could not process an upload", exc_info=error)
    return "crashed"


def _with_pending_clip(model: type[Word | SoundSign]) -> QuerySet[Any]:
    return model.objects.filter(sign_problem="").exclude(sign_upload="")


def _pending() -> QuerySet[Reference]:
    return Reference.objects.filter(status=Reference.Status.PENDING)


def _prepare(reference: Reference) -> Prepared:
    if reference.copied_from:
        files.copy(reference.copied_from.video, reference.video)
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
        upload="",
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
    files.delete_on_commit(reference.upload)
    # A lesson file brings the takes that its author kept. They hold if they lie in the video.
    reference.takes.filter(start__gte=prepared.duration).delete()
    reference.takes.filter(end__gt=prepared.duration).update(end=prepared.duration)
    if not reference.takes.exists():
        Take.objects.bulk_create(
            Take(reference=reference, start=s, end=e, is_automatic=True) for s, e in prepared.takes
        )
    replacing.retire_replaced(reference)
    Word.objects.filter(pk=reference.word_id).update(is_provisional=False)
    for copy in films.spread(reference):
        transaction.on_commit(partial(process_reference, copy.pk))


@transaction.atomic
def _fail(reference: Reference, problem: str) -> None:
    if problem in problems.NOT_THE_VIDEOS:
        _settle(reference, status=Reference.Status.FAILED, problem=problem)
    else:
        _settle(reference, status=Reference.Status.FAILED, problem=problem, upload="", track=b"")
        files.delete_on_commit(reference.upload)
        hopeful = Q(status=Reference.Status.PENDING) | Q(problem__in=problems.NOT_THE_VIDEOS)
        if not reference.word.references.active().filter(hopeful).exists():
            junk = Word.objects.active().filter(pk=reference.word_id, is_provisional=True)
            junk.update(retired_at=timezone.now())


def _settle(reference: Reference, **fields: object) -> bool:
    """Record the result. False if another job settled it first."""
    note_change(reference.word.lesson_id)
    return bool(_pending().filter(pk=reference.pk).update(progress=1, **fields))
