import os
import time
from pathlib import Path

import psutil
import pytest

from tutor.analysis import Unusable
from tutor.analysis.pool import workers
from tutor.analysis.pool.workers import Pool, Worker


@pytest.mark.parametrize(
    ("function", "argument", "timeout", "code"),
    [(os._exit, 1, 60, "crashed"), (time.sleep, 600, 0.1, "too_slow")],
)
def test_a_crash_or_a_hang_costs_one_call(request, function, argument, timeout, code):
    pool = Pool(1)
    request.addfinalizer(pool.stop)
    with pytest.raises(Unusable) as failure:
        pool.submit(function, argument, timeout=timeout).result()
    assert failure.value.code == code
    assert (
        pool.submit(os.getpid, timeout=60).result()
        == pool.submit(os.getpid, timeout=60).result()
        != os.getpid()
    )


def test_the_call_that_has_waited_longest_goes_first(request, tmp_path):
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    worker = Worker(in_background=True)
    request.addfinalizer(worker.stop)
    worker.submit(Path.read_text, gate, timeout=300)
    with gate.open("w"):  # opens once the worker is busy, and keeps it so
        newer = worker.submit(time.monotonic_ns, timeout=60)
        older = worker.submit(time.monotonic_ns, timeout=60, since=time.monotonic() - 5)
    assert older.result() < newer.result()


def test_a_background_worker_yields_the_cores_and_exits_when_idle(request, monkeypatch):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.5)
    pool = Pool(1, in_background=True)
    request.addfinalizer(pool.stop)
    assert pool.submit(os.nice, 0, timeout=60).result() == min(os.nice(0) + 10, 19)
    pid = pool.submit(os.getpid, timeout=60).result()
    for _ in range(600):
        if psutil.pid_exists(pid):
            time.sleep(0.1)
    assert not psutil.pid_exists(pid)
    assert pool.submit(abs, -1, timeout=60).result() == 1


@pytest.mark.parametrize(("function", "argument"), [(time.sleep, 600), (sum, range(10**13))])
def test_a_background_call_that_is_stuck_or_spins_is_stopped(request, function, argument):
    pool = Pool(1, in_background=True)
    request.addfinalizer(pool.stop)
    with pytest.raises(Unusable) as failure:
        pool.submit(function, argument, timeout=0.1).result()
    assert failure.value.code == "too_slow"
