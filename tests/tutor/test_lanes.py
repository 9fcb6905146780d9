"""Long work has a worker of its own, so that it holds up no other kind."""

import os
from concurrent.futures import Future
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync

from tutor.analysis import Briefing, api
from tutor.analysis.pool.workers import Worker

FILE = Path(os.devnull)


@pytest.fixture
def workers_of(monkeypatch):
    """`workers_of(call)` are those that it gives work to. None of them starts."""
    used = []

    def submit(worker, *args, **options):
        used.append(worker)
        done = Future()
        done.set_result(None)
        return done

    def workers_of(call, *args, **options):
        used.clear()
        call(*args, **options)
        assert used
        return set(used)

    monkeypatch.setattr(Worker, "submit", submit)
    return workers_of


def judge_file():
    async_to_sync(api.judge_file)(FILE, Briefing("a", "learner", {}, {}, []))


def test_a_video_sent_as_an_attempt_shares_no_worker_with_live_takes_or_uploads(workers_of):
    others = workers_of(api.warm_up) | workers_of(api.prepare_track, b"")
    assert workers_of(judge_file).isdisjoint(others)
