"""How well are real lips judged against imagined ones? See docs/contributor/typed-words.md.

Each clip is judged as its own word and as other words of its set, none of which was filmed.
"""

import argparse
import random
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

import lipmodel
from lipmodel.training import corpus

WRONG = 3  # words for each clip


@cache
def imagined(text):
    return lipmodel.imagine(text, "en")


def text(clip):
    return " ".join(w.text.upper() if len(w.text) == 1 else w.text for w in clip.words)


def looks_unlike(name, one, other):
    """Many of the single words look the same, so there a wrong word must begin with other lips."""
    if name != "minimal-pairs":
        return one != other
    return any((one[0] in lips) != (other[0] in lips) for lips in ("pbm", "fv"))


def report(name, takes):
    rng, texts = random.Random(0), sorted({said for said, _ in takes})
    right, wrong, hinted = [], [], Counter()
    for said, take in takes:
        others = rng.sample([other for other in texts if looks_unlike(name, said, other)], WRONG)
        own, *rest = (lipmodel.Judge({t: imagined(t)}).verdict(take, t) for t in (said, *others))
        right.append(own)
        wrong += rest
        hints = lipmodel.hints(take, imagined(said), own, text=said, language="en")
        hinted[any(hint.kind.is_corrective for hint in hints)] += 1
    hits = [v.probability >= 0.5 for v in right], [v.probability < 0.5 for v in wrong]
    shares = [
        np.mean([np.mean(side) for side in hits]),
        *(np.mean([v.outcome == outcome for v in right]) for outcome in ("match", "no_match")),
        *(np.mean([v.outcome == outcome for v in wrong]) for outcome in ("match", "no_match")),
        hinted[True] / len(takes),
    ]
    print(f"| {name} | {len(takes)} |", " | ".join(f"{100 * share:.0f}" for share in shares), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cache", type=Path, default=user_cache_path("lipmodel"))
    args = parser.parse_args()
    clips = [clip for clip in corpus.listed(args.corpus) if not clip.is_for_training]
    print(
        "| Set | Clips | Accuracy | Right: praised, failed | Wrong: praised, failed | Corrected |"
    )
    for name in ("minimal-pairs", "miracl", "grid"):
        takes = []
        own = [clip for clip in clips if clip.collection == name]
        for clip, recording in corpus.recordings(own, args.cache).items():
            with suppress(lipmodel.LipModelError):
                takes.append((text(clip), recording.cut()))
        report(name, takes)


if __name__ == "__main__":
    main()
