"""A reference take with its features worked out, and only its own short part of the track.

Everything is measured on the whole recording first, so a verdict is the same as by that. The bytes
are a cache for one MODEL_VERSION: raise REVISION when their layout changes. Unlike a track they
are not checked, so they must never come from outside.
"""

import json
import math
import zlib
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from lipmodel.arrays import RATE, Array
from lipmodel.features.patterns import Pattern
from lipmodel.recording import Recording, Utterance
from lipmodel.track import Track

AROUND_S = 1.3  # hints read a second either side of a take; the rest is to spare
_TRACK = [each.name for each in fields(Track)]
_PATTERN = ["features", "clock", "places", "lip_shapes", "opening", "face", "mean"]
_ALIGNMENT = 8  # bytes


class _Excerpt(Recording):
    """It is too short to be checked or segmented again, so it is told what was found.

    Most takes of a lesson are only rivals, so the track stays packed until it is first read.
    """

    def __init__(self, facts: dict[str, Any], packed: memoryview, speaker: str | None) -> None:
        self._facts, self._packed, self.speaker = facts, packed, speaker

    @cached_property
    def track(self) -> Track:  # type: ignore[override]
        return Track(**_unpack(zlib.decompress(self._packed))[1])

    @property
    def is_imagined(self) -> bool:
        return bool(self._facts["is_imagined"])

    @property
    def utterances(self) -> list[Utterance]:
        return [Utterance(start, end, self) for start, end in self._facts["said"]]


def to_bytes(take: Utterance) -> bytes:
    origin, track = _around(take)
    pattern = replace(take.pattern, places=take.pattern.places - round(origin * RATE))
    packed = zlib.compress(_pack({}, {name: getattr(track, name) for name in _TRACK}))
    near = [u for u in take.recording.utterances if u.start < take.end + 1 and u.end > origin]
    facts = {
        "span": [take.start - origin, take.end - origin],
        "said": [[u.start - origin, u.end - origin] for u in near],
        "held": float(pattern.held),
        "flaw": take.flaw,
        "drawback": take.drawback,
        "is_imagined": take.is_imagined,
    }
    arrays = {name: getattr(pattern, name) for name in [*_PATTERN, "outline"]}
    return _pack(facts, arrays | {"track": np.frombuffer(packed, np.uint8)})


def from_bytes(data: bytes, speaker: str | None = None) -> Utterance:
    """The take as a reference. Its times are the excerpt's, and its arrays are views of `data`."""
    facts, arrays = _unpack(data)
    pattern = Pattern(**{name: arrays[name] for name in _PATTERN}, held=facts["held"])
    vars(pattern)["outline"] = arrays["outline"]
    start, end = facts["span"]
    take = Utterance(start, end, _Excerpt(facts, arrays["track"].data, speaker))
    vars(take).update(pattern=pattern, flaw=facts["flaw"], drawback=facts["drawback"])
    return take


def _around(take: Utterance) -> tuple[float, Track]:
    """When the excerpt starts, and its track. Only features and flaws read `looks`, so they go."""
    track = take.recording.track
    if take.is_imagined:
        return 0.0, replace(track, looks=track.looks[:, :0])
    times = track.times[track.tracked]
    before, after = np.searchsorted(times, [take.start - AROUND_S, take.end + AROUND_S])
    rows = slice(max(before - 1, 0), after + 1)
    first = int(track.tracked[before - 1]) if before else 0
    frames = slice(first, track.tracked[after] + 1 if after < len(times) else None)
    # An even number of steps, so that halves round as they did.
    origin = math.floor(float(track.times[first]) * RATE / 2) * 2 / RATE if first else 0.0
    return origin, Track(
        times=track.times[frames].astype(float) - origin if origin else track.times[frames],
        seen=track.seen[frames],
        dark=track.dark[frames],
        turnover=track.turnover[frames],
        tracked=track.tracked[rows] - first,
        points=track.points[rows],
        looks=track.looks[rows, :0],
        picture_size=track.picture_size,
    )


def _pack(facts: dict[str, Any], arrays: dict[str, Array]) -> bytes:
    """A line of JSON, then the bare arrays. An .npz takes many times as long to open."""
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    parts = [json.dumps([facts, layout]).encode() + b"\n", *(a.tobytes() for a in arrays.values())]
    return b"".join(part.ljust(_aligned(len(part))) for part in parts)


def _unpack(data: bytes) -> tuple[dict[str, Any], dict[str, Array]]:
    at = data.index(b"\n") + 1
    facts, layout = json.loads(data[:at])
    arrays: dict[str, Array] = {}
    for name, (kind, shape) in layout.items():
        arrays[name] = np.ndarray(shape, kind, data, at := _aligned(at))
        at += arrays[name].nbytes
    return facts, arrays


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT
