"""The process that runs huey's jobs beside the web server."""

import logging
import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

import django
from django.core.management import call_command

from tutor.analysis.api import exit_with_parent

logger = logging.getLogger(__name__)

CHECK_SECONDS = 1.0  # between checks that the job process is alive; a guess


def _consume(is_replacement: bool) -> None:
    exit_with_parent()
    django.setup()
    if is_replacement:
        from tutor import tasks  # its models can load only now

        tasks.resume()
    run_jobs()


def run_jobs() -> None:
    """Until the process is told to stop."""
    from tutor.server import overtaking  # this module is imported before Django is set up

    with overtaking.replays():
        call_command("run_huey", "--quiet")


def _start(*, is_replacement: bool) -> BaseProcess:
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=_consume, args=(is_replacement,), name="jobs")
    process.start()
    return process


def _keep_running(process: BaseProcess, stopping: threading.Event) -> None:
    while not stopping.wait(CHECK_SECONDS):
        if not process.is_alive():
            logger.warning("The job process stopped (%s). Starting another.", process.exitcode)
            process = _start(is_replacement=True)
    # Safe in mid-job: unfinished work is marked in the database and queued again at start.
    process.kill()
    process.join()


@contextmanager
def job_process() -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_running, args=(_start(is_replacement=False), stopping))
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
