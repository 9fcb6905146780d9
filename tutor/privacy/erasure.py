"""Erasing a learner, with their files."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from tutor.accounts.models import Erasure, Role, User
from tutor.curriculum.models import Assignment, Lesson
from tutor.media import files, outages
from tutor.practice.models import Attempt, Round
from tutor.privacy import learner_rows, set_aside

logger = logging.getLogger("tutor.audit")


def erase(learner: User) -> bool:
    """False if a file could not be deleted yet. The hourly sweep then tries again."""
    names = erase_here(learner)
    set_aside.follow_decisions()
    try:
        return not any(map(default_storage.exists, names)) and not set_aside.holds_any(names)
    except OSError:  # the storage is down, so it deleted nothing either
        return False


def erase_here(learner: User) -> list[str]:
    """From the database and storage in use. Returns the names of their files."""
    learner_id, names = learner.pk, []
    with transaction.atomic():
        reviewers = list(learner.reviewers.values_list("pk", flat=True))
        _made_for_them_alone(learner).update(owner=learner)  # so that they go with the rest
        # Others' trials of the learner's own words would hold those words in place.
        Attempt.objects.filter(is_trial=True, word__lesson__owner=learner).exclude(
            learner=learner
        ).delete()
        for row in learner_rows.rows(learner):
            for file in learner_rows.files(row):
                names.append(str(file.name))
                files.delete_on_commit(file)
        Erasure.objects.get_or_create(digest=Erasure.digest_of(learner_id))
        learner.delete()
        User.objects.filter(pk__in=reviewers, role=Role.REVIEWER, reviewed_learners=None).delete()
        transaction.on_commit(_drop_old_pages, robust=True)
    logger.info("Erased learner %s", learner_id)
    return names


def _made_for_them_alone(learner: User) -> QuerySet[Lesson]:
    """Their goals' lessons, but for any that another learner has or has used."""
    others = User.objects.filter(role__in=[Role.LEARNER, Role.LONE_LEARNER]).exclude(pk=learner.pk)
    return (
        Lesson.objects.filter(made_for=learner)
        .exclude(Exists(Assignment.objects.filter(lesson=OuterRef("pk")).exclude(learner=learner)))
        .exclude(Exists(Attempt.objects.filter(word__lesson=OuterRef("pk"), learner__in=others)))
        .exclude(Exists(Round.objects.filter(lesson=OuterRef("pk"), learner__in=others)))
    )


def erase_long_gone(now: datetime) -> None:
    """Nothing is kept for ever. A lone learner looks after their own data."""
    since = now - timedelta(days=settings.RECORD_RETENTION_DAYS)
    gone = User.objects.filter(role=Role.LEARNER, created_at__lt=since)
    gone = gone.exclude(rounds__started_at__gte=since)
    for learner in gone.exclude(last_login__gte=since).exclude(attempts__created_at__gte=since):
        with outages.carrying_on("Could not erase learner %s", learner.pk):
            erase_here(learner)


def _drop_old_pages() -> None:
    """SQLite's write-ahead log still holds the rows as they were."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
