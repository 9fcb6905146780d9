"""A class practises on one server while its instructor uploads a lesson.

See docs/administrator/capacity.md.

Each learner makes an attempt every 10 s, sends preview pictures in between, fetches each result
and replay, and opens a new word for every second attempt. The load comes from this machine too.
"""

import argparse
import asyncio
import os
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
import numpy as np
import psutil
from websockets.exceptions import WebSocketException

from benchmarks.served import figures, school, words
from benchmarks.served.learner import Learner, client

EVERY_S = 10
UPLOAD_EVERY_S = 5
SAMPLE_EVERY_S = 2
LONGEST_DELAY_S = 1  # from pressing the button to being filmed, at p95, in a class that holds
FAULTS = (OSError, TimeoutError, httpx.HTTPError, WebSocketException)


@dataclass
class Lesson:
    """One run, with what was seen in it."""

    served: school.School
    spoken: list[words.Spoken]
    learners: list[Learner]
    seconds: int
    upload_to: str
    began: float = field(default_factory=time.perf_counter)
    errors: Counter[str] = field(default_factory=Counter)
    memory: list[float] = field(default_factory=list)
    uploads: int = 0

    async def run(self, server: psutil.Process) -> None:
        sampling = asyncio.create_task(self.sample(server))
        await asyncio.gather(self.upload(), *map(self.practise, range(len(self.learners))))
        sampling.cancel()

    async def practise(self, number: int) -> None:
        """Each starts at a random moment, and keeps to within a second of their beat."""
        learner, chance, needs_page = self.learners[number], random.Random(number), True
        first = self.began + 2 + chance.uniform(0, EVERY_S)
        await asyncio.sleep(first - 2 - time.perf_counter())
        for round_ in range(self.seconds // EVERY_S):
            right = self.spoken[(number + round_ // 2) % len(self.spoken)]
            said = right if round_ % 2 else chance.choice(self.spoken)
            word = self.served.words[right.clip]
            try:
                if needs_page:
                    await learner.open(word)
                await learner.watch(said, first + round_ * EVERY_S + chance.uniform(-1, 1))
                await learner.compare(await learner.say(said, word))
                needs_page = round_ % 2 == 1
            except FAULTS as error:
                self.errors[repr(error)[:100]] += 1
                needs_page = True
        await learner.leave()

    async def upload(self) -> None:
        async with client(self.served.url, self.served.instructor) as pages:
            for clip in words.clips()[: self.seconds // UPLOAD_EVERY_S]:
                reply = await pages.post(
                    f"/lessons/{self.upload_to}/videos/",
                    data={"speaker_name": "Tess"},
                    files={"video": (clip.name, clip.read_bytes())},
                )
                self.uploads += 1
                if reply.status_code != 201:
                    self.errors[f"upload: {reply.status_code}"] += 1
                await asyncio.sleep(
                    self.began + self.uploads * UPLOAD_EVERY_S - time.perf_counter()
                )

    async def sample(self, server: psutil.Process) -> None:
        while True:
            with suppress(psutil.NoSuchProcess):
                self.memory.append(await asyncio.to_thread(school.megabytes, server))
            await asyncio.sleep(SAMPLE_EVERY_S)


def hold(
    served: school.School, spoken: list[words.Spoken], size: int, seconds: int, sound: bytes
) -> None:
    from huey.contrib.djhuey import HUEY

    from tutor.accounts.models import User
    from tutor.curriculum import authoring
    from tutor.curriculum.models import Reference
    from tutor.practice.models import Attempt

    new = authoring.create_lesson("Uploaded", owner=User.objects.get(username="tess"))
    with school.running(served) as server:
        school.wait_until_idle(server)
        learners = [Learner(served.url, session, sound) for session in served.learners[:size]]
        lesson = Lesson(served, spoken, learners, seconds, str(new.pk))
        spent, own = school.cpu_seconds(server), time.process_time()
        asyncio.run(lesson.run(server))
        took = time.perf_counter() - lesson.began
        spent, own = school.cpu_seconds(server) - spent, time.process_time() - own
        waiting = HUEY.pending_count()
        ready = Reference.objects.filter(word__lesson=new, status="ready").count()

    turns = [turn for learner in learners for turn in learner.turns if turn.verdict]
    ids = [turn.verdict["attempt"] for turn in turns]
    logged, due = Attempt.objects.filter(pk__in=ids).count(), size * (seconds // EVERY_S)
    usable = [turn for turn in turns if not turn.verdict["problem"]]
    takes = [figures.timed(t.spoken.pictures, t.verdict, t.answered - t.filmed) for t in usable]
    baseline = words.Yardstick(served.folder)
    one_take = float(np.median([baseline(take.used) for take in takes[:: len(takes) // 12 + 1]]))
    waits = [take.from_last_picture for take in takes]
    ratio = np.percentile(waits, 95) / one_take
    delays = [turn.filmed - turn.pressed for turn in turns]
    told = sum(turn.was_told_to_wait for turn in turns)

    figures.heading(f"\n{size} learners, {due} attempts in {took:.0f} s")
    figures.spread("Last picture's capture to the verdict, ms", waits)
    figures.spread("Lips at rest to the verdict, ms", [take.from_rest for take in takes])
    figures.spread("Wait for a turn, ms", delays)
    figures.spread("Mbit/s during a take", [t.sent_bytes / t.sent_seconds for t in usable], 8e-6, 2)
    traffic = [(learner.sent_bytes + learner.received_bytes) / took for learner in learners]
    figures.spread("Mbit/s a learner, both ways, whole run", traffic, 8e-6, 2)
    print(f"  The baseline on one take: {1000 * one_take:.0f} ms. p95 over that: {ratio:.2f}")
    print(f"  Lost {due - logged}, unusable {len(turns) - len(usable)}, told to wait {told}")
    print(f"  Errors: {dict(lesson.errors) or 'none'}")
    print(f"  Uploads ready: {ready} of {lesson.uploads}. Jobs still queued: {waiting}")
    print(f"  Cores: server {spent / took:.2f}, load generator {own / took:.2f}")
    print(f"  Server CPU for an attempt, all told: {1000 * spent / len(turns):.0f} ms")
    fifths = [f"{np.median(part):.0f}" for part in np.array_split(lesson.memory, 5)]
    print(f"  Memory, MB: peak {max(lesson.memory):.0f}; by fifths of the run", *fifths)
    keeps_pace = np.percentile(delays, 95) < LONGEST_DELAY_S
    holds = ratio < 1 and keeps_pace and logged == due and not lesson.errors
    print(f"  {'Holds' if holds else 'Does not hold'}. Load {os.getloadavg()[0]:.1f}", flush=True)
    # So that the next run does not begin with this one's backlog.
    HUEY.flush()
    Attempt.objects.exclude(upload="").update(upload="", video_expires_at=None)
    Reference.objects.filter(status="pending").delete()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "runs", nargs="*", default=["30x300"], help="each is LEARNERSxSECONDS, on a fresh server"
    )
    parser.add_argument("--microphone", action="store_true", help="send sound with every take")
    parser.add_argument("--words", type=int, default=24, help="how many different words are said")
    options = parser.parse_args()
    runs = [tuple(map(int, run.split("x"))) for run in options.runs]
    spoken, sound = words.spoken(options.words), words.sound() if options.microphone else b""
    with school.founded(max(size for size, _ in runs), microphone=options.microphone) as served:
        for size, seconds in runs:
            hold(served, spoken, size, seconds, sound)


if __name__ == "__main__":
    main()
