"""Worker processes. A worker makes one call at a time, so it can hold a take's state."""

import itertools
import multiprocessing
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import psutil

from tutor.analysis.pool import child
from tutor.analysis.results import Unusable

T = TypeVar("T")

# All three are guesses.
WARM_UP_SECONDS = 300
IDLE_SECONDS = 120  # after which a background worker exits, and gives its memory back
LEAST_SHARE = 0.005  # of a core; a background worker that uses less is stuck

_numbers = itertools.count()


@dataclass(order=True)
class _Call:
    since: float
    number: int
    function: Callable[..., Any] = field(compare=False)
    args: tuple[Any, ...] = field(compare=False)
    timeout: float = field(compare=False)
    future: Future[Any] = field(compare=False, default_factory=Future)


class _Process:
    def __init__(self, in_background: bool) -> None:
        self._in_background = in_background
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=child.answer_calls, args=(theirs, in_background), daemon=True
        )
        with theirs:
            self._process.start()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def call(self, function: Callable[..., Any], args: tuple[Any, ...], timeout: float) -> Any:
        try:
            self._pipe.send((function, args))
            if not self._answers_within(timeout):
                self.kill()
                raise Unusable("too_slow", f"Analysis took more than {timeout:g} seconds.")
            returned, value = self._pipe.recv()
        except (EOFError, OSError, psutil.Error):
            self.kill()
            raise Unusable("crashed", "The analysis process stopped unexpectedly.") from None
        if not returned:
            raise value
        return value

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def _answers_within(self, timeout: float) -> bool:
        """Wait for the reply, and say whether it came in time.

        A background worker may get little of a busy machine. So its timeout counts the processor
        time that it uses, unless it uses almost none.
        """
        if not self._in_background:
            return self._pipe.poll(timeout)
        process = psutil.Process(self._process.pid)
        began, used, patience = sum(process.cpu_times()[:2]), 0.0, timeout
        while not self._pipe.poll(patience):
            before, used = used, sum(process.cpu_times()[:2]) - began
            if used >= timeout or used - before < LEAST_SHARE * patience:
                return False
            patience = max(timeout - used, 1)
        return True


class Worker:
    """One process. A call that crashes it or overruns fails alone: the next gets a new one."""

    def __init__(self, *, in_background: bool = False) -> None:
        self.leases = 0
        self._in_background = in_background
        # Calls wait here and reach the process one at a time, so a timeout excludes the wait.
        self._calls: queue.PriorityQueue[_Call] = queue.PriorityQueue()
        self._process: _Process | None = None
        threading.Thread(target=self._make_calls, daemon=True).start()

    def submit(
        self, function: Callable[..., T], *args: Any, timeout: float, since: float | None = None
    ) -> Future[T]:
        """Calls run in order of `since`, a `time.monotonic()` that is now unless given.

        A live take gives its own start as `since`, so that the oldest take is served first.
        """
        since = time.monotonic() if since is None else since
        call = _Call(since, next(_numbers), function, args, timeout)
        self._calls.put(call)
        return call.future

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()

    def _make_calls(self) -> None:
        while True:
            try:
                self._make(self._calls.get(timeout=IDLE_SECONDS if self._in_background else None))
            except queue.Empty:
                self.stop()

    def _make(self, call: _Call) -> None:
        if call.future.set_running_or_notify_cancel():
            try:
                call.future.set_result(self._running().call(call.function, call.args, call.timeout))
            except Exception as error:
                call.future.set_exception(error)

    def _running(self) -> _Process:
        process = self._process
        if process is None or not process.is_alive():
            process = self._process = _Process(self._in_background)
            process.call(os.getpid if self._in_background else child.warm_up, (), WARM_UP_SECONDS)
        return process


class Pool:
    """Background workers yield the cores to others, and load only what their calls need."""

    def __init__(self, size: int, *, in_background: bool = False) -> None:
        self._workers = [Worker(in_background=in_background) for _ in range(size)]
        self._lock = threading.Lock()

    @contextmanager
    def lease(self) -> Iterator[Worker]:
        """The least busy worker. Hold the lease for as long as a take must stay with it."""
        with self._lock:
            worker = min(self._workers, key=lambda worker: worker.leases)
            worker.leases += 1
        try:
            yield worker
        finally:
            with self._lock:
                worker.leases -= 1

    def submit(self, function: Callable[..., T], *args: Any, timeout: float) -> Future[T]:
        """Make one call on the least busy worker."""
        lease = ExitStack()
        call = lease.enter_context(self.lease()).submit(function, *args, timeout=timeout)
        call.add_done_callback(lambda _: lease.close())
        return call

    def warm_up(self) -> None:
        for started in [w.submit(os.getpid, timeout=WARM_UP_SECONDS) for w in self._workers]:
            started.result()

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()
