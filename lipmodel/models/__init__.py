"""The trained models, as plain arrays. `lipmodel train` and `train-listener` rebuild them.

They were fitted on the GRID corpus (Cooke, Barker, Cunningham and Shao, 2006; CC BY 4.0). Those for
sound also learned from speechocean762 (Zhang and others, 2021) and the English Consistent Confusion
Corpus (University of Sheffield; CC BY 4.0). See model-card.md and listener.md in docs/contributor.
"""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from lipmodel.arrays import Array

FOLDER = Path(__file__).parent
Weights = dict[str, Array]

# These two numbers stand for the code in MODEL_VERSION. A hash of the source would not do: a new
# version makes each school's server work through its stored tracks again, for a comment as for a
# fix. tests/lipmodel/test_golden.py fails when results change and these do not.
TRACKING_REVISION = 1  # raise it when the same video gives another track; it names the track cache
REVISION = 10  # raise it when the same tracks give other utterances, verdicts or hints


def _version() -> str:
    digest = hashlib.sha256(f"{TRACKING_REVISION}.{REVISION}".encode())
    for path in sorted(FOLDER.glob("*.npz")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


MODEL_VERSION = _version()
"""A name that changes whenever the weights, or the code that a verdict depends on, do."""


def single(weights: Weights) -> Weights:
    """The weights in single precision, in which they are used. Arrays of names stay as they are."""
    return {
        key: array if array.dtype.kind == "U" else np.asarray(array, np.float32)
        for key, array in weights.items()
    }


@cache
def load(name: str) -> Weights:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return single(arrays)


def save(folder: Path, name: str, weights: Weights) -> None:
    """Write the weights in single precision, or in half where they are given so."""
    folder.mkdir(parents=True, exist_ok=True)
    halves = {key: array for key, array in weights.items() if array.dtype == np.float16}
    np.savez_compressed(folder / f"{name}.npz", allow_pickle=False, **single(weights) | halves)
