"""The lip shape of each moment of a GRID clip, from aligning its sound with its words."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import av
import numpy as np

from lipmodel.arrays import RATE, Array
from lipmodel.features.encoder import shapes_of
from lipmodel.training.corpus import CorpusClip, in_parallel

FINE = 4  # labels a step: the aligner works at 100 a second
Sounds = list[tuple[str, int, int]]  # ARPAbet name, start and length in hundredths of a second

_BRITISH_LETTERS = {"a": "EY", "z": "Z EH D"}


def labels(clips: list[CorpusClip], cache_folder: Path) -> dict[CorpusClip, Array]:
    """The class of LIP_SHAPES at FINE times a step, for each clip whose sound could be aligned."""
    return {clip: classes(sounds) for clip, sounds in aligned(clips, cache_folder).items()}


def aligned(clips: list[CorpusClip], cache_folder: Path) -> dict[CorpusClip, Sounds]:
    """The sounds of each clip that could be aligned. They are kept for the next run."""
    path = cache_folder / "sounds.json"
    known: dict[str, Sounds] = json.loads(path.read_text()) if path.exists() else {}
    names = {clip: f"{clip.speaker}/{clip.path.name}" for clip in clips}
    if missing := [clip for clip in clips if names[clip] not in known]:
        found = in_parallel(_align, missing, "Aligning sounds")
        known |= {names[clip]: sounds for clip, sounds in zip(missing, found, strict=True)}
        path.write_text(json.dumps(known))
    return {clip: known[name] for clip, name in names.items() if known[name]}


def classes(sounds: Sounds) -> Array:
    found = np.zeros(max(start + length for _, start, length in sounds) + FINE * RATE, int)
    for sound, start, length in sounds:
        shapes = shapes_of(sound)
        found[start : start + length] = shapes[-1]
        found[start : start + length * 6 // 10] = shapes[0]
    return found


@cache
def _aligner() -> Any:
    from pocketsphinx import Decoder

    decoder = Decoder(samprate=16000, bestpath=False, lm=None, loglevel="FATAL")
    for letter, sounds in _BRITISH_LETTERS.items():
        decoder.add_word(f"_{letter}", sounds)
    return decoder


def _align(clip: CorpusClip) -> Sounds:
    with av.open(str(clip.path)) as container:
        if not container.streams.audio:
            return []
        resampler = av.AudioResampler("s16", "mono", 16000)
        parts = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    samples = b"".join(part.to_ndarray().tobytes() for part in parts)
    text = " ".join(f"_{w.text}" if w.text in _BRITISH_LETTERS else w.text for w in clip.words)
    decoder = _aligner()
    decoder.reinit_feat()  # or the clips that came before would colour this one
    try:
        for prepare in (lambda: decoder.set_align_text(text), decoder.set_alignment):
            prepare()  # the first pass places the words, the second their sounds
            decoder.start_utt()
            decoder.process_raw(samples, full_utt=True)
            decoder.end_utt()
    except RuntimeError:
        return []
    return [(s.name, s.start, s.duration) for word in decoder.get_alignment() for s in word]
