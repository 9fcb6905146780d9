"""Making and undoing rulings. Nothing else makes an approved take."""

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from tutor.accounts.models import User
from tutor.analysis import api
from tutor.media import files
from tutor.practice.models import ApprovedTake, Attempt, Ruling
from tutor.practice.schedule import scheduling


def rule(
    attempt: Attempt,
    decision: str,
    *,
    instructor: User,
    reply: str = "",
    reply_video: File | None = None,
    in_person: bool = False,
) -> Ruling:
    """Replace any earlier ruling. Raises Unusable, changing nothing, if the video is no video."""
    ruling = Ruling(attempt=attempt, instructor=instructor, decision=decision, reply=reply)
    if in_person:  # the learner need not be told of it
        ruling.seen_at = ruling.created_at
    if reply_video:
        _store_playable_copy(ruling, reply_video)  # slow, so before the database is locked
    with transaction.atomic():
        Attempt.objects.select_for_update().only("pk").get(pk=attempt.pk)
        for earlier in attempt.rulings.filter(undone_at=None):
            _withdraw(earlier)
        ruling.save()
        if decision == Ruling.Decision.RIGHT:
            ApprovedTake.objects.create(ruling=ruling)
        scheduling.refresh(attempt.learner, attempt.word)
    return ruling


@transaction.atomic
def undo(ruling: Ruling) -> None:
    """The verdict counts again, and the learner no longer sees the reply."""
    if ruling.undone_at is None:
        _withdraw(ruling)
        scheduling.refresh(ruling.attempt.learner, ruling.attempt.word)


def set_retired(take: ApprovedTake, retired: bool) -> None:
    """Whether the judge uses the take. Its ruling stands either way."""
    take.retired_at = timezone.now() if retired else None
    take.save(update_fields=["retired_at"])


def _withdraw(ruling: Ruling) -> None:
    files.delete_on_commit(ruling.reply_video)
    Ruling.objects.filter(pk=ruling.pk).update(undone_at=timezone.now(), reply_video="")


def _store_playable_copy(ruling: Ruling, video: File) -> None:
    with files.on_disk(video) as source:
        copy = source.with_name("copy.mp4")
        api.transcode_reply(source, copy)
        with copy.open("rb") as stream:
            ruling.reply_video.save(copy.name, File(stream), save=False)
