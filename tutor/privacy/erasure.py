"""Erasing a learner, with their files."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection, transaction

from tutor.accounts.models import Role, User
from tutor.media import files, outages
from tutor.practice.models import Attempt
from tutor.privacy import learner_rows

logger = logging.getLogger("tutor.audit")


def erase(learner: User) -> None:
    learner_id = learner.pk
    with transaction.atomic():
        reviewers = list(learner.reviewers.values_list("pk", flat=True))
        # Reviewers' trials of a lone learner's own words would hold those words in place.
        Attempt.objects.filter(is_trial=True, word__lesson__owner=learner).delete()
        for row in learner_rows.rows(learner):
            for file in learner_rows.files(row):
                files.delete_on_commit(file)
        learner.delete()
        User.objects.filter(pk__in=reviewers, role=Role.REVIEWER, reviewed_learners=None).delete()
        transaction.on_commit(_drop_old_pages, robust=True)
    logger.info("Erased learner %s", learner_id)


def erase_long_gone(now: datetime) -> None:
    """Nothing is kept for ever. A lone learner looks after their own data."""
    since = now - timedelta(days=settings.RECORD_RETENTION_DAYS)
    gone = User.objects.filter(role=Role.LEARNER, created_at__lt=since)
    for learner in gone.exclude(last_login__gte=since).exclude(attempts__created_at__gte=since):
        with outages.carrying_on("Could not erase learner %s", learner.pk):
            erase(learner)


def _drop_old_pages() -> None:
    """SQLite's write-ahead log still holds the rows as they were."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
