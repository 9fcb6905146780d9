"""Piper's voices, run in onnxruntime from phonemes. Piper's own package is GPL, and is not used."""

# ruff: noqa: RUF001 (the phonetic alphabet)

from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np
from scipy import signal

from lipmodel.arrays import Array
from lipmodel.errors import BadVoice, VoiceMissing
from lipmodel.models.pretrained import File
from lipmodel.phonetics.symbols import VOWELS, Symbols, unstressed, with_stress
from lipmodel.voice.sound import SAMPLE_RATE

_VOICE_RATE = 22_050
FRAME_S = 256 / _VOICE_RATE
# Tensors inside a voice: the letters' lengths in frames, and the noise in each frame's channels.
_LENGTHS, _NOISE, _CHANNELS = "/Ceil_output_0", "/RandomNormalLike_output_0", 192

# The voices learned from eSpeak's British spelling, where an r is part of the vowel before it.
_IPA = {
    **{"AA": "ɒ", "AE": "a", "AH": "ʌ", "AO": "ɒ", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɜː"},
    **{"EY": "eɪ", "IH": "ɪ", "IY": "iː", "OW": "əʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "uː"},
    **{"CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ"},
    **{"TH": "θ", "Y": "j", "ZH": "ʒ"},
}
_BEFORE_R = {"AA": "ɑː", "AO": "ɔː", "EH": "eə", "IH": "iə", "IY": "iə", "UH": "ʊə"}
_UNSTRESSED = {"AH": "ə", "ER": "əɹ", "IY": "i"}
MARKS = {"1": "ˈ", "2": "ˌ"}
# Piper numbers its letters alike for every voice. It has no plain g.
_NUMBERS = {
    **{"^": 1, "$": 2, " ": 3, "!": 4, ",": 8, ".": 10, "?": 13},
    **{letter: number for number, letter in enumerate(ascii_lowercase.replace("g", ""), 14)},
    **{"ð": 41, "ŋ": 44, "ɑ": 51, "ɒ": 52, "ɔ": 54, "ə": 59, "ɛ": 61, "ɜ": 62, "ɡ": 66, "ɪ": 74},
    **{"ɹ": 88, "ʃ": 96, "ʊ": 100, "ʌ": 102, "ʒ": 108, "ˈ": 120, "ˌ": 121, "ː": 122, "θ": 126},
}


def spelled(word: Symbols) -> list[str]:
    """The voices' letters for each sound of a word. An r after a vowel may have none."""
    plain, found = unstressed(word), []
    for marked, before, symbol, after, next_but_one in zip(
        with_stress(word), ("", *plain), plain, (*plain[1:], ""), (*plain[2:], "", ""), strict=False
    ):
        letters = _IPA.get(symbol, symbol.lower())
        if symbol == "R" and before in _BEFORE_R and after not in VOWELS:
            letters = ""
        if after == "R" and next_but_one not in VOWELS:
            letters = _BEFORE_R.get(symbol, letters)
        if marked.endswith("0"):
            letters = _UNSTRESSED.get(symbol, letters)
        found.append(MARKS.get(marked[-1], "") + letters)
    return found


def say(voice: File, letters: str, *, noise: float, pace: float, rhythm: float) -> Array:
    """Samples at SAMPLE_RATE, `pace` times slower than usual. The others add chance."""
    return _samples(session(voice, is_timed=False).run(None, _inputs(letters, noise, pace, rhythm)))


def lengths(voice: File, letters: str) -> Array:
    """How many frames the voice would give each thing that it reads.

    It reads a start mark, the letters and an end mark, with a gap after all but the last.
    """
    one_frame = np.eye(1, 2 * len(letters) + 3)[0]  # so that next to no sound is made
    inputs = _timed_inputs(letters, one_frame, 0)
    return np.asarray(session(voice, is_timed=True).run([_own(_LENGTHS)], inputs)[0].ravel())


def say_in_time(voice: File, letters: str, frames: Array, *, noise: float) -> Array:
    """Samples at SAMPLE_RATE, with `frames` in place of its own `lengths`. Always the same."""
    inputs = _timed_inputs(letters, frames, noise)
    return _samples(session(voice, is_timed=True).run(None, inputs))


def _timed_inputs(letters: str, frames: Array, noise: float) -> dict[str, Array]:
    shape = (1, _CHANNELS, int(frames.sum()))
    return _inputs(letters, noise, 1, 0) | {
        _LENGTHS: frames.astype(np.float32)[None, None],
        _NOISE: np.random.default_rng(0).standard_normal(shape, np.float32),
    }


def _inputs(letters: str, *scales: float) -> dict[str, Array]:
    numbers = [number for letter in f"^{letters}" for number in (_NUMBERS[letter], 0)]
    return {
        "input": np.array([[*numbers, _NUMBERS["$"]]]),
        "input_lengths": np.array([len(numbers) + 1]),
        "scales": np.array(scales, np.float32),
    }


def _samples(outputs: list[Array]) -> Array:
    return np.asarray(signal.resample_poly(outputs[0].ravel(), SAMPLE_RATE, _VOICE_RATE))


@cache
def session(voice: File, *, is_timed: bool) -> Any:
    """The loaded voice. Raises VoiceMissing or BadVoice."""
    import onnxruntime

    if not voice.path.is_file():
        raise VoiceMissing
    if not voice.is_whole():
        raise BadVoice
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if is_timed:  # somebody is waiting: it loads sooner so, and speaks nearly as fast
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    model = voice.path.read_bytes()
    return onnxruntime.InferenceSession(_with_more_inputs(model) if is_timed else model, options)


def _own(tensor: str) -> str:
    """The new name of a tensor whose place an input takes. It must be as long as the old one."""
    return f"{tensor[:-1]}1"


def _with_more_inputs(model: bytes) -> bytes:
    """The model with the lengths and the noise as inputs, and its own lengths as an output.

    They are appended, since protobuf merges messages that follow one another. The checksum
    guarantees the file's layout.
    """

    def field(number: int, content: bytes) -> bytes:
        return bytes([number << 3 | 2, len(content)]) + content

    def declared(number: int, tensor: str) -> bytes:
        floats = field(2, field(1, b"\x08\x01"))  # ValueInfoProto.type.tensor_type.elem_type
        return field(7, field(number, field(1, tensor.encode()) + floats))  # ModelProto.graph

    for tensor in (_LENGTHS, _NOISE):
        made, renamed = (field(2, name.encode()) for name in (tensor, _own(tensor)))  # node.output
        model = model.replace(made, renamed, 1) + declared(11, tensor)  # graph.input
    return model + declared(12, _own(_LENGTHS))  # graph.output
