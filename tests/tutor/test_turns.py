"""A full server, and what a worker keeps between takes."""

import asyncio
from dataclasses import replace

import pytest
from asgiref.sync import async_to_sync
from django.core.files import File

from tutor.accounts import keeping
from tutor.analysis.jobs import clip_cache, live
from tutor.curriculum import authoring, takes
from tutor.practice.attempts import briefings
from tutor.practice.live import turns


@pytest.fixture
def one_place(settings):
    settings.TAKES_PER_WORKER = 1
    turns._places.cache_clear()
    yield
    turns._places.cache_clear()


def test_learners_who_must_wait_keep_their_order(one_place):
    events, told = [], set()

    async def practise(name, may_finish):
        if turns.are_all_taken():
            told.add((name, "queued"))
        with turns.turn() as granted:
            await granted
            events.append(f"{name} starts")
            await may_finish.wait()
            events.append(f"{name} ends")

    @async_to_sync
    async def classroom():
        may_finish, learners = asyncio.Event(), {}
        for name in ("Ana", "Ben", "Cy", "Di"):
            learners[name] = asyncio.create_task(practise(name, may_finish))
            while not events or (name != "Ana" and (name, "queued") not in told):
                await asyncio.sleep(0)
        learners.pop("Cy").cancel()
        may_finish.set()
        await asyncio.gather(*learners.values())

    classroom()
    assert events == [
        f"{name} {does}" for name in ("Ana", "Ben", "Di") for does in ("starts", "ends")
    ]
    assert ("Ana", "queued") not in told and not turns._places().locked()


def test_a_stalled_take_does_not_keep_its_place(one_place, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", 0)

    @async_to_sync
    async def second_gets_in():
        with turns.turn() as first, turns.turn() as second:
            await asyncio.wait_for(asyncio.gather(first, second), 60)
        await turns._places().acquire()

    second_gets_in()
    assert turns._places().locked(), "each place is given back only once"


@pytest.mark.django_db(transaction=True)
def test_a_lesson_is_read_and_sent_once_until_it_changes(learner, instructor, lesson, footage):
    with footage("a.mp4").open("rb") as video:
        word = authoring.add_reference(
            lesson, text="mama", video=File(video), speaker_name="Tess", author=instructor
        ).word
    first = briefings.gather(learner, word, keeping.allowed(learner))
    assert briefings.gather(learner, word, keeping.allowed(learner)).references is first.references
    bare = replace(first, references={})
    assert [live.begin("take", sent) for sent in (bare, first, bare)] == [False, True, True]
    prepared = clip_cache.utterance(first.references["mama"][0])

    takes.add(word.references.get(), 0.1, 0.9)
    second = briefings.gather(learner, word, keeping.allowed(learner))
    assert len(second.references["mama"]) == 2
    assert not live.begin("take", replace(second, references={}))
    assert live.begin("take", second)
    assert any(clip_cache.utterance(clip) is prepared for clip in second.references["mama"])
    live.forget("take")
