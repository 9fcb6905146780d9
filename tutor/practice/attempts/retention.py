"""How long an attempt's video is kept."""

from datetime import date, datetime, time, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from tutor.accounts import keeping
from tutor.accounts.models import Consent, User
from tutor.media import outages
from tutor.practice.models import Attempt, Ruling, Voice
from tutor.practice.models.attempts import AttemptQuerySet

WARNING = timedelta(days=7)


def with_video() -> AttemptQuerySet:
    return Attempt.objects.filter(video_expires_at__isnull=False)


def current() -> AttemptQuerySet:
    """Those whose video is not waiting to be deleted."""
    return Attempt.objects.filter(video_expires_at__gt=timezone.now())


def with_sound() -> AttemptQuerySet:
    return current().filter(keeps_sound=True).exclude(voice=Voice.NOT_CHECKED)


def may_serve(attempt: Attempt) -> bool:
    """Whether its video may be shown now. This does not wait for the job that deletes it."""
    expiry = attempt.video_expires_at
    if not attempt.video or (expiry and expiry <= timezone.now()):
        return False
    allowed = keeping.allowed(attempt.learner)
    return allowed.stored_sound if attempt.has_sound else allowed.stored_video


def is_being_made(attempt: Attempt) -> bool:
    """Whether it has no video yet, and one is on its way."""
    is_kept = bool(attempt.video_expires_at and attempt.video_expires_at > timezone.now())
    return is_kept and bool(attempt.upload) and keeping.allowed(attempt.learner).stored_video


def follow_consent(learners: QuerySet[User]) -> None:
    """Mark what these learners may no longer keep. Only rows change, so it can be rolled back."""
    for learner, allowed in keeping.for_each(learners).items():
        theirs = with_video().filter(learner=learner)
        if not allowed.stored_video:
            give_up(theirs)
        elif not allowed.stored_sound:
            drop_sound(theirs)


def give_up(attempts: AttemptQuerySet) -> None:
    """Have their videos deleted. A later consent or pin does not bring them back."""
    attempts.update(video_expires_at=F("created_at"))


@transaction.atomic
def drop_sound(attempts: AttemptQuerySet) -> None:
    """A video with sound becomes an upload again: never served, and soon made anew without it."""
    attempts = attempts.filter(keeps_sound=True)
    list(attempts.select_for_update().values("pk"))  # so that `make_replay` swaps none meanwhile
    heard = attempts.exclude(voice=Voice.NOT_CHECKED)
    heard.filter(upload="").update(upload=F("video"), video="")
    attempts.update(keeps_sound=False)


def term_end(learner: User) -> date | None:
    """The last day on which their first and pinned attempts may be kept."""
    consent = _term_consents().filter(learner=learner).first()
    return consent.ends_on if consent else None


def reschedule(learner: User) -> None:
    """Set the day on which each of their videos goes. Call it when consent or a pin changes."""
    last_day = term_end(learner)
    wanted = with_video().filter(video_expires_at__gt=F("created_at"))  # not given up
    theirs = wanted.filter(learner=learner).annotate(is_first=_is_first())
    rows = theirs.values_list("pk", "created_at", "video_expires_at", "is_pinned", "is_first")
    for pk, created_at, before, is_pinned, is_first in rows:
        expiry = created_at + timedelta(days=settings.VIDEO_RETENTION_DAYS)
        if last_day and (is_pinned or is_first):
            expiry = max(expiry, timezone.make_aware(datetime.combine(last_day, time(23, 59))))
        if expiry != before:
            wanted.filter(pk=pk).update(video_expires_at=expiry)


def set_pinned(attempt: Attempt, pinned: bool) -> None:
    Attempt.objects.filter(pk=attempt.pk).update(is_pinned=pinned)
    reschedule(attempt.learner)


def is_kept_by_its_pin(attempt: Attempt) -> bool:
    usual = attempt.created_at + timedelta(days=settings.VIDEO_RETENTION_DAYS)
    first = Attempt.objects.filter(_is_first(), pk=attempt.pk)
    return attempt.is_pinned and usual <= timezone.now() and not first.exists()


def _is_first() -> Q:
    """A learner's first attempt at a word, as Progress shows it. An answer in a probe is none."""
    practised = Attempt.objects.counted().usable()
    earlier = practised.filter(
        learner=OuterRef("learner"), word=OuterRef("word"), created_at__lt=OuterRef("created_at")
    )
    return Q(~Exists(earlier), is_trial=False)


def delete_due() -> None:
    """Delete videos whose time is up, and all of those whose learner is to keep none."""
    for learner in User.objects.filter(pk__in=_term_consents().values("learner")):
        with outages.carrying_on("Could not set when the videos of learner %s go", learner.pk):
            reschedule(learner)
    now = timezone.now()
    follow_consent(User.objects.filter(pk__in=with_video().values("learner")))
    overdue = Q(created_at__lte=now - timedelta(days=settings.VIDEO_RETENTION_DAYS)) & ~Q(
        learner__in=_term_consents().values("learner")
    )  # the period may have been shortened since they were stored
    delete_videos(with_video().filter(Q(video_expires_at__lte=now) | overdue))


def delete_videos(attempts: AttemptQuerySet) -> None:
    """One that cannot be deleted stops no other, and stays due."""
    for attempt in attempts:
        with outages.carrying_on("Could not delete the video of attempt %s", attempt.pk):
            _delete_video(attempt)


def _delete_video(attempt: Attempt) -> None:
    same = Attempt.objects.filter(
        pk=attempt.pk, upload=attempt.upload.name, video=attempt.video.name
    )
    # Files first: if this stops half way, the row still says that there is work to do.
    attempt.upload.delete(save=False)
    attempt.video.delete(save=False)
    if not same.update(upload="", video="", video_expires_at=None):  # a job has swapped them
        delete_videos(with_video().filter(pk=attempt.pk))


def expiring_unreviewed(reviewer: User) -> AttemptQuerySet:
    """What was sent to this person, has no ruling, and is about to lose its video."""
    ruled = Ruling.objects.standing().filter(attempt=OuterRef("pk"))
    return (
        with_video()
        .filter(learner__in=User.objects.active().taught_by(reviewer))
        .filter(sent_for_review_at__isnull=False, video_expires_at__lt=timezone.now() + WARNING)
        .exclude(Exists(ruled))
    )


def _term_consents() -> QuerySet[Consent]:
    return Consent.objects.filter(
        purpose=Consent.Purpose.KEEP_FOR_TERM, withdrawn_at=None, ends_on__gte=timezone.localdate()
    )
