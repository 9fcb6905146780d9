"""Long work has a worker of its own, so that it holds up no other kind."""

import os
from concurrent.futures import Future
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from django.core.files.base import ContentFile
from huey.contrib.djhuey import HUEY

from tutor.analysis import Briefing, api
from tutor.analysis.pool.workers import Worker
from tutor.curriculum import tasks as lesson_tasks
from tutor.practice import tasks
from tutor.server import overtaking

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


def test_a_replay_shares_no_worker_with_long_videos(workers_of):
    others = workers_of(judge_file) | workers_of(api.prepare_track, b"")
    replay = workers_of(api.transcode_attempt, FILE, FILE, stored_as="a.mp4", with_sound=False)
    assert replay.isdisjoint(others)


@pytest.mark.django_db(transaction=True)
def test_replays_overtake_an_upload_newest_first_and_each_is_made_once(
    reference, make_attempt, monkeypatch, request
):
    made = []

    def transcode(source, copy, **options):
        made.append(source.read_bytes())
        copy.write_bytes(b"replay")

    monkeypatch.setattr(api, "transcode_attempt", transcode)
    monkeypatch.setattr(HUEY, "_immediate", False)  # so that jobs wait, still in memory
    request.addfinalizer(HUEY.flush)
    lesson_tasks.process_reference(reference.pk)
    attempts = [make_attempt(upload=ContentFile(take, name="a.mp4")) for take in (b"1", b"2")]
    for attempt in attempts:
        tasks.make_replay(attempt.pk)

    tried = set()
    assert [overtaking.make_next(tried) for _ in range(3)] == [True, True, False]
    for attempt in attempts:
        attempt.refresh_from_db()
        assert attempt.video and not attempt.upload
    assert HUEY.pending_count() == 3
    while job := HUEY.dequeue():
        HUEY.execute(job)
    assert made == [b"2", b"1"]
    assert not overtaking.make_next(tried) and not tried
