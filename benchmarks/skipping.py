"""What skipping frames of large video does to verdicts. The scorer's clips are too small for it.

Sentences and isolated words are enlarged to 720p, and analysed with and without skipping. Each is
offered as its own text and as one other. The sentences' lesson is another speaker's. The words have
one speaker, so their lesson is the clips as they were.
"""

import random
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import lipmodel
from benchmarks import footage
from benchmarks.live import CORPUS
from lipmodel.training import corpus

TAKES, REFERENCES, TEACHER = 48, 5, "a01"


def both_ways(path: Path) -> list[lipmodel.Utterance]:
    whole = lipmodel.Analyser()
    for frame in lipmodel.video.frames(path):
        whole.feed(frame)
    return [whole.finish().cut(), lipmodel.analyse(path).cut()]


def compare(
    name: str, taught: list[corpus.CorpusClip], said: list[corpus.CorpusClip], rest_s: float
) -> None:
    lesson: dict[str, list[lipmodel.Utterance]] = defaultdict(list)
    for clip in taught:
        if len(takes := lesson[clip.words[0].text]) < REFERENCES:
            takes.append(lipmodel.analyse(clip.path, clip.speaker).cut())
    judge, rng, same, correct = lipmodel.Judge(lesson), random.Random(0), [], []
    with tempfile.TemporaryDirectory() as folder:
        for clip in rng.sample(said, TAKES):
            large = footage.write(Path(folder, "take.mp4"), footage.take(clip.path, 720, rest_s))
            attempts, text = both_ways(large), clip.words[0].text
            for asked in (text, rng.choice(sorted(lesson.keys() - {text}))):
                verdicts = [judge.verdict(attempt, asked) for attempt in attempts]
                same.append(verdicts[0].outcome == verdicts[1].outcome)
                correct.append([(v.probability >= 0.5) == (asked == text) for v in verdicts])
    whole, skipping = 100 * np.mean(correct, axis=0)
    print(f"| {name} | {len(same)} | {whole:.1f} | {skipping:.1f} | {100 * np.mean(same):.1f} |")


def main() -> None:
    clips = corpus.read(CORPUS)
    words = [clip for clip in clips if clip.collection == "minimal-pairs"]
    sentences = [clip for clip in clips if clip.collection == "javanese"]
    taught = [clip for clip in sentences if clip.speaker == TEACHER]
    print("| Video | Trials | Accuracy, every frame | Accuracy, skipping | Same outcome |")
    said = [clip for clip in sentences if clip not in taught]
    compare("Javanese sentences", taught, said, rest_s=0)
    compare("Javanese sentences, with rest", taught, said, rest_s=1.5)
    compare("Isolated words, with rest", words, words, rest_s=1.5)


if __name__ == "__main__":
    main()
