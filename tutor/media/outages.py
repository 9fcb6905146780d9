"""Failures of the disk, the bucket or the database. They pass, and are no video's fault."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

from tutor.media import space

logger = logging.getLogger(__name__)

# For a job that raises; both are guesses. After that, `find_lost_jobs` tries every 15 minutes.
RETRIES = 6
RETRY_SECONDS = 10


def is_outage(error: Exception) -> bool:
    if isinstance(error, FileNotFoundError):  # no wait brings a file back
        return False
    return isinstance(error, OSError | OperationalError | InterfaceError) or space.ran_out(error)


@contextmanager
def carrying_on(message: str, *args: object) -> Iterator[None]:
    """Log a failure and go on. For one of many steps, which a later run will try again."""
    try:
        yield
    except Exception:
        logger.exception(message, *args)
