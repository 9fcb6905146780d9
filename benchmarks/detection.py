"""How both detectors do on GRID's training speakers, each left out of the segmenter's training.

Their settings are chosen by this table, and not on the test speakers. Rest is added at each end of
a clip. "Quiet" is the same clip with 0.6 of the movement. Each speaker counts alike.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from lipmodel.arrays import Array
from lipmodel.speech import intensity, segmentation
from lipmodel.training import corpus, segmenter

FOLDS, CLIPS = 5, 30  # and the most clips of a speaker
SIZES = {"as filmed": 1.0, "quiet": 0.6}
TO_AND_FRO = np.array([0, 1, 2, 3, 2, 1])  # steps that stand for rest, with the camera's noise


def counts(flags: Array, start: float, end: float) -> list[int]:
    """Steps of speech found, of speech, called rightly, and scored."""
    speaking, scored = segmenter.truth(len(flags), start, end)
    return [flags[speaking].sum(), speaking.sum(), (flags == speaking)[scored].sum(), scored.sum()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    parser.add_argument("--cache", type=Path, default=user_cache_path("lipmodel"))
    args, rng = parser.parse_args(), np.random.default_rng(0)
    recordings = corpus.recordings(corpus.at_most(corpus.for_training(args.corpus), 40), args.cache)
    speakers = [clip.speaker for clip in recordings]
    ranked = sorted(set(speakers), key=lambda name: (-speakers.count(name), name))
    found: dict[tuple[str, str], dict[str, list[list[int]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for fold in range(FOLDS):
        unseen = ranked[fold::FOLDS]
        svm = segmenter.fit({c: r for c, r in recordings.items() if c.speaker not in unseen}, 0)
        for clip in corpus.at_most((c for c in recordings if c.speaker in unseen), CLIPS):
            motion, start, end = next(segmenter.sentences({clip: recordings[clip]}))
            lead, tail = (np.resize(TO_AND_FRO, count) for count in rng.integers(60, size=2))
            places = np.r_[1 + lead[::-1], : len(motion), len(motion) - 1 - tail]
            for manner, size in SIZES.items():
                rested = segmenter.quieter(motion.at(places), size)
                segmented = np.zeros(len(places), bool)
                for first, stop in segmentation.utterances(rested, svm):
                    segmented[first:stop] = True
                detected = intensity.speaking(recordings[clip].dark[places], rested.turnover)
                for name, flags in {"Intensity": detected, "Segmenter": segmented}.items():
                    own = flags[len(lead) :][: len(motion)]
                    found[name, manner][clip.speaker].append(counts(own, start, end))
    print("| Detector | Speech | Accuracy | Recall | Recall of the worst speaker |")
    for (name, manner), by_speaker in sorted(found.items()):
        hits, speech, right, scored = np.transpose([np.sum(c, 0) for c in by_speaker.values()])
        shares = (right / scored).mean(), (hits / speech).mean(), (hits / speech).min()
        print(f"| {name} | {manner} |", " | ".join(f"{100 * s:.1f}" for s in shares), "|")


if __name__ == "__main__":
    main()
