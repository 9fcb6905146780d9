"""Made-up lessons between GRID's speakers, and the evidence of right and wrong attempts in them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lipmodel.arrays import resample, steps, unit
from lipmodel.features import patterns
from lipmodel.features.motion import Motion
from lipmodel.judge import evidence
from lipmodel.judge.comparison import TICKS, SpokenPattern, ticks_for
from lipmodel.models import Weights
from lipmodel.recording import MARGIN_S
from lipmodel.speech import segmentation
from lipmodel.training import synthesis
from lipmodel.training.svms import Trial
from lipmodel.training.synthesis import Generator, Manner, SpeakerFootage

# These are guesses.
WORDS = 12  # in a lesson
TAKES = 5  # of each word
LENGTHS = {1: 0.3, 2: 0.25, 3: 0.15, 5: 0.15, 9: 0.15}  # GRID words to an item, and how often
IN_SENTENCE = 0.3  # share of lessons whose words are cut from sentences, not said alone
KINDRED = 0.35  # share of short items that begin or end like another of their lesson
NOT_SPEECH = 0.18  # share of wrong attempts that are yawns and the like, or played backwards

Item = tuple[tuple[str, bool], ...]  # GRID words, each perhaps backwards to make a new sound


@dataclass(frozen=True)
class Stage:
    """What lessons are made with: some speakers' footage, an encoder and a segmenter."""

    voices: dict[str, SpeakerFootage]
    encoder: Weights
    segmenter: Weights


class _Person:
    def __init__(self, name: str, stage: Stage, in_sentence: bool, rng: Generator) -> None:
        self.name, self._voice, self._stage, self._rng = name, stage.voices[name], stage, rng
        self._in_sentence, self._manner = in_sentence, Manner.drawn(rng)

    def takes(self, item: Item, count: int) -> list[SpokenPattern]:
        """Up to `count` takes, no two from the same footage."""
        sources = [self._rng.permutation(len(self._voice.words[text])) for text, _ in item]
        takes = []
        for indices in list(zip(*sources, strict=False))[:count]:
            words = [self._voice.words[text][i] for (text, _), i in zip(item, indices, strict=True)]
            if self._in_sentence:
                takes.append(SpokenPattern(words[0].pattern_by(self._stage.encoder), self.name))
                continue
            parts = [
                _backwards(word.motion) if backwards else word.motion
                for word, (_, backwards) in zip(words, item, strict=True)
            ]
            spoken = synthesis.phrased(parts, self._manner, self._rng)
            said = synthesis.said_alone(
                spoken, self._voice, self._manner, self._rng, rest_s=(0, 0.5)
            )
            takes.append(self._take(said[0]))
        return takes

    def not_speech(self, item: Item) -> SpokenPattern:
        if self._rng.random() < 0.3 and len(item) > 1:
            return self.takes(tuple((text, not back) for text, back in item[::-1]), 1)[0]
        return self._take(synthesis.not_speech(self._voice, self._manner, self._rng))

    def _take(self, motion: Motion) -> SpokenPattern:
        found = segmentation.utterances(motion, self._stage.segmenter) or [(0, len(motion))]
        start, stop = found[0][0], found[-1][1]
        first = max(start - steps(MARGIN_S), 0)
        around = motion.at(np.arange(first, min(stop + steps(MARGIN_S), len(motion))))
        pattern = patterns.pattern(around, start - first, stop - first, self._stage.encoder)
        return SpokenPattern(pattern, self.name)


def _backwards(motion: Motion) -> Motion:
    return motion.at(np.arange(len(motion))[::-1])


def _near_copy(take: SpokenPattern, amount: float, rng: Generator) -> SpokenPattern:
    """The take with some noise added, which is nearer to it than any other take in GRID.

    Without such examples the SVM would doubt an attempt that is very like its reference.
    """
    features = take.pattern.features
    noise = resample(rng.normal(size=(len(features) // 3 + 2, features.shape[1])), len(features))
    noisy = features + (noise * features.std(axis=0) * amount).astype(np.float32)
    return SpokenPattern(replace(take.pattern, features=noisy), take.speaker)


def _items(vocabulary: list[str], in_sentence: bool, rng: Generator) -> list[Item]:
    if in_sentence:
        return [((str(text), False),) for text in rng.permutation(vocabulary)[:WORDS]]
    usual = rng.choice(list(LENGTHS), p=list(LENGTHS.values()))
    items: dict[tuple[str, ...], Item] = {}
    while len(items) < WORDS:
        texts = rng.choice(vocabulary, max(round(usual * rng.lognormal(0, 0.25)), 1))
        item = [(str(text), rng.random() < 0.2) for text in texts]
        if items and 1 < len(item) <= 3 and rng.random() < KINDRED:
            end = rng.choice([0, -1])
            item[end] = list(items.values())[rng.integers(len(items))][end]
        items[tuple(text for text, _ in item)] = tuple(item)
    return list(items.values())


def background(stage: Stage, count: int, rng: Generator) -> Weights:
    """`count` made-up words of each length in TICKS, which show what a chance likeness scores."""
    found: dict[int, list[patterns.Pattern]] = {ticks: [] for ticks in TICKS}
    while short := [ticks for ticks in TICKS if len(found[ticks]) < count]:
        name, ticks = str(rng.choice(list(stage.voices))), short[-1]
        texts = rng.choice(list(stage.voices[name].words), rng.integers(1, ticks // 6 + 1))
        person = _Person(name, stage, ticks <= 16 and rng.random() < 0.6, rng)
        (take,) = person.takes(tuple((str(text), rng.random() < 0.3) for text in texts), 1)
        found[ticks_for(take.pattern.length)].append(take.pattern)
    words = {
        ticks: unit(np.array([pattern.sampled(ticks) for pattern in some[:count]]))
        for ticks, some in found.items()
    }
    every_step = np.vstack([np.vstack(list(some)) for some in words.values()])
    variances, axes = np.linalg.eigh(np.cov(every_step.T))
    whitening = (axes / np.sqrt(variances + 0.3 * variances.mean())).astype(np.float32)
    halved = {f"background-{ticks}": some.astype(np.float16) for ticks, some in words.items()}
    return halved | {"whitening": whitening}


def trials(stage: Stage, rng: Generator) -> Iterator[Trial]:
    """One learner's attempts at one made-up lesson, with random sizes of lesson and history."""
    sizes = np.array([min(len(voice.motions), 40) for voice in stage.voices.values()])
    names = rng.choice(list(stage.voices), 2, replace=False, p=sizes / sizes.sum()).tolist()
    in_sentence = rng.random() < IN_SENTENCE
    teacher, learner = (_Person(name, stage, in_sentence, rng) for name in names)
    taught_words, learner_words = (stage.voices[name].words for name in names)
    # GRID's letters and prepositions are too short and too alike to be a lesson's words.
    vocabulary = sorted(
        text
        for text in taught_words.keys() & learner_words.keys()
        if len(text) > 2 and len(learner_words[text]) > 1
    )
    items = {str(i): item for i, item in enumerate(_items(vocabulary, in_sentence, rng))}
    taught = {word: teacher.takes(item, TAKES) for word, item in items.items()}
    spoken = {word: learner.takes(item, TAKES) for word, item in items.items()}

    for said, attempt in [(word, take) for word, takes in spoken.items() for take in takes[:2]]:
        for right in (True, False):
            others = [str(word) for word in rng.permutation(list(items)) if word != said]
            asked = said if right else others.pop()
            if not right and not in_sentence and rng.random() < NOT_SPEECH:
                attempt = learner.not_speech(items[asked])
            size = rng.choice([0, 0, 2, 2, 5, WORDS])
            words = [asked, *others[:size]]
            if not right and size and rng.random() < size / WORDS:
                words[-1] = said  # else the wrong word is not in the lesson
            count = rng.choice([1, 1, 2, 5, 5] if size == 0 else [1, 3, 5, 5])
            references = {word: taught[word][:count] for word in words}
            own = {word: [take for take in spoken[word] if take is not attempt] for word in items}
            earlier = [take for takes in own.values() for take in takes[-1:]]
            history = [
                earlier[i] for i in rng.permutation(len(earlier))[: rng.choice([0, 0, 3, 10])]
            ]
            yield (
                evidence.gather(attempt, asked, references, {}, history, stage.encoder).values,
                right,
            )
            kept = words[: rng.choice([1, len(words)])]
            count = min(rng.choice([1, 2, 3, 3]), len(spoken[asked]) - 1)
            approved = {word: own[word][:count] for word in kept}
            history = [take for take in history if take not in approved[asked]]
            yield (
                evidence.gather(
                    attempt, asked, references, approved, history, stage.encoder
                ).values,
                right,
            )
            if rng.random() < 0.35:  # as when instructors try their own lessons
                references = {word: own[word][:count] for word in words}
                if rng.random() < 0.4:
                    copied, noise = attempt if right else own[asked][0], rng.uniform(0, 0.9)
                    references[asked] = [_near_copy(copied, noise, rng) for _ in range(count)]
                    approved = {asked: references[asked]}
                    known = references, approved, history, stage.encoder
                    yield evidence.gather(attempt, asked, *known).values, right
                yield (
                    evidence.gather(attempt, asked, references, {}, history, stage.encoder).values,
                    right,
                )
