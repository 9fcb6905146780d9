"""Rare and made-up words in two synthetic American voices.

They give every sound in every place, so that the encoder learns sounds and not a list of words.
The voices are Piper's `ljspeech` and `john`, both made from public-domain speech.
"""

# ruff: noqa: RUF001 (the phonetic alphabet)

import json
from collections import Counter
from functools import cache
from typing import Any

import numpy as np
from scipy import signal

from lipmodel.models import pretrained
from lipmodel.phonetics import dictionary
from lipmodel.phonetics.symbols import VOWELS, Symbols
from lipmodel.training.listening.speech import SaidWord, Saying
from lipmodel.voice.sound import SAMPLE_RATE

_HOME = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en/en_US"
VOICES = {
    "ljspeech": "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
    "john": "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
}
FILES = {
    name: pretrained.File(f"{name}.onnx", f"{_HOME}/{name}/medium/en_US-{name}-medium.onnx", sha256)
    for name, sha256 in VOICES.items()
}
LETTERS = pretrained.File(
    "john.json",
    f"{_HOME}/john/medium/en_US-john-medium.onnx.json",
    "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
)
_VOICE_RATE = 22_050

# Both voices learned from eSpeak's British spelling, where an r is part of the vowel before it.
_IPA = {
    **{"AA": "ɒ", "AE": "a", "AH": "ʌ", "AO": "ɒ", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɜː"},
    **{"EY": "eɪ", "IH": "ɪ", "IY": "iː", "OW": "əʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "uː"},
    **{"CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ"},
    **{"TH": "θ", "Y": "j", "ZH": "ʒ"},
}
_BEFORE_R = {"AA": "ɑː", "AO": "ɔː", "EH": "eə", "IH": "iə", "IY": "iə", "UH": "ʊə"}
_UNSTRESSED = {"AH": "ə", "ER": "əɹ", "IY": "i"}
_STRESS = "ˈ"


def say(voice: str, words: list[tuple[str, Symbols]], rng: np.random.Generator) -> Saying:
    """Words, each a text and its sounds, at some pace. They have no times of their own."""
    letters = " ".join(_spelled(symbols) for _, symbols in words) + rng.choice(list("...,!?"))
    numbers = [number for letter in f"^{letters}" for number in (*_numbers()[letter], 0)]
    inputs = {
        "input": np.array([[*numbers, *_numbers()["$"]]]),
        "input_lengths": np.array([len(numbers) + 1]),
        "scales": np.array([0.5, rng.uniform(1.0, 1.4), 0.6], np.float32),  # noise, length, rhythm
    }
    samples = _session(voice).run(None, inputs)[0].ravel()
    samples = signal.resample_poly(samples, SAMPLE_RATE, _VOICE_RATE)
    said = tuple(SaidWord(*word, 0.0, len(samples) / SAMPLE_RATE) for word in words)
    return Saying("synthetic", voice, samples, said)


def _spelled(symbols: Symbols) -> str:
    """The IPA of a word that is stressed on its first vowel."""
    letters, is_stressed = "", True
    for before, symbol, after, next_but_one in zip(
        ("", *symbols), symbols, (*symbols[1:], ""), (*symbols[2:], "", ""), strict=False
    ):
        if symbol == "R" and before in _BEFORE_R and after not in VOWELS:
            continue
        letter = _IPA.get(symbol, symbol.lower())
        if after == "R" and next_but_one not in VOWELS:
            letter = _BEFORE_R.get(symbol, letter)
        if symbol in VOWELS:
            letter = _STRESS + letter if is_stressed else _UNSTRESSED.get(symbol, letter)
            is_stressed = False
        letters += letter
    return letters


@cache
def _numbers() -> dict[str, list[int]]:
    return dict(json.loads(LETTERS.require().read_bytes())["phoneme_id_map"])


@cache
def _session(voice: str) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(FILES[voice].require(), options)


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
