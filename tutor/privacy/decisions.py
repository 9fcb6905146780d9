"""Makes a change that may cost videos or sound, but only once its maker knows what will go."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tutor.accounts import keeping
from tutor.accounts.models import User
from tutor.practice import tasks
from tutor.practice.attempts import retention
from tutor.privacy import set_aside

MOST_DELETED_AT_ONCE = 200  # a page should not wait for more; a job deletes the rest


@dataclass(frozen=True)
class Loss:
    videos: int
    pinned: int  # of those videos
    sounds: int  # videos that stay, but lose their sound

    def __bool__(self) -> bool:
        return bool(self.videos or self.sounds)


def foresee(change: Callable[[], object], learners: list[User]) -> Loss:
    """What `change` would cost these learners. It is tried, and rolled back."""
    videos = retention.current().filter(learner__in=learners)
    sounds = retention.with_sound().filter(learner__in=learners)
    with transaction.atomic():
        pins = dict(videos.values_list("pk", "is_pinned"))
        heard = set(sounds.values_list("pk", flat=True))
        change()
        retention.follow_consent(_afresh(learners))
        lost = pins.keys() - set(videos.values_list("pk", flat=True))
        silenced = heard - lost - set(sounds.values_list("pk", flat=True))
        transaction.set_rollback(True)
    return Loss(len(lost), sum(pins[pk] for pk in lost), len(silenced))


def turns_microphone_on(change: Callable[[], object], learner: User) -> bool:
    """`change` is tried, and rolled back."""
    with transaction.atomic():
        before = keeping.allowed(_afresh([learner]).get()).microphone
        change()
        after = keeping.allowed(_afresh([learner]).get()).microphone
        transaction.set_rollback(True)
    return after and not before


def make(change: Callable[[], object], learners: list[User]) -> None:
    """From the moment that it is saved, nothing that it forbids is served."""
    before = _forbidden(learners)
    with transaction.atomic():
        change()
        retention.follow_consent(_afresh(learners))
    theirs = retention.with_video().filter(learner__in=learners)
    due = theirs.filter(video_expires_at__lte=timezone.now())
    retention.delete_videos(due[:MOST_DELETED_AT_ONCE])
    if due.exists():
        tasks.delete_expired_videos()
    silenced = retention.current().filter(learner__in=learners, keeps_sound=False)
    for attempt_id in silenced.exclude(upload="").values_list("pk", flat=True):
        tasks.make_replay(attempt_id)
    if _forbidden(learners) - before:
        set_aside.follow_decisions()


def _forbidden(learners: list[User]) -> set[tuple[User, str]]:
    return {
        (learner, what)
        for learner, allowed in keeping.for_each(_afresh(learners)).items()
        for what, may_stay in [("video", allowed.stored_video), ("sound", allowed.stored_sound)]
        if not may_stay
    }


def _afresh(learners: list[User]) -> QuerySet[User]:
    return User.objects.filter(pk__in=[learner.pk for learner in learners])
