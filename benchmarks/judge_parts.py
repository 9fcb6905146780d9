"""What each part of the judge adds: how well it alone ranks right words above wrong ones."""

import argparse
import random
from collections import defaultdict
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path
from sklearn.metrics import roc_auc_score

from lipmodel import models
from lipmodel.arrays import unit
from lipmodel.features.patterns import PLACES
from lipmodel.judge import dtw, evidence, spelling
from lipmodel.judge.comparison import Comparer, SpokenPattern
from lipmodel.training import corpus, evaluation

TRIALS = 400  # of a right and a wrong word, for each set
Words = dict[str, list[SpokenPattern]]


def alone(attempt: SpokenPattern, reference: SpokenPattern) -> dict[str, float]:
    """The distance from one reference in each kind of feature."""
    said, shown = Comparer([reference], [attempt, reference]).steps([attempt, reference])
    places = {
        "stretch dynamics": PLACES["stretch"],
        "point dynamics": PLACES["point"],
        "shading": PLACES["shading"],
        "learned lip shapes": slice(0, PLACES["hidden"].stop),
        "all features": slice(None),
    }
    costs = {n: dtw.costs(unit(said[:, p]), unit(shown[None, :, p])) for n, p in places.items()}
    return {f"{name}, not warped": costs[name].diagonal().mean() for name in list(costs)[:2]} | {
        f"{name}, warped": dtw.distances(costs[name])[0] for name in list(costs)[1:]
    }


def scores(attempt: SpokenPattern, asked: str, taught: Words, own: Words) -> dict[str, float]:
    """Each part's score for the attempt, from one reference to all that the judge can know."""

    def gathered(
        references: Words, approved: Words, history: list[SpokenPattern]
    ) -> evidence.LipEvidence:
        encoder, spell = models.load("encoder"), partial(spelling.lip_shapes, language="en")
        return evidence.gather(attempt, asked, references, approved, history, encoder, spell)

    def probability(found: evidence.LipEvidence, name: str) -> float:
        return found.probability(name, models.load("judge"))

    one = gathered({asked: taught[asked][:1]}, {}, [])
    lesson = {word: takes[:5] for word, takes in taught.items()}
    history = [takes[-1] for takes in own.values() if takes]
    steps = {
        "+ the word's sounds": one,
        "+ five references": gathered({asked: lesson[asked]}, {}, []),
        "+ the lesson's other words": gathered(lesson, {}, []),
        "+ ten earlier attempts": gathered(lesson, {}, history),
        "+ three approved takes": gathered(lesson, {w: t[:3] for w, t in own.items()}, history),
    }
    return (
        {name: -distance for name, distance in alone(attempt, taught[asked][0]).items()}
        | {"+ background words": one.values["beyond_chance"]}
        | {"the SVM, one reference": probability(one, "taught")}
        | {name: probability(found, found.svms[0]) for name, found in steps.items()}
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
