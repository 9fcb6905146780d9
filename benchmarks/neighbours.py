"""Does one learner wait for another's large lesson, long video or export? Exits 1 on a miss.

See docs/administrator/capacity.md. Each measurement has a fresh server. Times need a quiet machine.
"""

import argparse
import asyncio
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import psutil

from benchmarks import footage
from benchmarks.served import loads, school, words
from benchmarks.served.learner import Learner, client

AS_FAST, SLOWER = 1.2, 1.5  # times the usual p95; the first leaves room for noise
MB = 2**20


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float = float("inf")


@dataclass(frozen=True)
class Practised:
    p95: float  # seconds from pressing the button to the verdict
    megabytes: float
    cpu_seconds: float


@dataclass
class Bench:
    served: school.School
    spoken: words.Spoken
    scale: float
    rounds: int

    def scaled(self, size: int) -> int:
        return max(round(size * self.scale), 1)

    @property
    def word(self) -> school.Word:
        return self.served.words[self.spoken.clip]

    def practise(self, asked: list[school.Word], videos: tuple[bytes, ...] = ()) -> Practised:
        """The learners share out `asked`. Each of `videos` is sent by one more learner."""
        with school.running(self.served, "--no-worker") as server:
            school.wait_until_idle(server)
            before = school.cpu_seconds(server)
            waits = asyncio.run(self._class(asked, videos))
            spent = school.cpu_seconds(server) - before
            return Practised(float(np.percentile(waits, 95)), school.megabytes(server), spent)

    async def _class(self, asked: list[school.Word], videos: tuple[bytes, ...]) -> list[float]:
        everyone = [Learner(self.served.url, session) for session in self.served.learners]
        senders, learners = everyone[:2], everyone[2:]

        async def say(number: int, learner: Learner) -> None:
            for _ in range(self.rounds):
                turn = await learner.say(self.spoken, asked[number % len(asked)])
                assert not turn.verdict["problem"], turn.verdict

        await asyncio.gather(*(learner.open(self.word) for learner in everyone))
        await asyncio.gather(
            *(
                one.send_video(video, self.word)
                for one, video in zip(senders, videos, strict=False)
            ),
            *(say(number, learner) for number, learner in enumerate(learners)),
        )
        await asyncio.gather(*(learner.leave() for learner in everyone))
        return [turn.answered - turn.pressed for learner in learners for turn in learner.turns]

    def video(self, seconds: int) -> bytes:
        file = self.served.folder / f"{seconds}.mp4"
        return footage.repeated(self.spoken.clip, file, seconds).read_bytes()


def videos(bench: Bench) -> Iterator[Figure]:
    video = bench.video(max(bench.scaled(57), 3))  # whole repeats may run a little over
    usual, beside = bench.practise([bench.word]), bench.practise([bench.word], (video, video))
    yield Figure("Beside two videos: live p95 over its usual", beside.p95 / usual.p95, SLOWER)


def lessons(bench: Bench) -> Iterator[Figure]:
    small, large = (loads.typed_lesson(bench.served, n) for n in (12, bench.scaled(500)))
    usual, beside = bench.practise([small]), bench.practise([small, large])
    yield Figure("Beside a large lesson: p95 over its usual", beside.p95 / usual.p95, SLOWER)
    yield Figure("  more memory, MB", beside.megabytes - usual.megabytes)
    yield Figure("  more processor time in all, s", beside.cpu_seconds - usual.cpu_seconds)


def reference(bench: Bench) -> Iterator[Figure]:
    usual = bench.practise([bench.word])
    other = next(clip for clip in bench.served.words if clip != bench.spoken.clip)
    loads.long_reference(bench.served, other, bench.scaled(900), bench.scaled(207))
    beside = bench.practise([bench.word])
    yield Figure("With a long reference: p95 over its usual", beside.p95 / usual.p95, AS_FAST)
    yield Figure("  more memory, MB", beside.megabytes - usual.megabytes, 100)
    yield Figure("  more processor time in all, s", beside.cpu_seconds - usual.cpu_seconds)


def replays(bench: Bench) -> Iterator[Figure]:
    from tutor.curriculum.models import Reference
    from tutor.practice.models import Attempt

    served, video = bench.served, bench.video(max(bench.scaled(600), 120))
    uploading = Reference.objects.filter(status="pending", progress__gt=0)

    async def upload() -> None:
        async with client(served.url, served.instructor) as pages:
            reply = await pages.post(
                f"/lessons/{served.lesson_id}/videos/",
                data={"speaker_name": "Tess"},
                files={"video": ("long.mp4", video)},
            )
            reply.raise_for_status()

    async def say() -> str:
        learner = Learner(served.url, served.learners[0])
        await learner.open(bench.word)
        turn = await learner.say(bench.spoken, bench.word)
        await learner.leave()
        return str(turn.verdict["attempt"])

    Attempt.objects.exclude(upload="").update(upload="", video_expires_at=None)  # earlier runs'
    with school.running(served):
        asyncio.run(upload())
        assert school.seconds_until(uploading.exists) < float("inf"), "The upload never began."
        made = Attempt.objects.exclude(video="")
        waits = [
            school.seconds_until(made.filter(pk=asyncio.run(say())).exists)
            for _ in range(bench.rounds)
        ]
        assert uploading.exists(), "The upload finished too soon."
    yield Figure("During an upload: longest wait for a replay, s", max(waits), 5)


def export(bench: Bench) -> Iterator[Figure]:
    learner = loads.long_history(bench.scaled(20_000))

    async def download() -> None:
        async with (
            client(bench.served.url, bench.served.instructor) as pages,
            pages.stream("GET", f"/learners/{learner}/data/export/", timeout=1200) as reply,
        ):
            async for _ in reply.raise_for_status().aiter_raw():
                pass

    async def growth(web: psutil.Process) -> float:
        async with client(bench.served.url, bench.served.instructor) as pages:
            (await pages.get(f"/learners/{learner}/data/")).raise_for_status()
        before = peak = web.memory_info().rss
        downloading = asyncio.create_task(download())
        while (await asyncio.wait([downloading], timeout=0.02))[1]:
            peak = max(peak, web.memory_info().rss)
        await downloading
        return float(peak - before) / MB

    with school.running(bench.served, "--no-worker") as web:
        yield Figure("An export: growth of the web process, MB", asyncio.run(growth(web)), 50)


CASES = {case.__name__: case for case in (videos, lessons, reference, replays, export)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--scale", type=float, default=1, help="of the large things' sizes")
    parser.add_argument("--learners", type=int, default=8, help="who practise live")
    parser.add_argument("--rounds", type=int, default=5, help="takes by each of them")
    options = parser.parse_args()
    missed, began = False, time.perf_counter()
    with school.founded(options.learners + 2) as served:
        loads.prepare_takes()
        bench = Bench(served, words.spoken(1)[0], options.scale, options.rounds)
        for figure in (f for name in CASES if name in options.only for f in CASES[name](bench)):
            missed |= (is_miss := figure.value > figure.most)
            target = f"at most {figure.most:g}" if np.isfinite(figure.most) else ""
            print(
                f"{figure.name:<50}{figure.value:>8.2f}  {target}", "MISSED" * is_miss, flush=True
            )
    print(f"{time.perf_counter() - began:.0f} s, at a load of {os.getloadavg()[0]:.1f}")
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
