"""The real speech that the listener learns from: `sentences`, `words` and GRID's sound."""

import csv
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lipmodel.arrays import Array
from lipmodel.errors import BadRequest
from lipmodel.phonetics import dictionary
from lipmodel.phonetics.symbols import NUMBERS, Symbols
from lipmodel.training import corpus
from lipmodel.voice import sound
from lipmodel.voice.sound import SAMPLE_RATE

GRID_CLIPS = 60  # a speaker
# The British symbols of the set `words`, as the nearest American ones.
_AMERICAN = {"AX": "AH", "OH": "AA", "IA": "IH AH", "EA": "EH", "UA": "UH"}
_GRID_LETTERS = {"a": ("EY",), "z": ("Z", "EH", "D")}


@dataclass(frozen=True)
class SaidWord:
    text: str
    symbols: Symbols
    start: float
    end: float
    mark: float = 10.0  # the experts', out of 10, where the set has one


@dataclass(frozen=True, eq=False)
class Saying:
    """One speaker saying one word or a few."""

    collection: str
    speaker: str
    samples: Array
    words: tuple[SaidWord, ...]
    age: int | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def symbols(self) -> Symbols:
        return tuple(symbol for word in self.words for symbol in word.symbols)

    def part(self, first: int, stop: int) -> "Saying":
        """Some of its words, with a little of any pause beside them."""
        before = self.words[first - 1].end if first else 0.0
        after = self.words[stop].start if stop < len(self.words) else np.inf
        start = max(self.words[first].start - 0.1, before)
        end = min(self.words[stop - 1].end + 0.15, after)
        samples = self.samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
        words = tuple(
            SaidWord(w.text, w.symbols, w.start - start, w.end - start, w.mark)
            for w in self.words[first:stop]
        )
        return Saying(self.collection, self.speaker, samples, words, self.age)


def read(sounds: Path, videos: Path) -> list[Saying]:
    """All that may be trained on, from a folder of sounds and one of videos."""
    try:
        with (sounds / "index.csv").open(newline="", encoding="utf-8-sig") as file:
            rows = [(sounds, row) for row in csv.DictReader(file) if row["use"] == "train"]
    except (OSError, KeyError) as error:
        raise BadRequest(f"{sounds} needs an index.csv with a column `use`: {error}") from error
    grid = corpus.at_most(corpus.for_training(videos), GRID_CLIPS)
    sayings = corpus.in_parallel(_from_row, rows, "Reading speech")
    sayings += corpus.in_parallel(_from_grid, grid, "Reading GRID's sound")
    return [saying for saying in sayings if saying]


def _from_row(job: tuple[Path, dict[str, str]]) -> Saying | None:
    folder, row = job
    samples = sound.read(folder / row["file"])
    if samples is None:
        return None
    texts = row["text"].split()
    symbols = [
        tuple(" ".join(_AMERICAN.get(symbol, symbol) for symbol in word.split()).split())
        for word in row["phones"].split("|")
    ]
    if len(texts) != len(symbols) or not all(s in NUMBERS for word in symbols for s in word):
        return None
    times = _word_times(samples, symbols) if row["marks"] else [(0, len(samples) / SAMPLE_RATE)]
    if len(times) != len(texts):
        return None
    marks = [float(mark) for mark in row["marks"].split()] or [10.0]
    words = tuple(
        SaidWord(text, sounds, start, end, mark)
        for text, sounds, (start, end), mark in zip(texts, symbols, times, marks, strict=True)
    )
    age = int(row["age"]) if row["age"] else None
    return Saying(row["set"], row["speaker"], samples, words, age).part(0, len(words))


def _from_grid(clip: corpus.CorpusClip) -> Saying | None:
    samples = sound.read(clip.path)
    if samples is None:
        return None
    words = tuple(
        SaidWord(
            word.text,
            _GRID_LETTERS.get(word.text) or dictionary.look_up(word.text) or (),
            word.start or 0.0,
            word.end or 0.0,
        )
        for word in clip.words
    )
    return Saying("grid", clip.speaker, samples, words).part(0, len(words))


@cache
def _aligner() -> Any:
    from pocketsphinx import Decoder

    return Decoder(samprate=SAMPLE_RATE, bestpath=False, lm=None, dict=None, loglevel="FATAL")


def _word_times(samples: Array, words: list[Symbols]) -> list[tuple[float, float]]:
    """Where each word is, by PocketSphinx. Fewer than `words` if they could not be aligned."""
    decoder = _aligner()
    names = ["_".join(symbols) for symbols in words]
    for name in names:
        if decoder.lookup_word(name) is None:
            decoder.add_word(name, name.replace("_", " "), False)
    decoder.reinit_feat()  # or the recordings that came before would colour this one
    decoder.set_align_text(" ".join(names))
    decoder.start_utt()
    decoder.process_raw((samples * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    found = [part for part in decoder.seg() or () if part.word in names]
    return [(part.start_frame / 100, (part.end_frame + 1) / 100) for part in found]


def split(sayings: list[Saying]) -> tuple[list[Saying], list[Saying]]:
    """What the encoder learns from, and what is kept from it so that the SVMs meet strangers.

    Every fifth speaker of each real set is kept back, counting from the one who says least.
    """
    counts = Counter((s.collection, s.speaker) for s in sayings if s.collection != "synthetic")
    kept = set()
    for collection in {collection for collection, _ in counts}:
        speakers = [key for key in sorted(counts) if key[0] == collection]
        kept |= set(sorted(speakers, key=counts.__getitem__)[::5])
    return (
        [s for s in sayings if (s.collection, s.speaker) not in kept],
        [s for s in sayings if (s.collection, s.speaker) in kept],
    )
