"""Rare and made-up words in two synthetic American voices.

They give every sound in every place, so that the encoder learns sounds and not a list of words.
The voices are Piper's `ljspeech` and `john`, both made from public-domain speech.
"""

from collections import Counter

import numpy as np

from lipmodel.models import pretrained
from lipmodel.phonetics import dictionary
from lipmodel.phonetics.symbols import VOWELS, Symbols
from lipmodel.training.listening.speech import SaidWord, Saying
from lipmodel.voice import piper
from lipmodel.voice.sound import SAMPLE_RATE

_LJSPEECH = "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"
VOICES = {"ljspeech": pretrained.piper_voice("ljspeech", _LJSPEECH), "john": pretrained.VOICE}


def say(voice: str, words: list[tuple[str, Symbols]], rng: np.random.Generator) -> Saying:
    """Words, each a text and its sounds, at some pace. They have no times of their own."""
    letters = " ".join("".join(piper.spelled(symbols)) for _, symbols in words)
    letters += rng.choice(list("...,!?"))
    samples = piper.say(VOICES[voice], letters, noise=0.5, pace=rng.uniform(1.0, 1.4), rhythm=0.6)
    said = tuple(SaidWord(*word, 0.0, len(samples) / SAMPLE_RATE) for word in words)
    return Saying("synthetic", voice, samples, said)


def vocabulary() -> dict[str, Symbols]:
    """Words of one or two syllables whose sounds the voices can be trusted to say as written."""
    found = {}
    for text, symbols in dictionary.entries().items():
        vowels = [symbol for symbol in symbols if symbol in VOWELS]
        if text.isalpha() and 1 <= len(vowels) <= 2 and "ER" not in vowels[1:]:
            found[text] = symbols
    return {text: symbols for text, symbols in found.items() if symbols[-1] != "AH"}


def lists(job: tuple[str, tuple[int, ...], int]) -> list[Saying]:
    """So many random words, alone or in pairs, in one voice and from one seed."""
    voice, seed, count = job
    rng, words = np.random.default_rng(seed), list(vocabulary().items())
    counts = Counter(symbol for _, symbols in words for symbol in symbols)
    # Short words with rare sounds come up more often.
    odds = np.array([min(counts[s] for s in said) ** -0.7 / len(said) ** 3 for _, said in words])
    chosen = rng.choice(len(words), (count, 2), p=odds / odds.sum())
    return [say(voice, [words[i] for i in pair[: rng.choice([1, 1, 2])]], rng) for pair in chosen]
