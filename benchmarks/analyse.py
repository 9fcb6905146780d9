"""CPU time of `lipmodel.analyse`, warm and with its segmenting, over the baseline's."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

import lipmodel
from benchmarks import footage
from benchmarks.baseline import Baseline
from lipmodel.training.corpus import TEST_SPEAKERS

ENCODINGS = {
    "H.264 at x264's default quality": (".mp4", None),
    "H.264 at a webcam's bit rate": (".mp4", footage.WEBCAM_BITS),
    "VP8 at that rate": (".webm", footage.WEBCAM_BITS),
}


def ours(path: Path) -> object:
    recording = lipmodel.analyse(path)
    return recording.speech, recording.utterances


def cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    before = time.process_time()
    work(path)
    return time.process_time() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    corpus, rng = parser.parse_args().corpus, random.Random(1)
    words = rng.sample(sorted(corpus.glob("minimal-pairs/*/*.mp4")), 6)
    with tempfile.TemporaryDirectory() as folder:
        sets = {
            "GRID test speakers": [
                path for name in sorted(TEST_SPEAKERS) for path in corpus.glob(f"grid/{name}/*.mp4")
            ],
            "javanese, all speech": rng.sample(sorted(corpus.glob("javanese/*/*.mp4")), 10),
            "miracl, all speech": rng.sample(sorted(corpus.glob("miracl/*/*.mp4")), 30),
        }
        for height, (kind, (suffix, bits)) in product((720, 1080), ENCODINGS.items()):
            name = f"{height}p takes, {kind}"
            sets[name] = [
                footage.write(
                    Path(folder, name + word.stem + suffix), footage.take(word, height), bits
                )
                for word in words
            ]
        baseline = Baseline()
        for work in (baseline, ours):
            work(words[0])
        print("| Video | Baseline, ms a clip | Ours | Ratio |")
        for name, paths in sets.items():
            pairs = [(cpu_seconds(baseline, path), cpu_seconds(ours, path)) for path in paths]
            stock, own = (1000 * sum(times) / len(paths) for times in zip(*pairs, strict=True))
            print(f"| {name} | {stock:.0f} | {own:.0f} | {own / stock:.3f} |")


if __name__ == "__main__":
    main()
