"""Keeps imagined references for each word that has no video.

They are stored like any other, so that attempts can point at them. A word's `imagined_by` says
whether they are up to date. Whoever first needs a word's makes them, and a job makes the rest.
"""

from datetime import datetime, timedelta
from itertools import groupby
from uuid import NAMESPACE_OID, uuid5

from django.db import models, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from tutor.analysis import Clip, api
from tutor.curriculum.models import Lesson, PreparedTake, Reference, Speaker, Take, Word
from tutor.media import outages

WORDS_A_CALL = 10  # about 0.1 s, which is as long as a learner's take may have to wait
KEPT_UNUSED = timedelta(days=1)  # longer than a page stays open on an example that was replaced


def waiting() -> QuerySet[Word]:
    """Current words with no video, which this model has not yet tried to imagine."""
    filmed = Take.objects.in_use().filter(reference__word=OuterRef("pk"))
    words = Word.objects.active().filter(is_provisional=False, lesson__archived_at=None)
    return words.exclude(imagined_by=api.model_version()).exclude(
        Exists(filmed.exclude(reference__video=""))
    )


def imagine(words: QuerySet[Word], *, is_awaited: bool) -> None:
    """Of those that are `waiting`. Work that `is_awaited` does not queue behind uploads."""
    listed = list(words.select_related("lesson").order_by("lesson_id", "position"))
    for lesson, its_words in groupby(listed, lambda word: word.lesson):
        rest = list(its_words)
        for first in range(0, len(rest), WORDS_A_CALL):
            batch = rest[first : first + WORDS_A_CALL]
            known = [word for word in batch if word.can_be_imagined]
            made = api.imagine([w.spoken for w in known], lesson.language, is_awaited=is_awaited)
            _store(batch, dict(zip(known, made, strict=True)))


def ensure(word: Word) -> None:
    """For a page or a take that needs this word now."""
    if word.imagined_by != api.model_version() and word.can_be_imagined:
        now(waiting().filter(pk=word.pk))


def now(words: QuerySet[Word]) -> None:
    """A worker that dies, or a full disk, costs no page: the words then go on waiting."""
    with outages.carrying_on("Words could not be imagined now"):
        imagine(words, is_awaited=True)


def forget(words: QuerySet[Word]) -> None:
    """Call this in the transaction that changes their text, their sounds or their language."""
    words.update(imagined_by="")
    _imagined(words).update(retired_at=timezone.now())


def tidy(time: datetime) -> None:
    """Delete replaced ones that nothing points at. Each new model replaces them all."""
    old = Reference.objects.filter(is_imagined=True, retired_at__lt=time - KEPT_UNUSED)
    own = Take, PreparedTake
    for model, path in ((Reference, "pk"), (Take, "takes")):
        for link in model._meta.get_fields(include_hidden=True):
            if isinstance(link, models.ManyToOneRel) and link.related_model not in own:
                rows = link.related_model._base_manager.exclude(**{link.field.name: None})  # type: ignore[union-attr]
                old = old.exclude(**{f"{path}__in": rows.values(link.field.name)})
    old.only("pk").delete()


def _imagined(words: QuerySet[Word] | list[Word]) -> QuerySet[Reference]:
    return Reference.objects.active().filter(word__in=words, is_imagined=True)


@transaction.atomic
def _store(batch: list[Word], made: dict[Word, list[Clip]]) -> None:
    time, words = timezone.now(), [word for word in batch if _claim(word)]
    _imagined(words).update(retired_at=time)
    names = {clip.speaker for clips in made.values() for clip in clips}
    speakers = {name: _speaker(name) for name in sorted(names)}
    takes = [
        Take(
            start=clip.start,
            end=clip.end,
            reference=Reference(
                word=word,
                speaker=speakers[clip.speaker],
                track=clip.track,
                is_imagined=True,
                model_version=api.model_version(),
                status=Reference.Status.READY,
                progress=1,
                created_at=time + timedelta(microseconds=order),  # the first is the one to show
            ),
        )
        for word in words
        for order, clip in enumerate(made.get(word, []))
    ]
    Reference.objects.bulk_create(take.reference for take in takes)
    Take.objects.bulk_create(takes)


def _claim(word: Word) -> bool:
    """False if another has imagined it meanwhile, or it is no longer what was imagined."""
    lesson = Lesson.objects.filter(pk=word.lesson_id, language=word.lesson.language)
    same = Word.objects.filter(
        pk=word.pk, text=word.text, given_sounds=word.given_sounds, lesson__in=lesson
    )
    version = api.model_version()
    return bool(same.exclude(imagined_by=version).update(imagined_by=version))


def _speaker(name: str) -> Speaker:
    return Speaker.objects.get_or_create(pk=uuid5(NAMESPACE_OID, name), defaults={"name": name})[0]
