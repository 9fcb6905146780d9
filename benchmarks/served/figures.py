"""From finished takes to the times that the benchmarks report."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import lipmodel
from benchmarks.served import school
from benchmarks.served.words import Pictures


@dataclass(frozen=True)
class Timed:
    from_last_picture: float
    from_rest: float
    used: Pictures


def timed(pictures: Pictures, verdict: dict[str, Any], answered: float) -> Timed:
    """`answered` is on the pictures' clock."""
    rest = verdict["origin"] + school.end_of_word(verdict["attempt"])
    used = _up_to_the_end(tuple(pictures))
    return Timed(answered - used[-1][0], answered - rest, used)


@cache
def _up_to_the_end(pictures: tuple[tuple[float, bytes], ...]) -> Pictures:
    """The same pictures end a take here as on the server."""
    take, used = lipmodel.LiveTake(), []
    for at, jpeg in pictures:
        if take.phase != "ended":
            take.feed(lipmodel.decode_picture(jpeg, at))
            used.append((at, jpeg))
    return used


def spread(name: str, values: Sequence[float], scale: float = 1000, digits: int = 0) -> None:
    found = scale * np.percentile(values, [50, 95, 100])
    print(f"  {name:<52}", *(f"{value:>8.{digits}f}" for value in found))


def heading(title: str) -> None:
    print(f"{title:<54}", *(f"{name:>8}" for name in ("median", "p95", "largest")))
