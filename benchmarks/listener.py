"""The listener on real words: other voices and rooms, lessons of any size, its hints and its cost.

scripts/bench listener [SOUNDS]

It uses the set `rhymes`: lists of six words that differ in one consonant, by two talkers. Voices
are changed by Praat, which is GPL and no requirement of the project; without `praat-parselmouth`
those rows are left out.
"""

import argparse
import csv
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from scipy import signal

import lipmodel
from lipmodel import voice
from lipmodel.arrays import Array
from lipmodel.training.listening.rooms import level
from lipmodel.voice import SAMPLE_RATE

try:
    import parselmouth
except ImportError:
    parselmouth = None

EVERY = 4  # of the words, in the rows that change them
RNG = np.random.default_rng(0)


@dataclass(frozen=True)
class Word:
    speaker: str
    group: str
    text: str
    path: Path


def take(word: Word, change: Callable[[Array], Array] = np.asarray) -> lipmodel.Speech:
    said = voice.read(word.path)
    sound = change(np.pad(said / level(said), SAMPLE_RATE * 6 // 10))
    return lipmodel.Speech(0.05 * (sound + RNG.normal(0, 0.005, len(sound))))


def revoiced(formants: float, pitch: float, liveliness: float, slowness: float) -> Callable:
    def change(sound: Array) -> Array:
        source = parselmouth.Sound(sound.astype(float), SAMPLE_RATE)
        settings = (75, 500, formants, pitch, liveliness, slowness)
        return parselmouth.praat.call(source, "Change gender", *settings).values[0]

    return change


def cheap_microphone(sound: Array) -> Array:
    band = signal.butter(2, (300, 5000), "bandpass", fs=SAMPLE_RATE, output="sos")
    return np.tanh(signal.sosfilt(band, sound) / 2) * 2 + RNG.normal(0, 0.02, len(sound))


def echo(sound: Array) -> Array:
    """Half a second to fall by 60 dB, and 6 dB under the direct sound."""
    tail = RNG.normal(size=8000) * np.geomspace(1, 1e-3, 8000)
    return sound + signal.fftconvolve(sound, tail / np.linalg.norm(tail) / 2)[: len(sound)]


def breath(sound: Array) -> Array:
    band = signal.butter(2, (600, 3000), "bandpass", fs=SAMPLE_RATE, output="sos")
    air = signal.sosfilt(band, RNG.normal(0, 0.25, 5600)) * np.hanning(5600)
    return sound + np.pad(air, (2400, len(sound) - 8000))


def changes(talk: Array) -> Iterator[tuple[str, Callable[[Array], Array]]]:
    yield "as said", np.asarray
    if parselmouth:
        yield "a child's pitch and formants", revoiced(1.25, 280, 1, 1)
        yield "1.8 times as slow", revoiced(1, 0, 1, 1.8)
        yield "a flat voice", revoiced(1, 0, 0, 1)
    yield from {"a cheap microphone": cheap_microphone, "an echo": echo, "a breath": breath}.items()
    for under in (10, 5, 0):
        gain = 10 ** (-under / 20) / talk.std()
        yield (
            f"talk {under} dB under",
            lambda sound, g=gain: sound + g * talk[RNG.integers(len(talk) // 2) :][: len(sound)],
        )


def shares(outcomes: list[str]) -> str:
    counts = Counter(outcomes)
    return "".join(
        f"{100 * counts[o] / len(outcomes):9.1f}" for o in ("match", "unsure", "no_match")
    )


def row(name: str, right: list[str], wrong: list[str]) -> None:
    print(f"{name:46}{shares(right)}   {shares(wrong)}", flush=True)


def hints(words: list[Word], groups: dict[str, list[str]], takes: dict) -> None:
    """Each word is offered as each other word of its list that has one other consonant."""
    found = []
    for word in words:
        said = [sound.symbol for sound in lipmodel.sounds(word.text, "en") or ()]
        for asked in groups[word.group]:
            wanted = [sound.symbol for sound in lipmodel.sounds(asked, "en") or ()]
            places = [
                i for i, pair in enumerate(zip(said, wanted, strict=False)) if len({*pair}) > 1
            ]
            if len(said) == len(wanted) and len(places) == 1:
                verdict = lipmodel.Listener({asked: []}, language="en").verdict(takes[word], asked)
                heard = verdict.sounds[places[0]].heard_as if verdict.sounds else None
                is_placed = verdict.worst == places[0]
                found.append(
                    (verdict.worst is not None, is_placed, is_placed and heard == said[places[0]])
                )
    given, placed, named = 100 * np.mean(found, axis=0)
    print(f"Of {len(found)} swaps: a hint {given:.1f}%, place {placed:.1f}%, sound {named:.1f}%")


def cost(words: list[Word], lesson: dict) -> None:
    seconds = []
    for word in words[::6]:
        said, started = take(word), time.process_time()
        lipmodel.Listener(lesson, language="en").verdict(said, word.text)
        seconds.append(time.process_time() - started)
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    print(f"CPU for a take in a lesson of {len(lesson)}: median {median:.0f} ms, p95 {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sounds", type=Path, nargs="?", default=Path("../shared/sounds"))
    folder, rng = parser.parse_args().sounds, random.Random(0)
    with (folder / "index.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    words = [
        Word(r["speaker"], Path(r["file"]).stem[:2], r["text"], folder / r["file"])
        for r in rows
        if r["set"] == "rhymes"
    ]
    talk = voice.read(next(folder / r["file"] for r in rows if r["set"] == "babble"))
    before = psutil.Process().memory_info().rss
    lipmodel.Listener({"bee": []}, language="en").verdict(take(words[0]), "bee")
    print(f"Memory for the models: {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB")

    takes = {word: take(word) for word in words}
    groups, taught = defaultdict(list), defaultdict(dict)
    for word in words:
        groups[word.group] += [word.text] if word.speaker == words[0].speaker else []
        for learner in {w.speaker for w in words} - {word.speaker}:
            taught[learner][word.text] = [takes[word]]
    trials = [(w, rng.choice([t for t in groups[w.group] if t != w.text])) for w in words]

    def outcome(said, word: Word, asked: str, lesson: list[str], language: str = "en") -> str:
        references = {text: taught[word.speaker][text] for text in [asked, *lesson]}
        return lipmodel.Listener(references, language=language).verdict(said, asked).outcome

    print(f"{'% praised, unsure and failed of':46}{'right words':>27}{'wrong words':>30}")
    for name, change in changes(talk):
        some = [(take(word, change), word, wrong) for word, wrong in trials[::EVERY]]
        right = [outcome(said, word, word.text, groups[word.group]) for said, word, _ in some]
        row(name, right, [outcome(said, w, wrong, groups[w.group]) for said, w, wrong in some])
    everything = list(taught[words[0].speaker])
    for language in ("en", "none"):
        for name, lesson in (("one word", []), (f"{len(everything)} words", everything)):
            right = [outcome(takes[w], w, w.text, lesson, language) for w in words]
            wrong = [
                outcome(takes[w], w, asked, [t for t in lesson if t != w.text], language)
                for w, asked in trials
            ]
            row(f"{name}, not the wrong one; spelling: {language}", right, wrong)
    hints(words, groups, takes)
    cost(words, taught[words[0].speaker])


if __name__ == "__main__":
    main()
