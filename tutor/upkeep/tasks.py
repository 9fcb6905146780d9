"""Jobs that keep an installation in order, with no cron job to set up."""

from django.core.management import call_command
from django.utils import timezone
from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task

from tutor.accounts import throttle
from tutor.accounts.models import SentForm
from tutor.curriculum import imagining
from tutor.media import outages
from tutor.privacy import erasure, set_aside
from tutor.upkeep import leftovers, model_updates


@db_periodic_task(crontab(minute="30"))
def tidy() -> None:
    now = timezone.now()
    for step in (
        lambda: erasure.erase_long_gone(now),
        lambda: imagining.tidy(now),
        lambda: leftovers.sweep(now),
        lambda: set_aside.tidy(now),
        throttle.forget_old_failures,
        lambda: SentForm.objects.old().delete(),
        lambda: call_command("clearsessions"),
    ):
        with outages.carrying_on("One step of the hourly tidying failed"):
            step()


@db_task(priority=-2)
def follow_model() -> None:
    """A few tracks at a time, so that uploads and replays go first."""
    if model_updates.catch_up():
        follow_model()
