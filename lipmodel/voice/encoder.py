"""Whisper's encoder, adapted to name the sounds of speech. With no decoder, it guesses no word.

The pretrained weights come from the hub. The package holds only low-rank changes to them (Hu et
al., 2021) and the layers that read the result.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from safetensors import SafetensorError, safe_open
from scipy import special

from lipmodel import models
from lipmodel.arrays import Array
from lipmodel.errors import BadModel
from lipmodel.models import Weights, pretrained

STEP_S = 0.02
LAYERS, HEADS = 6, 8  # whisper-base's
COMPARED_LAYERS = (2, 3, 4)  # whose outputs, counted from 0, make the features
MOST_FRAMES = 1000  # 10 s are encoded at once, since attention grows with the square
_PREFIX = "model.encoder."


@dataclass(frozen=True, eq=False)
class Encoding:
    """A row every STEP_S seconds."""

    beliefs: Array  # (steps, 1 + len(SYMBOLS)) log probabilities; column 0 is "no new sound"
    features: Array  # (steps, features), for comparing with recordings in any language


def encode(spectrum: Array, weights: Weights) -> Encoding:
    """The encoding of a `log_mel` spectrum."""
    parts = np.array_split(spectrum, len(spectrum) // MOST_FRAMES + 1)
    beliefs, hidden = zip(*(layers(part, weights) for part in parts), strict=True)
    features = (np.vstack(hidden) - weights["features-mean"]) @ weights["features-axes"]
    return Encoding(np.vstack(beliefs), features)


def layers(spectrum: Array, weights: Weights) -> tuple[Array, Array]:
    """The beliefs, and the COMPARED_LAYERS side by side."""

    def linear(name: str, values: Array) -> Array:
        return np.asarray(values @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0))

    def normed(name: str, values: Array) -> Array:
        return np.asarray(_standard(values) * weights[f"{name}.weight"] + weights[f"{name}.bias"])

    values = _gelu(linear("conv1", _threes(spectrum)))
    values = _gelu(linear("conv2", _threes(values)[::2]))
    values += weights["embed_positions.weight"][: len(values)]
    compared = []
    for index in range(LAYERS):
        layer = f"layers.{index}"
        ready = normed(f"{layer}.self_attn_layer_norm", values)
        attended = _attend(*(linear(f"{layer}.self_attn.{part}_proj", ready) for part in "qkv"))
        values += linear(f"{layer}.self_attn.out_proj", attended)
        ready = normed(f"{layer}.final_layer_norm", values)
        values += linear(f"{layer}.fc2", _gelu(linear(f"{layer}.fc1", ready)))
        if index in COMPARED_LAYERS:
            compared.append(_standard(values))
    scores = linear("sounds", normed("layer_norm", values))
    return special.log_softmax(scores, axis=1), np.hstack(compared)


def _threes(values: Array) -> Array:
    """Each step with its two neighbours, laid out as a convolution's weights are."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(values, ((1, 1), (0, 0))), 3, axis=0)
    return around.reshape(len(values), -1)


def _standard(values: Array) -> Array:
    centred = values - values.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.sqrt(np.mean(centred**2, axis=1, keepdims=True) + 1e-5))


def _gelu(values: Array) -> Array:
    """The tanh form (Hendrycks and Gimpel, 2016), which is several times quicker than erf."""
    return np.asarray(
        0.5 * values * (1 + np.tanh(values * (0.7978846 + 0.0356774 * values * values)))
    )


def _attend(*projections: Array) -> Array:
    queries, keys, values = (p.reshape(len(p), HEADS, -1).swapaxes(0, 1) for p in projections)
    shares = special.softmax(queries @ keys.swapaxes(1, 2) * queries.shape[2] ** -0.5, axis=2)
    return np.asarray((shares @ values).swapaxes(0, 1).reshape(projections[0].shape))


def whisper() -> Weights:
    """The pretrained encoder. Raises ModelMissing or BadModel."""
    weights = {}
    try:
        with safe_open(pretrained.SPEECH_ENCODER.require(), "numpy") as file:
            for name in filter(lambda name: name.startswith(_PREFIX), file.keys()):
                values = file.get_tensor(name)
                flat = values.reshape(len(values), -1) if values.ndim == 3 else values
                weights[name.removeprefix(_PREFIX)] = flat
    except SafetensorError as error:
        raise BadModel from error
    return weights


def adapted(changes: Weights) -> Weights:
    """Whisper's weights with `changes`: NAME.up @ NAME.down is added, and the others replace."""
    weights = whisper()
    for name, values in changes.items():
        if name.endswith(".up"):
            stem = name.removesuffix(".up")
            weights[f"{stem}.weight"] += values @ changes[f"{stem}.down"]
        elif not name.endswith(".down"):
            weights[name] = values
    return weights


@cache
def shipped() -> Weights:
    return adapted(models.load("sounds"))
