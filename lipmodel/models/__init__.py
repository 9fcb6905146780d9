"""The trained models, as plain arrays. `lipmodel train` rebuilds them.

See docs/contributor/model-card.md.

They were fitted on the GRID corpus (Cooke, Barker, Cunningham and Shao, 2006; CC BY 4.0).
"""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from lipmodel.arrays import Array

FOLDER = Path(__file__).parent
Weights = dict[str, Array]


def single(weights: Weights) -> Weights:
    """The weights in the precision at which they are used."""
    return {key: np.asarray(array, np.float32) for key, array in weights.items()}


@cache
def load(name: str) -> Weights:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return single(arrays)


def save(folder: Path, name: str, weights: Weights) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    kept = {k: v if v.dtype == np.float16 else v.astype(np.float32) for k, v in weights.items()}
    np.savez_compressed(folder / f"{name}.npz", allow_pickle=False, **kept)


@cache
def version() -> str:
    """A name that changes whenever the models do."""
    content = b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.npz")))
    return hashlib.sha256(content).hexdigest()[:12]
