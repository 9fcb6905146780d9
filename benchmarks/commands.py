"""How long the `lipmodel` command takes from a cold start, against the baseline as a script."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import footage
from benchmarks.live import CORPUS

REPEATS = 3
BASELINE = """
import sys
from benchmarks.baseline import Baseline
list(map(Baseline(), sys.argv[1:]))
"""


def seconds(*arguments: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    words = sorted(CORPUS.glob("minimal-pairs/*/*.mp4"))[-6:]
    with tempfile.TemporaryDirectory() as folder:
        take = footage.write(Path(folder, "take.mp4"), footage.take(words[0], 720))
        minute = footage.repeated(take, Path(folder, "minute.mp4"), 60)
        print("| Command | Baseline, s | Ours, s | Ratio |")
        for name, (command, *paths) in {
            "`segment`, one word": ["segment", words[0]],
            "`compare`, a 720p take with five references": ["compare", take, *words[1:]],
            "`segment`, a minute of 720p": ["segment", minute],
        }.items():
            pairs = [
                (seconds("-c", BASELINE, *paths), seconds("-m", "lipmodel", command, *paths))
                for _ in range(REPEATS)
            ]
            stock, own = map(statistics.median, zip(*pairs, strict=True))
            print(f"| {name} | {stock:.1f} | {own:.1f} | {own / stock:.2f} |")


if __name__ == "__main__":
    main()
