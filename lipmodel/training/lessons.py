"""Made-up lessons between GRID's speakers, and the evidence of right and wrong attempts in them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lipmodel.arrays import steps, unit
from lipmodel.features import patterns
from lipmodel.features.encoder import LIP_SHAPES
from lipmodel.features.motion import Motion
from lipmodel.judge import evidence, spelling
from lipmodel.judge.comparison import TICKS, SpokenPattern, ticks_for
from lipmodel.models import Weights
from lipmodel.recording import MARGIN_S, Utterance
from lipmodel.speech import segmentation
from lipmodel.training import synthesis
from lipmodel.training.synthesis import Generator, Manner, SpeakerFootage
from lipmodel.training.verdicts import Trial

# These are guesses.
WORDS = 12  # in a lesson
TAKES = 5  # of each word
LENGTHS = {1: 0.3, 2: 0.25, 3: 0.15, 5: 0.15, 9: 0.15}  # GRID words to an item, and how often
IN_SENTENCE = 0.3  # share of lessons whose words are cut from sentences, not said alone
KINDRED = 0.35  # share of short items that begin or end like another of their lesson
# Shares of wrong attempts that are yawns and the like, half of the item, or it with open lips.
NOT_SPEECH, UNFINISHED, PARTED = 0.18, 0.2, 0.35
OWN_LESSON = 0.4  # share of attempts also judged by the learner's own takes, as instructors are
COPIED = 0.5  # share of those in which the references are the same footage, filmed again
# The encoder knows GRID's words better than a school's, so up to this share of sounds is misspelt.
MISSPELT = 0.5
LOOSE_CUT = 3  # steps by which a cut may be out

Item = tuple[tuple[str, bool], ...]  # GRID words, each perhaps backwards to make a new sound


@dataclass(frozen=True)
class Stage:
    """What lessons are made with: some speakers' footage, an encoder and a segmenter."""

    voices: dict[str, SpeakerFootage]
    encoder: Weights
    segmenter: Weights


@dataclass(frozen=True, eq=False)
class _Take(SpokenPattern):
    # If it was said alone: the words as they were put together, and all that was filmed.
    spoken: Motion | None = None
    filmed: Motion | None = None


class Person:
    def __init__(self, name: str, stage: Stage, in_sentence: bool, rng: Generator) -> None:
        self.name, self._voice, self._stage, self._rng = name, stage.voices[name], stage, rng
        self._in_sentence, self._manner = in_sentence, Manner.drawn(rng)

    def takes(self, item: Item, count: int) -> list[_Take]:
        """Up to `count` takes, no two from the same footage."""
        if self._in_sentence:
            words = next(zip(*self._footage(item, count), strict=True))
            return [_Take(word.pattern_by(self._stage.encoder), self.name) for word in words]
        return [self._alone(spoken, self._manner) for spoken in self._spoken(item, count)]

    def miss(self, item: Item, like: _Take | None = None) -> _Take | None:
        """By chance, a wrong attempt at `item` that is no other word, made from any take `like`."""
        rng = self._rng
        closes = any(set("pbmfv") & set(text) for text, _ in item)
        if self._in_sentence:
            return self._parted_word(item) if closes and rng.random() < PARTED else None
        if rng.random() < NOT_SPEECH:
            if rng.random() < 0.3 and len(item) > 1:
                return self.takes(tuple((text, not back) for text, back in item[::-1]), 1)[0]
            return self._take(synthesis.not_speech(self._voice, self._manner, rng))
        spoken = like.spoken if like and like.spoken else next(self._spoken(item, 1))
        often = 2 if like else 1  # these are the misses that come closest
        if rng.random() < often * UNFINISHED * min(len(item) / 2, 1):
            half = spoken.at(np.arange(len(spoken) * rng.uniform(0.35, 0.6)))
            return self._alone(half, self._manner)
        # A longer phrase would still be nearly a copy, and would teach the SVM to doubt copies.
        if rng.random() < often * PARTED and len(item) < 3 and closes:
            # With no breath first, the lips parting from rest would be the missing closure.
            parted = synthesis.parted(spoken, self._voice, rng)
            return self._alone(parted, replace(self._manner, breathes=1))
        return None

    def copy(self, take: _Take) -> _Take:
        """`take` itself, or the same movements filmed by another camera."""
        if take.filmed is None or self._rng.random() < 0.15:
            return take
        camera = replace(Manner.drawn(self._rng), size=1, moodiness=0)
        rest = take.filmed.at(np.zeros(1))
        return self._take(synthesis.filmed(take.filmed, rest, camera, self._rng))

    def _footage(self, item: Item, count: int) -> Iterator[list[Utterance]]:
        sources = [self._rng.permutation(len(self._voice.words[text])) for text, _ in item]
        for indices in list(zip(*sources, strict=False))[:count]:
            yield [self._voice.words[text][i] for (text, _), i in zip(item, indices, strict=True)]

    def _spoken(self, item: Item, count: int) -> Iterator[Motion]:
        for words in self._footage(item, count):
            parts = [
                _backwards(word.motion) if backwards else word.motion
                for word, (_, backwards) in zip(words, item, strict=True)
            ]
            yield synthesis.phrased(parts, self._manner, self._rng)

    def _parted_word(self, item: Item) -> _Take:
        """A word said with the lips kept apart, in a sentence that is otherwise right."""
        (word,) = next(self._footage(item, 1))
        sentence, start, stop = word.recording.motion, steps(word.start), steps(word.end)
        edges = np.clip([start - 2, stop], 1, len(sentence) - 1)
        before, own, after = map(sentence.at, np.split(np.arange(len(sentence)), edges))
        parted = synthesis.parted(own, self._voice, self._rng)
        said = synthesis.joined([before, parted, after])
        return _Take(patterns.pattern(said, start, stop, self._stage.encoder), self.name)

    def _alone(self, spoken: Motion, manner: Manner) -> _Take:
        said, *_ = synthesis.said_alone(spoken, self._voice, manner, self._rng, rest_s=(0, 0.5))
        return replace(self._take(said), spoken=spoken)

    def _take(self, motion: Motion) -> _Take:
        found = segmentation.utterances(motion, self._stage.segmenter) or [(0, len(motion))]
        start, stop = found[0][0], found[-1][1]
        early, late = self._rng.integers(-1, LOOSE_CUT + 1, 2).tolist()
        start, stop = max(start - early, 0), min(stop + late, len(motion))
        first = max(start - steps(MARGIN_S), 0)
        around = motion.at(np.arange(first, min(stop + steps(MARGIN_S), len(motion))))
        pattern = patterns.pattern(around, start - first, stop - first, self._stage.encoder)
        return _Take(pattern, self.name, filmed=motion)


def _backwards(motion: Motion) -> Motion:
    return motion.at(np.arange(len(motion))[::-1])


def _spelled(item: Item, misspelt: float, rng: Generator) -> spelling.Spelling:
    """The item's lip shapes, with about `misspelt` of them changed for others."""
    shapes = [
        shape
        for text, backwards in item
        for shape in spelling.lip_shapes(text, "en")[:: -1 if backwards else 1]
    ]
    others = rng.integers(1, len(LIP_SHAPES), len(shapes))
    return tuple(np.where(rng.random(len(shapes)) < misspelt, others, shapes).tolist())


def made_up(vocabulary: list[str], in_sentence: bool, rng: Generator) -> list[Item]:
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
    """`count` made-up words of each length in TICKS, which show what a chance likeness scores.

    The encoder's usual beliefs, which `spelling` needs, are measured on them.
    """
    found: dict[int, list[patterns.Pattern]] = {ticks: [] for ticks in TICKS}
    while short := [ticks for ticks in TICKS if len(found[ticks]) < count]:
        name, ticks = str(rng.choice(list(stage.voices))), short[-1]
        texts = rng.choice(list(stage.voices[name].words), rng.integers(1, ticks // 6 + 1))
        person = Person(name, stage, ticks <= 16 and rng.random() < 0.6, rng)
        (take,) = person.takes(tuple((str(text), rng.random() < 0.3) for text in texts), 1)
        found[ticks_for(take.pattern.length)].append(take.pattern)
    words = {
        ticks: unit(np.array([pattern.sampled(ticks) for pattern in some[:count]]))
        for ticks, some in found.items()
    }
    halved = {f"background-{ticks}": some.astype(np.float16) for ticks, some in words.items()}
    beliefs = spelling.fit([pattern for some in found.values() for pattern in some[:count]])
    return halved | beliefs


def trials(stage: Stage, rng: Generator) -> Iterator[Trial]:
    """One learner's attempts at one made-up lesson, with random sizes of lesson and history."""
    sizes = np.array([min(len(voice.motions), 40) for voice in stage.voices.values()])
    names = rng.choice(list(stage.voices), 2, replace=False, p=sizes / sizes.sum()).tolist()
    in_sentence = rng.random() < IN_SENTENCE
    teacher, learner = (Person(name, stage, in_sentence, rng) for name in names)
    taught_words, learner_words = (stage.voices[name].words for name in names)
    # GRID's letters and prepositions are too short and too alike to be a lesson's words.
    vocabulary = sorted(
        text
        for text in taught_words.keys() & learner_words.keys()
        if len(text) > 2 and len(learner_words[text]) > 1
    )
    items = {str(i): item for i, item in enumerate(made_up(vocabulary, in_sentence, rng))}
    taught = {word: teacher.takes(item, TAKES) for word, item in items.items()}
    spoken = {word: learner.takes(item, TAKES) for word, item in items.items()}

    misspelt = rng.uniform(0, MISSPELT)
    spellings = {word: _spelled(item, misspelt, rng) for word, item in items.items()}

    for said, take in [(word, take) for word, takes in spoken.items() for take in takes[:2]]:
        own = {word: [other for other in spoken[word] if other is not take] for word in items}
        earlier = [other for takes in own.values() for other in takes[-1:]]
        for right in (True, False):
            others = [str(word) for word in rng.permutation(list(items)) if word != said]
            asked = said if right else others.pop()
            attempt = take if right else learner.miss(items[asked]) or take
            size = rng.choice([0, 0, 2, 2, 5, WORDS])
            words = [asked, *others[:size]]
            if not right and size and rng.random() < size / WORDS:
                words[-1] = said  # else the wrong word is not in the lesson
            count = rng.choice([1, 1, 2, 5, 5] if size == 0 else [1, 3, 5, 5])
            references = {word: taught[word][:count] for word in words}
            kept = words[: rng.choice([0, 1, 1, len(words), len(words)])]
            count = min(rng.choice([1, 2, 3, 3]), len(spoken[asked]) - 1)
            approved = {word: own[word][:count] for word in kept}
            some = rng.permutation(len(earlier))[: rng.choice([0, 0, 3, 10])]
            history = [earlier[i] for i in some if earlier[i] not in approved.get(asked, [])]
            known = [(attempt, references, approved)]
            if rng.random() < OWN_LESSON:
                mine, approved = {word: own[word][:count] for word in words}, {}
                if rng.random() < COPIED:
                    mine[asked] = [learner.copy(take if right else own[asked][0])] * count
                    approved = {asked: mine[asked]}
                    if not right:
                        attempt = learner.miss(items[asked], like=own[asked][0]) or take
                    if rng.random() < 0.3:
                        known.append((attempt, references, approved))
                known.append((attempt, mine, approved))
            for attempt, lesson, accepted in known:
                given = lesson, accepted, history, stage.encoder, spellings.__getitem__
                yield evidence.gather(attempt, asked, *given), right
