"""How long one learner waits for a verdict, against the baseline's time on the same take.

The lesson has 50 words. Every other take says the wrong word, so that hints are worked out too.
See docs/administrator/capacity.md.
"""

import argparse
import asyncio
import os
import time

import numpy as np

from benchmarks.served import figures, page, school, words
from benchmarks.served.figures import Timed
from benchmarks.served.learner import Learner, Turn

MOST_SHARE = 0.1
PAUSE_S = 0.6  # between takes, in which the last one's replay is made


def asked(served: school.School, spoken: list[words.Spoken], index: int) -> school.Word:
    return served.words[spoken[(index + index % 2) % len(spoken)].clip]


async def over_the_socket(served: school.School, spoken: list[words.Spoken]) -> list[Turn]:
    learner = Learner(served.url, served.learners[0])
    for index, said in enumerate(spoken):
        word = asked(served, spoken, index)
        await learner.open(word)
        await learner.watch(said, time.perf_counter() + PAUSE_S)
        await learner.compare(await learner.say(said, word))
    await learner.leave()
    return learner.turns


def report(title: str, takes: list[Timed], made: int, baseline: words.Yardstick) -> None:
    theirs = [baseline(take.used) for take in takes]
    ours = [take.from_last_picture for take in takes]
    shares = list(np.divide(ours, theirs))
    figures.heading(f"{title}: {len(takes)} usable takes of {made}")
    figures.spread("Last picture's capture to the verdict, ms", ours)
    figures.spread("The baseline on that take, ms", theirs)
    figures.spread(f"Ratio (target: p95 at most {MOST_SHARE})", shares, 1, 3)
    figures.spread("Lips at rest to the verdict, ms", [take.from_rest for take in takes])
    figures.spread("Pictures in the take", [len(take.used) for take in takes], 1)
    rates = [sum(len(jpeg) for _, jpeg in take.used[1:]) / take.used[-1][0] for take in takes]
    figures.spread("Mbit/s during the take", rates, 8e-6, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=48, help="over the socket, up to 48")
    parser.add_argument("--page-words", type=int, default=4, help="words said in Chromium")
    parser.add_argument("--page-takes", type=int, default=5, help="takes of each of those")
    options = parser.parse_args()
    spoken = words.spoken(max(options.takes, options.page_words, 1))
    with school.founded(1) as served:
        with school.running(served) as server:
            school.wait_until_idle(server)
            turns = asyncio.run(over_the_socket(served, spoken[: options.takes]))
            on_page = [
                take
                for index, said in enumerate(spoken[: options.page_words])
                for take in page.takes(
                    served, said.clip, asked(served, spoken, index), options.page_takes
                )
            ]
        baseline = words.Yardstick(served.folder)
        for title, takes in {
            "Socket": [(t.spoken.pictures, t.verdict, t.answered - t.filmed) for t in turns],
            "Page": [(take.pictures, take.verdict, take.answered) for take in on_page],
        }.items():
            if usable := [figures.timed(*take) for take in takes if not take[1]["problem"]]:
                report(title, usable, len(takes), baseline)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
