"""A second chance for work that no one is waiting to send again."""

from collections.abc import Callable
from typing import TypeVar

from tutor.analysis.results import Unusable

T = TypeVar("T")

TRIES = 3


def despite_kills(job: Callable[[], T]) -> T:
    """A worker may be killed through no fault of its video. One that dies each time is at fault."""
    for _ in range(TRIES - 1):
        try:
            return job()
        except Unusable as error:
            if error.code != "crashed":
                raise
    return job()
