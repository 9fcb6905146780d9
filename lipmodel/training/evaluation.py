"""What `lipmodel evaluate` prints: the judge's outcomes, and Mazuera and Tian's two tables.

"Dependent" tests on the speakers that were trained on, "independent" on the test speakers.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import metrics
from tqdm import tqdm

from lipmodel.arrays import RATE, Array
from lipmodel.errors import BadRequest
from lipmodel.judge.judge import Judge
from lipmodel.recording import Recording, Utterance
from lipmodel.training import corpus, outcomes, published, segmenter, starters
from lipmodel.training.corpus import CorpusClip
from lipmodel.training.outcomes import Recordings, Row

PAIRS, TRAINING_PAIRS = 600, 3000
CLIPS = 60  # a training speaker


def _row(method: str, test: str, truth: Array, found: Array) -> Row:
    scores = {
        "accuracy": metrics.accuracy_score(truth, found),
        "precision": metrics.precision_score(truth, found, zero_division=0),
        "recall": metrics.recall_score(truth, found, zero_division=0),
    }
    return {"method": method, "test": test} | {k: round(100 * v, 1) for k, v in scores.items()}


def _segmentation(training: Recordings, tests: dict[str, Recordings]) -> Iterator[Row]:
    svm = segmenter.fit_on(segmenter.sentences(training), published.s1_window)

    def as_published(recording: Recording) -> Array:
        return published.s1_window(recording.motion) @ svm["weights"] + svm["bias"] > 0

    def ours(recording: Recording) -> Array:
        flags = np.zeros(len(recording.motion), bool)
        for utterance in recording.utterances:
            flags[round(utterance.start * RATE) : round(utterance.end * RATE)] = True
        return flags

    for method, flags in {"published (S1)": as_published, "ours": ours}.items():
        for test, recordings in tests.items():
            labels = [
                segmenter.truth(len(m), *times) for m, *times in segmenter.sentences(recordings)
            ]
            truth, scored = map(np.concatenate, zip(*labels, strict=True))
            found = np.concatenate([flags(recording) for recording in recordings.values()])
            yield _row(method, test, truth[scored], found[scored])


def words_by_speaker(recordings: Recordings) -> dict[str, dict[str, list[Utterance]]]:
    """Each speaker's takes of each word. GRID's letters and prepositions are left out."""
    speakers: dict[str, dict[str, list[Utterance]]] = defaultdict(lambda: defaultdict(list))
    for clip, recording in recordings.items():
        for word in clip.words:
            if len(word.text) > 2 and (word.start is not None or recording.utterances):
                speakers[clip.speaker][word.text].append(recording.cut(word.start, word.end))
    return speakers


def _pairs(recordings: Recordings, count: int) -> tuple[list[published.Pair], list[bool]]:
    """Pairs of two people's takes, every other one of the same word."""
    rng, speakers = random.Random(0), words_by_speaker(recordings)
    choices = [
        (one, other, shared)
        for one in speakers.values()
        for other in speakers.values()
        if one is not other and len(shared := sorted(one.keys() & other.keys())) > 1
    ]
    if not choices:
        return [], []
    pairs = []
    weights = [len(shared) ** 2 for _, _, shared in choices]
    for one, other, shared in rng.choices(choices, weights, k=count // 2):
        said, wrong = rng.sample(shared, 2)
        pairs += [(rng.choice(one[said]), rng.choice(other[asked])) for asked in (said, wrong)]
    return pairs, [True, False] * (count // 2)


def _recognition(training: Recordings, tests: dict[str, Recordings]) -> Iterator[Row]:
    examples = _pairs(training, TRAINING_PAIRS)
    if not examples[0]:
        raise BadRequest("The corpus needs two training speakers who say the same words.")
    trials = {test: found for test, clips in tests.items() if (found := _pairs(clips, PAIRS))[0]}
    for name, kind in published.DYNAMICS.items():
        recogniser = published.Recogniser(kind, *examples)
        for test, (pairs, truth) in trials.items():
            yield _row(f"published ({name})", test, np.array(truth), recogniser.same_word(pairs))
    for test, (pairs, truth) in trials.items():
        accepted = [
            Judge({"": [reference]}).verdict(attempt, "").probability >= 0.5
            for attempt, reference in tqdm(pairs, f"Judging {test}", leave=False, disable=None)
        ]
        yield _row("ours (both, and more)", test, np.array(truth), np.array(accepted))


def _starters(folder: Path, recordings: Recordings) -> Iterator[Row]:
    """Each take is offered as its own word, and as one other word of its lesson."""
    rng, rows = random.Random(0), []
    for references in starters.read(folder).values():
        judge = Judge(references)
        for words in words_by_speaker(recordings).values():
            for said in sorted(words.keys() & references.keys()):
                for take in words[said]:
                    for asked in (said, rng.choice(sorted(references.keys() - {said}))):
                        rows.append((asked == said, judge.verdict(take, asked).probability >= 0.5))
    yield _row("ours", "independent", *np.array(rows).T)


def evaluate(folder: Path, *, cache: Path, starter_folder: Path | None) -> dict[str, list[Row]]:
    seen = corpus.at_most(corpus.for_training(folder), CLIPS)
    judged = list(filter(outcomes.is_used, corpus.listed(folder)))
    unseen = [clip for clip in corpus.read(folder) if not clip.is_for_training]
    recordings = corpus.recordings({*seen, *judged}, cache)

    def among(clips: list[CorpusClip], collection: str = "grid") -> Recordings:
        return {c: recordings[c] for c in clips if c in recordings and c.collection == collection}

    training = among(seen[::2])
    grid = {"dependent": among(seen[1::2]), "independent": among(unseen)}
    grid = {test: clips for test, clips in grid.items() if clips}
    others = sorted({clip.collection for clip in unseen} - {"grid"})
    tables = {
        "outcomes": list(outcomes.table(judged, recordings)),
        "segmentation": list(_segmentation(training, grid)),
        "recognition": list(
            _recognition(training, grid | {f"independent, {n}": among(unseen, n) for n in others})
        ),
    }
    if starter_folder and "independent" in grid:
        tables["starter lessons"] = list(_starters(starter_folder, grid["independent"]))
    return tables


def as_text(tables: dict[str, list[Row]]) -> str:
    return "\n\n".join(
        "\n".join([f"{title.capitalize()}, %", *_lines(rows)])
        for title, rows in tables.items()
        if rows
    )


def _lines(rows: list[Row]) -> Iterator[str]:
    """A heading and the rows, with words to the left of their columns and figures to the right."""
    formats = {
        name: ("<" if isinstance(value, str) else ">")
        + str(max(len(name), *(len(str(row[name])) for row in rows)))
        for name, value in rows[0].items()
    }
    heading: Row = {name: name for name in formats}
    for row in [heading, *rows]:
        yield "  ".join(format(row[name], spec) for name, spec in formats.items())
