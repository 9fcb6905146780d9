"""The inside of a worker process: it answers calls from a pipe, one at a time."""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

import lipmodel
from lipmodel.errors import explaining_imports
from tutor.analysis.jobs import verdicts
from tutor.analysis.results import Unusable

BACKGROUND_NICENESS = 10  # the default of the `nice` command
# Workers are the unit of parallelism. A library's own threads would only spin on their cores.
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def exit_with_parent() -> None:
    """Tie this child's life to its parent's, even if the parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


def answer_calls(pipe: Connection, in_background: bool) -> None:
    """Each reply is (whether the call returned, its result or its exception)."""
    exit_with_parent()
    for name in ONE_THREAD:
        os.environ.setdefault(name, "1")
    if in_background and hasattr(os, "nice"):
        os.nice(BACKGROUND_NICENESS)
    with suppress(EOFError, ConnectionError):
        while True:
            function, args = pipe.recv()
            try:
                with explaining_imports():
                    reply = True, function(*args)
            except lipmodel.LipModelError as error:
                reply = False, Unusable(error.code, str(error))
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                reply = False, error
            pipe.send(reply)


def warm_up() -> None:
    verdicts.warm_up()
    gc.freeze()  # a full collection that walked the libraries would hold up a verdict
