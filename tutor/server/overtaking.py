"""Makes the replays that wait in the queue, since the job ahead of them may take minutes.

Their jobs stay queued. Each later finds its replay made, or tries again what failed here.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from huey.contrib.djhuey import HUEY

from tutor.media import outages
from tutor.practice import tasks

EVERY_SECONDS = 1.0  # between looks at the queue; a guess


def make_next(tried: set[str]) -> bool:
    """The newest, whose learner is still looking at its result. False if there is none."""
    waiting = [job for job in HUEY.pending() if isinstance(job, tasks.make_replay.task_class)]
    tried &= {job.id for job in waiting}
    job = next((job for job in reversed(waiting) if job.id not in tried), None)
    if job is not None:
        tried.add(job.id)
        job.execute()
    return job is not None


def _keep_making(stopping: threading.Event) -> None:
    tried: set[str] = set()
    while not stopping.wait(EVERY_SECONDS):
        with outages.carrying_on("A replay could not be made ahead of its turn"):
            while not stopping.is_set() and make_next(tried):
                pass


@contextmanager
def replays() -> Iterator[None]:
    stopping = threading.Event()
    threading.Thread(target=_keep_making, args=(stopping,), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
