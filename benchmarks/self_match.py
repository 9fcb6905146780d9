"""Whether each `minimal-pairs` word matches its own file when it comes as a live take.

Frames are dropped and delayed at random, as by a busy browser. The lesson has one, eight or all of
the words. Each take is also offered as the words that differ from it in the first sound's lips.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

import lipmodel
from benchmarks.live import CORPUS, as_the_page_sends

SIZES = (1, 8, 48)  # of the lesson; a take for each
DROPPED = (0.1, 0.25, 0.4)  # a take loses one of these shares of its frames
MOST_DROPPED, MOST_LATE_S = 2, 0.02  # in a row, and for each frame


def unevenly(
    pictures: Sequence[tuple[float, bytes]], rng: np.random.Generator
) -> lipmodel.Utterance:
    take, share, dropped = lipmodel.LiveTake("learner"), rng.choice(DROPPED), MOST_DROPPED
    for at, jpeg in pictures:
        dropped = dropped + 1 if dropped < MOST_DROPPED and rng.random() < share else 0
        if not dropped:
            take.feed(lipmodel.decode_picture(jpeg, at + rng.uniform(0, MOST_LATE_S)))
    return take.finish().cut()


def _first_lips(word: str) -> str:
    return word[0] if word[0] in "bf" else ""


def main() -> None:
    paths = {path.stem: path for path in sorted(CORPUS.glob("minimal-pairs/*/*.mp4"))}
    if not paths:
        sys.exit(f"This benchmark needs the recordings in {CORPUS}.")
    files = {word: [lipmodel.analyse(path, "instructor").cut()] for word, path in paths.items()}
    rng = np.random.default_rng(1)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, path in paths.items():
        pictures = as_the_page_sends(path)
        rhymes = [w for w in paths if w[1:] == word[1:] and _first_lips(w) != _first_lips(word)]
        for size in SIZES:
            attempt = unevenly(pictures, rng)
            others = rng.permutation([other for other in paths if other != word])[: size - 1]
            for asked in (word, *rhymes):
                judge = lipmodel.Judge({w: files[w] for w in (asked, *others)}, language="en")
                row = "itself" if asked == word else "a rhyme with other lips"
                outcomes[row][judge.verdict(attempt, asked).outcome] += 1
    print("| Offered as | Takes | match | unsure | no_match |")
    for row, counts in outcomes.items():
        shares = (100 * counts[name] / counts.total() for name in ("match", "unsure", "no_match"))
        print(f"| {row} | {counts.total()} |", " | ".join(f"{s:.1f}" for s in shares), "|")


if __name__ == "__main__":
    main()
