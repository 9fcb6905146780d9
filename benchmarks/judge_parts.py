"""What each part of the judge adds: how well it alone ranks right words above wrong ones."""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from platformdirs import user_cache_path
from sklearn.metrics import roc_auc_score

from lipmodel import models
from lipmodel.judge import evidence, svm
from lipmodel.judge.comparison import SpokenPattern
from lipmodel.training import corpus, evaluation

TRIALS = 400  # of a right and a wrong word, for each set
ALONE = {
    "stretch dynamics, not warped": "stretch_unwarped",
    "point dynamics, not warped": "point_unwarped",
    "point dynamics, warped": "point",
    "shading, warped": "shading",
    "learned lip shapes, warped": "learned",
    "all features, warped": "distance",
}
Words = dict[str, list[SpokenPattern]]


def scores(attempt: SpokenPattern, asked: str, taught: Words, own: Words) -> dict[str, float]:
    """Each part's score for the attempt, from one reference to all that the judge can know."""

    def gathered(
        references: Words, approved: Words, history: list[SpokenPattern]
    ) -> dict[str, float]:
        encoder = models.load("encoder")
        return evidence.gather(attempt, asked, references, approved, history, encoder).values

    one = gathered({asked: taught[asked][:1]}, {}, [])
    lesson = {word: takes[:5] for word, takes in taught.items()}
    history = [takes[-1] for takes in own.values() if takes]
    steps = {
        "the SVM, one reference": one,
        "+ five references": gathered({asked: lesson[asked]}, {}, []),
        "+ the lesson's other words": gathered(lesson, {}, []),
        "+ ten earlier attempts": gathered(lesson, {}, history),
        "+ three approved takes": gathered(lesson, {w: t[:3] for w, t in own.items()}, history),
    }
    return (
        {name: -one[key] for name, key in ALONE.items()}
        | {"+ background words": one["over_background"] + one["over_near_background"]}
        | {
            name: svm.probability(values, models.load("judge"), evidence.svm_name(values))
            for name, values in steps.items()
        }
    )


def measure(speakers: dict[str, Words]) -> dict[str, float]:
    rng, found = random.Random(0), defaultdict(list)
    for _ in range(TRIALS):
        taught, spoken = rng.sample(list(speakers.values()), 2)
        said, wrong = rng.sample(sorted(taught.keys() & spoken.keys()), 2)
        attempt = rng.choice(spoken[said])
        words = rng.sample(sorted(spoken), len(spoken))
        own = {word: [take for take in spoken[word] if take is not attempt] for word in words}
        for asked in (said, wrong):
            for name, score in scores(attempt, asked, taught, own).items():
                found[name].append(score)
    return {name: 100 * roc_auc_score([1, 0] * TRIALS, values) for name, values in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    parser.add_argument("--cache", type=Path, default=user_cache_path("lipmodel"))
    args = parser.parse_args()
    clips = [clip for clip in corpus.read(args.corpus) if not clip.is_for_training]
    columns = {}
    for name in sorted({clip.collection for clip in clips}):
        recordings = corpus.recordings([c for c in clips if c.collection == name], args.cache)
        speakers = {
            speaker: {
                w: [SpokenPattern(u.pattern, speaker) for u in takes] for w, takes in words.items()
            }
            for speaker, words in evaluation.words_by_speaker(recordings).items()
        }
        if len(speakers) > 1:
            columns[name] = measure(speakers)
    print("| Area under the ROC curve, % |", " | ".join(columns), "|")
    for part in next(iter(columns.values())):
        print(f"| {part} |", " | ".join(f"{column[part]:.1f}" for column in columns.values()), "|")


if __name__ == "__main__":
    main()
