"""Right and wrong attempts by speakers whom the encoder has never heard, and their evidence.

Nobody in the corpus was recorded making a chosen mistake. So a wrong attempt is a well-said word,
offered as another word that is near it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from lipmodel.phonetics import pronunciation
from lipmodel.phonetics.symbols import CONSONANTS, NUMBERS, VOWELS, Symbols
from lipmodel.training.listening import takes
from lipmodel.training.listening.speech import Saying
from lipmodel.training.listening.takes import Studio
from lipmodel.voice import each_sound, listener
from lipmodel.voice.hearing import Speech
from lipmodel.voice.spelled import Spelling

Named = tuple[str, tuple[Mapping[str, float], float]]  # an SVM, its features, and the right answer

# Guesses.
SHARES = {("words", False): 0.55, ("sentences", False): 0.15, ("sentences", True): 0.2}
SHARES |= {("grid", False): 0.03, ("grid", True): 0.07}  # of attempts, by set and whether a phrase
UNRELATED = 0.12  # the share of wrong words that are nothing like the word asked for
BACKWARDS = 0.15
POOR_MARK = 6
_KINDRED = (  # sounds that differ in one respect, and are the likeliest mistakes
    *("P B M", "T D N", "K G NG", "P T K", "B D G", "M N NG", "F V", "S Z", "CH JH SH", "L R W Y"),
    *("F TH S SH", "V DH Z ZH", "P F", "B V", "T S CH TH", "D DH Z JH", "HH K F"),
)


class Trials:
    def __init__(self, taught: Sequence[Saying], unheard: Sequence[Saying], studio: Studio) -> None:
        self._studio, self._rng = studio, studio.rng
        self._teachers = takes.well_said([s for s in taught if s.collection != "synthetic"])
        self._texts = list(self._teachers)
        self._attempts = defaultdict(list)
        for parts in takes.well_said(unheard).values():
            for part in parts[:2]:  # or a few common words would be most of them
                self._attempts[part.collection, len(part.words) > 1].append(part)
        self._near = defaultdict(list)
        for text, (saying, *_) in self._teachers.items():
            for key in _less_one(saying):
                self._near[key].append(text)
        self._reference = cache(self._new_reference)

    def spelled(self, count: int) -> Iterator[Named]:
        """Words known only by their spelling, and each of their sounds."""
        for saying in self._draw(count, recorded=False):
            said, words = self._studio.take(saying), _ways(saying)
            if said.flaw:
                continue
            for asked, wrong_sound in ((words, None), self._mistaken(words)):
                spelling = Spelling.of_words(asked)
                found = listener.gather(said, spelling, [], [])
                yield found.kind, (found.values, asked is words)
                if found.decoding and (asked is words or wrong_sound is not None):
                    for index, row in enumerate(each_sound.of_sounds(spelling, found.decoding)):
                        yield "sound", (row, index != wrong_sound)

    def marked(self, sentences: Sequence[Saying]) -> Iterator[Named]:
        """Words with the experts' marks, and the sounds of the perfect and the poor ones."""
        for saying in sentences:
            spelling = Spelling.of_words(_ways(saying))
            found = spelling.decode(self._studio.take(saying, in_a_room=0))
            for row, word in zip(each_sound.of_words(spelling, found), saying.words, strict=True):
                yield "mark", (row, word.mark / 10)
            rows = each_sound.of_sounds(spelling, found)
            for row, place in zip(rows, spelling.words, strict=True):
                mark = saying.words[place].mark
                # A poor word's mark does not say which sound was wrong, so the encoder does.
                is_suspect = row["margin"] <= max(row["word_worst"], each_sound.EVEN_MARGIN)
                if mark == 10 or (mark <= POOR_MARK and is_suspect):
                    yield "sound", (row, mark == 10)

    def sentences(self, count: int) -> Iterator[Named]:
        """Long phrases joined from short ones. In a wrong one, some of those differ."""
        rng = self._rng
        parts = [*self._draw(10 * count, recorded=True)]
        parts = [part for part in parts if part.collection != "words"]
        for _ in range(count):
            chosen = [parts[i] for i in rng.integers(len(parts), size=rng.integers(2, 6))]
            backwards = bool(rng.random() < 0.5)
            said = self._studio.take(takes.joined(chosen), backwards=backwards)
            swapped = rng.permutation(len(chosen)) < rng.integers(1, len(chosen)) + 1
            for right in (True, False) if not said.flaw else ():
                texts = [
                    part.text if right or not swap else parts[rng.integers(len(parts))].text
                    for part, swap in zip(chosen, swapped, strict=True)
                ]
                taught = takes.joined([self._teachers[text][0] for text in texts])
                take = self._studio.take(taught, backwards=backwards, in_a_room=0.3)
                for spelling in [None] if backwards else [None, Spelling.of_words(_ways(taught))]:
                    found = listener.gather(said, spelling, [take], [])
                    yield found.kind, (found.values, right)

    def recorded(self, count: int) -> Iterator[Named]:
        """Words with a teacher's takes, alone and in lessons with the word that was said."""
        rng, earlier = self._rng, {False: list[str](), True: list[str]()}
        for saying in self._draw(count, recorded=True):
            backwards = bool(rng.random() < BACKWARDS)
            said, wrong = self._studio.take(saying, backwards=backwards), self._neighbour(saying)
            if said.flaw:
                continue
            for asked, other in ((saying.text, wrong), (wrong, saying.text)):
                own = self._references(asked, rng.choice([1, 1, 3]), backwards)
                spelling = Spelling.of_words(_ways(self._teachers[asked][0]))
                lesson = [text for text in earlier[backwards][-30:] if text not in (asked, other)]
                for words in ([], [other, *lesson]) if own else ():
                    rivals = [self._references(text, 1, backwards) for text in words]
                    found = listener.gather(said, None, own, rivals)
                    yield found.kind, (found.values, asked == saying.text)
                    if not backwards:
                        found = listener.gather(said, spelling, own, rivals)
                        yield found.kind, (found.values, asked == saying.text)
            earlier[backwards] += [saying.text, wrong]

    def _draw(self, count: int, *, recorded: bool) -> Iterator[Saying]:
        for kind, share in SHARES.items():
            pool = [s for s in self._attempts[kind] if not recorded or s.text in self._teachers]
            order = np.resize(self._rng.permutation(len(pool)), round(share * count) if pool else 0)
            yield from (pool[index] for index in order)

    def _references(self, text: str, count: int, backwards: bool) -> list[Speech]:
        indices = range(min(count, len(self._teachers[text])))
        found = (self._reference(text, index, backwards) for index in indices)
        return [take for take in found if take.flaw is None]

    def _new_reference(self, text: str, index: int, backwards: bool) -> Speech:
        # Words said alone come first, as a teacher would record them.
        sayings = sorted(self._teachers[text], key=lambda saying: saying.collection != "words")
        return self._studio.take(sayings[index], backwards=backwards, in_a_room=0.3)

    def _neighbour(self, saying: Saying) -> str:
        """Another text that a teacher said: one sound or one word away, where there is one."""
        texts = [text for key in _less_one(saying) for text in self._near[key]]
        if self._rng.random() < UNRELATED:
            texts = []
        others = (self._texts[index] for index in self._rng.integers(len(self._texts), size=200))
        alike = [text for text in others if len(text.split()) == len(saying.words)]
        candidates = [*(texts[index] for index in self._rng.permutation(len(texts))), *alike]
        return next(
            text
            for text in (*candidates, *self._texts)
            if not _passes(_ways(saying), _ways(self._teachers[text][0]))
        )

    def _mistaken(
        self, words: list[tuple[Symbols, ...]]
    ) -> tuple[list[tuple[Symbols, ...]], int | None]:
        """Other words to ask for, and the index of the one sound that was not said, if any."""
        rng = self._rng
        while True:
            place, index = int(rng.integers(len(words))), None
            if rng.random() < (UNRELATED if len(words) <= 2 else 0.5):
                text = self._texts[rng.integers(len(self._texts))]
                changed = max(_ways(self._teachers[text][0]), key=lambda ways: len(ways[0]))
            else:
                symbols, index = _one_sound_away(words[place][0], rng)
                changed = (symbols,)
            asked = [*words[:place], changed, *words[place + 1 :]]
            if changed[0] and not _passes(words, asked):
                before = sum(len(ways[0]) for ways in words[:place])
                return asked, None if index is None else before + index


def _one_sound_away(word: Symbols, rng: np.random.Generator) -> tuple[Symbols, int | None]:
    index, change = (
        int(rng.integers(len(word))),
        rng.choice(["swap", "add", "drop"], p=[0.8, 0.12, 0.08]),
    )
    if change == "drop":
        return (*word[:index], *word[index + 1 :]), None
    if change == "add":
        index = int(rng.choice([0, len(word)]))
        return (*word[:index], str(rng.choice(CONSONANTS)), *word[index:]), index
    kindred = [s for group in _KINDRED if word[index] in group.split() for s in group.split()]
    choices = VOWELS if word[index] in VOWELS else kindred if rng.random() < 0.5 else CONSONANTS
    return (*word[:index], str(rng.choice(choices)), *word[index + 1 :]), index


def _ways(saying: Saying) -> list[tuple[Symbols, ...]]:
    """As the dictionary has its words, so that the speaker's accent is a surprise."""
    return [
        next(iter(pronunciation.ways_of_words(word.text, "en")), (word.symbols,))
        for word in saying.words
    ]


def _passes(said: Sequence[Sequence[Symbols]], asked: Sequence[Sequence[Symbols]]) -> bool:
    """Whether `said` is a right way to say `asked`, such as a homophone."""
    numbers = [NUMBERS[symbol] for ways in said for symbol in ways[0]]
    reached = {0}
    for accepted in Spelling.of_words(asked).accepted:
        following = {n + 1 for n in reached if n < len(numbers) and accepted[numbers[n]]}
        reached = following | (reached if accepted[0] else set())
    return len(numbers) in reached


def _less_one(saying: Saying) -> list[tuple[object, ...]]:
    """Keys that two sayings share if they differ in one sound, or as phrases in one word."""
    parts = saying.symbols if len(saying.words) == 1 else tuple(saying.text.split())
    return [(index, *parts[:index], *parts[index + 1 :]) for index in range(len(parts))]
