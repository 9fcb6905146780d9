"""Background jobs on attempts' videos. Each may safely run twice."""

import logging
import threading
from uuid import UUID

from django.core.files import File
from django.db import transaction
from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task

from tutor import analysis
from tutor.accounts import keeping
from tutor.analysis import api
from tutor.media import files, outages, space
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt
from tutor.practice.schedule import scheduling

logger = logging.getLogger(__name__)

_making_replay = threading.RLock()


def resume() -> None:
    """Catch up on what fell due, or was interrupted, while the server was off."""
    follow_time_zone.call_local()  # a small school is right from its first page
    delete_expired_videos()
    waiting = Attempt.objects.filter(video_expires_at__isnull=False).exclude(upload="")
    for attempt_id in waiting.values_list("pk", flat=True):
        make_replay(attempt_id)


# Behind uploads, which an instructor is watching. `server/overtaking.py` makes those that wait.
@db_task(priority=-1, retries=outages.RETRIES, retry_delay=outages.RETRY_SECONDS)
def make_replay(attempt_id: UUID) -> None:
    """Swap the take as it came for a copy that plays everywhere and has no metadata."""
    with _making_replay:  # so that a second thread finds it made, and does not make it too
        _make_replay(attempt_id)


def _make_replay(attempt_id: UUID) -> None:
    waiting = Attempt.objects.filter(pk=attempt_id).exclude(upload="")
    attempt = waiting.first()
    if attempt is None:
        return
    allowed = keeping.allowed(attempt.learner)  # which may have changed during the take
    if not allowed.stored_video:
        retention.delete_videos(waiting)
        return
    with_sound = attempt.has_sound and allowed.stored_sound
    space.require(3 * attempt.upload.size)  # a local copy, an unpacked one, and the result
    with files.local_copy(attempt.upload) as source:
        copy, name = source.with_name("copy.mp4"), str(attempt.upload.name)
        try:
            api.transcode_attempt(source, copy, stored_as=name, with_sound=with_sound)
        except analysis.Unusable as error:
            logger.warning("Attempt %s is replayed as drawn lips: %s", attempt_id, error.detail)
            if not space.ran_out(error):  # the upload still has its metadata, so it cannot stay
                retention.delete_videos(waiting)
            return
        with copy.open("rb") as stream:
            attempt.video.save(copy.name, File(stream), save=False)
    with transaction.atomic():
        unchanged = waiting.filter(keeps_sound=attempt.keeps_sound)
        swapped = unchanged.update(upload="", video=attempt.video.name, keeps_sound=with_sound)
        files.delete_on_commit(attempt.upload if swapped else attempt.video)


@db_periodic_task(crontab(minute="0"))
def delete_expired_videos() -> None:
    retention.delete_due()


@db_task(priority=-2)
def follow_time_zone() -> None:
    if scheduling.catch_up():
        follow_time_zone()
