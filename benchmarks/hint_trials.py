"""Who is asked to say what, against which references, in the benchmark of hints."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

import lipmodel
from benchmarks import hint_faults
from benchmarks.hint_faults import FAULTS, Said
from lipmodel import HintKind, Recording, Utterance
from lipmodel.training.corpus import CorpusClip

Recordings = dict[CorpusClip, Recording]
Takes = dict[str, list[Utterance]]

REFERENCES = 5
EARLIER = 6  # of the learner's right attempts at other words, which show their usual
TEACHERS = {
    "grid words": ["s4", "s1"],
    "grid alone": ["s4", "s1"],
    "grid phrases": ["s1"],
    "miracl": ["F01", "F02"],
    "javanese": ["a01", "a02", "a04"],
}
ATTEMPTS = {"grid words": 3, "grid alone": 3, "grid phrases": 2, "miracl": 3, "javanese": 1}
_GRID_WORDS = (0, 1, 4, 5)  # command, colour, digit and adverb
_SHAPED = (HintKind.CLOSE_LIPS, HintKind.ROUND_LIPS, HintKind.LIP_TO_TEETH)


@dataclass(frozen=True)
class Trial:
    group: str
    fault: HintKind | None  # None for a right attempt
    attempt: Utterance | None  # None where no lip movement was found
    word: str
    lesson: Takes
    language: str
    earlier: Sequence[tuple[Utterance, list[Utterance]]] = ()  # each with its word's references


def _takes(recordings: Recordings, group: str) -> dict[str, Takes]:
    """Each speaker's takes of each word of a group."""
    found: dict[str, Takes] = defaultdict(lambda: defaultdict(list))
    for clip, recording in recordings.items():
        words, own = clip.words, found[clip.speaker]
        if clip.collection != group.split()[0]:
            continue
        if group == "grid phrases":
            text = " ".join(word.text for word in words[:3])
            own[text].append(recording.cut(words[0].start, words[2].end))
        elif clip.collection == "grid":
            for word in (words[index] for index in _GRID_WORDS):
                own[word.text].append(recording.cut(word.start, word.end))
        elif recording.utterances:
            own[words[0].text].append(recording.cut())
    return {speaker: own for speaker, own in found.items() if own}


def _cut(said: Said) -> Utterance | None:
    try:
        return said.utterance()
    except lipmodel.LipModelError:
        return None


def _versions(
    take: Utterance, text: str, group: str, rng: np.random.Generator
) -> Iterator[tuple[HintKind | None, Utterance | None]]:
    """The take as it is, and with each fault that it can have."""
    spoken = lipmodel.sounds(text, "jv" if group == "javanese" else "en")
    symbols = tuple(sound.symbol for sound in spoken) if spoken else None
    said = original = Said.of(take, text, symbols, in_sentence=group.startswith("grid"))
    if is_alone := group == "grid alone":
        said = hint_faults.alone(original, rng, breath=rng.random() < 0.5)
    yield None, _cut(said) if is_alone else take
    for kind, fault in FAULTS.items():
        if is_alone and kind in _SHAPED:
            # Lips that rest closed and go straight into the word have closed for it.
            breath = kind is HintKind.CLOSE_LIPS or rng.random() < 0.5
            faulty = fault(original, rng)
            faulty = faulty and hint_faults.alone(faulty, rng, breath=breath)
        else:
            faulty = fault(said, rng)
        if faulty:
            yield kind, _cut(faulty)


def _earlier(
    right: dict[str, Utterance | None], text: str, lesson: Takes, rng: np.random.Generator
) -> list[tuple[Utterance, list[Utterance]]]:
    others = [(take, lesson[w]) for w, take in right.items() if take and w != text and w in lesson]
    return [others[index] for index in rng.permutation(len(others))[:EARLIER]]


def by_other_people(recordings: Recordings, group: str, learners: set[str]) -> Iterator[Trial]:
    """Half have one reference and nothing else; half, a whole lesson with five takes a word."""
    takes, rng, choices = _takes(recordings, group), np.random.default_rng(0), random.Random(0)
    lessons = {
        teacher: {text: own[:REFERENCES] for text, own in takes[teacher].items()}
        for teacher in TEACHERS[group]
        if teacher in takes
    }
    language, habits = "jv" if group == "javanese" else "en", np.random.default_rng(1)
    for speaker in sorted(learners & takes.keys()):
        words = sorted(takes[speaker].items())
        right = {text: next(_versions(own[-1], text, group, habits))[1] for text, own in words}
        for text, own in words:
            fitting = [x for teacher, x in lessons.items() if teacher != speaker and text in x]
            for take in own[: ATTEMPTS[group]] if fitting else []:
                whole = choices.choice(fitting)
                other = choices.choice(fitting)
                single = {text: [choices.choice(other[text])]}
                alone = {word: references[:1] for word, references in other.items()}
                earlier = [_earlier(right, text, x, habits) for x in (whole, alone)]
                for fault, attempt in _versions(take, text, group, rng):
                    yield Trial(group, fault, attempt, text, whole, language, earlier[0])
                    yield Trial(group, fault, attempt, text, single, language, earlier[1])


def minimal_pairs(recordings: Recordings) -> Iterator[Trial]:
    """Every d- and g-word offered as every b-word and f-word, alone and in the whole lesson."""
    for own in _takes(recordings, "minimal-pairs").values():
        for letter, fault in (("b", HintKind.CLOSE_LIPS), ("f", HintKind.LIP_TO_TEETH)):
            for asked in (text for text in sorted(own) if text[0] == letter):
                for said in (text for text in sorted(own) if text[0] in "dg"):
                    others = {text: takes for text, takes in own.items() if text != said}
                    for lesson in (others, {asked: own[asked]}):
                        yield Trial("minimal-pairs", fault, own[said][0], asked, lesson, "en")
