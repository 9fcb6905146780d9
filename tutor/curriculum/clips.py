"""Takes as the workers are given them. Each is prepared once, in the background, and stored.

A take that still waits for that goes with its reference's whole track, and is judged the same.
"""

from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet

from tutor.analysis import Clip, api
from tutor.curriculum.models import PreparedTake, Reference, Take

BYTES_A_CALL = 2 << 20  # of tracks, about 50 short words; a guess


def of(takes: QuerySet[Take]) -> dict[Take, Clip]:
    """In the order of `takes`. Those of one reference share one copy of its track."""
    light = takes.select_related("reference__word")
    listed = list(light.only("start", "end", "reference__speaker", "reference__word__text"))
    usable = PreparedTake.objects.filter(model_version=api.model_version()).exclude(data=b"")
    # Tracks are read first, so that a take which is prepared meanwhile is not missed by both.
    bare = Reference.objects.filter(pk__in=takes.exclude(prepared__in=usable).values("reference"))
    tracks = {pk: bytes(track) for pk, track in bare.order_by().values_list("pk", "track")}
    prepared = dict(usable.filter(take__in=takes.values("pk")).values_list("pk", "data"))
    clips = {}
    for take in listed:
        data = prepared.get(take.pk, tracks.get(take.reference_id))
        if data is not None:
            speaker = str(take.reference.speaker_id)
            clips[take] = Clip(bytes(data), take.start, take.end, speaker, take.pk in prepared)
    return clips


def one(take: Take) -> Clip:
    return of(Take.objects.filter(pk=take.pk))[take]


def unprepared() -> QuerySet[Take]:
    return Take.objects.in_use().exclude(prepared__model_version=api.model_version())


def prepare(takes: QuerySet[Take]) -> None:
    """Of those that are `unprepared`. One long track is held at a time, and read only once."""
    by_reference = defaultdict(list)
    for take in takes:
        by_reference[take.reference_id].append(take)
    batch: dict[Take, Clip] = {}
    size = 0
    for pk, its in by_reference.items():
        track = bytes(
            Reference.objects.filter(pk=pk).values_list("track", flat=True).first() or b""
        )
        batch |= {take: Clip(track, take.start, take.end, "") for take in its}
        if (size := size + len(track)) >= BYTES_A_CALL:
            _store(batch)
            batch, size = {}, 0
    if batch:
        _store(batch)


def forget_outdated() -> None:
    PreparedTake.objects.exclude(model_version=api.model_version()).delete()


def _store(batch: dict[Take, Clip]) -> None:
    made = api.prepare_takes(list(batch.values()))
    with transaction.atomic():
        its = Take.objects.filter(reference__in={take.reference_id for take in batch})
        still_there = set(its.values_list("pk", flat=True))
        PreparedTake.objects.bulk_create(
            (
                PreparedTake(take=take, model_version=api.model_version(), data=data)
                for take, data in zip(batch, made, strict=True)
                if take.pk in still_there
            ),
            batch_size=50,
            update_conflicts=True,
            unique_fields=["take"],
            update_fields=["model_version", "data"],
        )
