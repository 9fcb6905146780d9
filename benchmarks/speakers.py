"""Measures who is named as the speaker, on two and three GRID clips side by side, taking turns."""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from threadpoolctl import threadpool_limits

import lipmodel
from lipmodel.arrays import RATE, Array
from lipmodel.training import corpus
from lipmodel.training.corpus import CorpusClip
from lipmodel.video import Frame

WIDTH, HEIGHT = 360, 288  # of each clip
LEAD_S = 0.25  # lips move about this long before the sound


def _times(clip: CorpusClip) -> tuple[float, float]:
    start, end = clip.words[0].start, clip.words[-1].end
    assert start is not None and end is not None
    return start, end


def _in_turn(clip: CorpusClip, turn: int, turns: int) -> list[Array]:
    """The clip in its turn. Before and after, it plays its own silence back and forth."""
    pictures = [
        frame.rgb(replace(frame.whole, width=frame.whole.height * WIDTH / HEIGHT), WIDTH, HEIGHT)
        for frame in lipmodel.video.frames(clip.path)
    ]
    pictures = (pictures + pictures[-1:] * RATE)[: 3 * RATE]
    start, end = _times(clip)
    before = pictures[: max(round((start - LEAD_S) * RATE), 2)]
    after = pictures[min(round((end + LEAD_S) * RATE), len(pictures) - 2) :]

    def waiting(silence: list[Array], count: int) -> list[Array]:
        return ((silence + silence[::-1]) * len(pictures) * count)[: count * len(pictures)]

    return waiting(before, turn)[::-1] + pictures + waiting(after[::-1], turns - turn - 1)


def _scene(clips: list[CorpusClip], order: list[int]) -> Array:
    """For each frame with speech: whether its speaker is named, and whether another face is."""
    analyser = lipmodel.Analyser()
    columns = [_in_turn(clip, turn, len(clips)) for clip, turn in zip(clips, order, strict=True)]
    for index, pictures in enumerate(zip(*columns, strict=True)):
        picture = av.VideoFrame.from_ndarray(np.hstack(pictures), format="rgb24")
        analyser.feed(Frame(index / RATE, picture, np.eye(2)))
    times = np.arange(len(columns[0])) / RATE
    named, spoke = np.zeros((2, len(clips), len(times)), bool)
    for speaker in analyser.speakers():
        for span in speaker.speech:
            named[int(speaker.x // WIDTH)] |= (times >= span.start) & (times < span.end)
    for place, (clip, turn) in enumerate(zip(clips, order, strict=True)):
        start, end = np.add(_times(clip), 3 * turn)
        spoke[place] = (times >= start) & (times < end)
    found = np.column_stack([(named & spoke).any(axis=0), (named & ~spoke).any(axis=0)])
    return np.asarray(found[spoke.any(axis=0)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench speakers", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--scenes", type=int, default=16, help="of each size")
    parser.add_argument("--tuning", action="store_true", help="use GRID's training speakers")
    arguments = parser.parse_args()
    speakers = defaultdict(list)
    for clip in corpus.read(arguments.corpus):
        if clip.collection == "grid" and clip.is_for_training == arguments.tuning:
            speakers[clip.speaker].append(clip)
    rng = random.Random(0)
    print("| Faces | Speech frames | The speaker alone is named | Is missed | Another is named |")
    print("|---" * 5 + "|")
    for count in (2, 3):
        scenes = []
        for _ in range(arguments.scenes):
            clips = [rng.choice(own) for own in rng.sample(list(speakers.values()), count)]
            with threadpool_limits(1):
                scenes.append(_scene(clips, rng.sample(range(count), count)))
        right, other = np.vstack(scenes).T
        shares = (f"{100 * flags.mean():.1f}" for flags in (right & ~other, ~right, other))
        print(f"| {count} | {len(right)} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
