"""Making and undoing rulings. Neither deletes a reply. Nothing else makes an approved take."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from tutor.accounts.models import User
from tutor.analysis import api
from tutor.curriculum.models import Word
from tutor.media import files
from tutor.practice.models import NOT_FILMED, ApprovedTake, Attempt, Outcome, Ruling
from tutor.practice.schedule import scheduling

CHANGES_SHOWN_FOR = timedelta(days=14)


class RuledMeanwhile(Exception):
    """A colleague has made a ruling that this instructor has not seen."""


def rule(
    attempt: Attempt,
    decision: str,
    *,
    instructor: User,
    reply: str = "",
    reply_video: File | None = None,
    drop_reply: bool = False,
    seen: UUID | None = None,
    in_person: bool = False,
    help_given: str | None = None,
    said_instead: str | None = None,
    approves: bool = True,
) -> Ruling:
    """Replace any earlier ruling, and keep its replies and notes unless given new ones.

    `seen` is the ruling that the instructor's page showed. Nothing changes if this raises
    RuledMeanwhile, or Unusable for a video that is no video.
    """
    ruling = Ruling(attempt=attempt, instructor=instructor, decision=decision, reply=reply)
    if reply_video:
        _store_playable_copy(ruling, reply_video)  # slow, so before the database is locked
    try:
        with transaction.atomic():
            _lock(attempt)
            ruling.created_at = timezone.now()
            if in_person:  # the learner need not be told of it
                ruling.seen_at = ruling.created_at
            last = history(attempt).first()
            if last and not last.undone_at and seen != last.pk and last.instructor != instructor:
                raise RuledMeanwhile
            ruling.help_given = _given_or_last(help_given, last.help_given if last else "")
            ruling.said_instead = _given_or_last(said_instead, last.said_instead if last else "")
            if decision == Ruling.Decision.RIGHT:
                ruling.said_instead = ""
            if last and not drop_reply:
                ruling.reply = ruling.reply or last.reply
                ruling.reply_video = ruling.reply_video or last.reply_video.name
            if last and not last.undone_at and _says_the_same(ruling, last):
                return last
            _replace(last, ruling, approves=approves)
    except RuledMeanwhile:
        files.delete_on_commit(ruling.reply_video)
        raise
    return ruling


def log_unfilmed(learner: User, word: Word, *, key: UUID, **fields: Any) -> Attempt:
    """An attempt that no camera saw, to be ruled on. Sent again with its `key`, it counts once."""
    unfilmed = {"word": word, "outcome": Outcome.UNUSABLE, "problem": NOT_FILMED, **fields}
    return Attempt.objects.get_or_create(learner=learner, key=key, defaults=unfilmed)[0]


@transaction.atomic
def score(
    learner: User, word: Word, decision: str, *, instructor: User, key: UUID, **fields: Any
) -> Ruling:
    """Log and rule on an attempt that no camera saw. `fields` are the attempt's."""
    attempt = log_unfilmed(learner, word, key=key, **fields)
    return rule(attempt, decision, instructor=instructor, in_person=True)


@transaction.atomic
def undo(ruling: Ruling, *, instructor: User) -> None:
    """The verdict counts again. The reply is hidden from the learner until the next ruling."""
    _lock(ruling.attempt)
    if _withdraw(ruling, instructor):
        scheduling.refresh(ruling.attempt.learner, ruling.attempt.word)


@transaction.atomic
def set_retired(take: ApprovedTake, retired: bool) -> None:
    """Whether the judge uses the take. It stays so, however the attempt is ruled later."""
    attempt = take.ruling.attempt
    _lock(attempt)
    _latest_approval(attempt).update(retired_at=timezone.now() if retired else None)


def history(attempt: Attempt) -> QuerySet[Ruling]:
    """Its rulings, newest first. Only the first can be standing."""
    rulings = attempt.rulings.select_related("instructor", "undone_by")
    return rulings.order_by(F("undone_at").desc(nulls_first=True), "-created_at")


def changed_by_colleagues(instructor: User) -> QuerySet[Ruling]:
    """This person's rulings that someone else has lately replaced or undone."""
    mine = Ruling.objects.visible_to(instructor).filter(instructor=instructor)
    changed = mine.filter(
        undone_at__gte=timezone.now() - CHANGES_SHOWN_FOR, attempt__is_trial=False
    )
    ruled_again = mine.filter(attempt=OuterRef("attempt"), created_at__gt=OuterRef("created_at"))
    return (
        changed.filter(~Exists(ruled_again), undone_by__isnull=False)
        .exclude(undone_by=instructor)
        .select_related("undone_by", "learner", "attempt__word")
        .order_by("-undone_at")
    )


def _lock(attempt: Attempt) -> None:
    Attempt.objects.select_for_update().only("pk").get(pk=attempt.pk)


def _says_the_same(one: Ruling, other: Ruling) -> bool:
    said = ("decision", "reply", "reply_video", "help_given", "said_instead")
    return all(getattr(one, field) == getattr(other, field) for field in said)


def _given_or_last(given: str | None, last: str) -> str:
    return last if given is None else given


def _replace(last: Ruling | None, ruling: Ruling, *, approves: bool) -> None:
    if last:
        _withdraw(last, ruling.instructor)
        if last.reply_video == ruling.reply_video:  # a stored file belongs to one row
            Ruling.objects.filter(pk=last.pk).update(reply_video="")
    ruling.save()
    if approves and ruling.decision == Ruling.Decision.RIGHT and not ruling.attempt.problem:
        retired_at = _latest_approval(ruling.attempt).values_list("retired_at", flat=True).first()
        ApprovedTake.objects.create(ruling=ruling, retired_at=retired_at)
    scheduling.refresh(ruling.attempt.learner, ruling.attempt.word)


def _latest_approval(attempt: Attempt) -> QuerySet[ApprovedTake]:
    approvals = ApprovedTake.objects.filter(ruling__attempt=attempt)
    return ApprovedTake.objects.filter(pk__in=approvals.order_by("-created_at").values("pk")[:1])


def _withdraw(ruling: Ruling, instructor: User | None) -> bool:
    if not Ruling.objects.standing().contains(ruling):
        return False
    ruling.undone_at, ruling.undone_by = timezone.now(), instructor
    ruling.save(update_fields=["undone_at", "undone_by"])
    return True


def _store_playable_copy(ruling: Ruling, video: File) -> None:
    with files.on_disk(video) as source:
        copy = source.with_name("copy.mp4")
        api.transcode_reply(source, copy)
        with copy.open("rb") as stream:
            ruling.reply_video.save(copy.name, File(stream), save=False)
