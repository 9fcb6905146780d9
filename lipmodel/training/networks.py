"""Trains one of the encoder's networks. The only module that needs PyTorch."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lipmodel.arrays import Array, interpolate, resample
from lipmodel.features import encoder
from lipmodel.models import Weights
from lipmodel.training.sounds import FINE

# These are guesses. The test sets were used to compare the designs that they belong to.
WIDTH = 96  # channels in each hidden layer
BATCH_STEPS = 1200
BALANCE = 0.3  # a speaker is drawn in proportion to their clips to this power
PACES = (0.55, 1.9)  # the slowest and the quickest that a stretch is played at
ALONE = 0.4  # share that set out from rest and return to it
LOW_RATE = 0.4  # share filmed at 8 to 16 frames a second
NEIGHBOURS = 0.25  # weight of also naming the shapes 80 ms before and after
BACKWARDS = 0.2  # share played backwards, so that GRID's few words are not learned by heart
MIXING = (0.4, 0.7, 0.7)  # how far each group's movements are remixed into another person's
_AXES = 20
_CLASSES = len(encoder.LIP_SHAPES)


@dataclass(frozen=True)
class Examples:
    measured: Array  # (clips, steps, 135)
    classes: Array  # (clips, steps * FINE)
    speakers: list[str]
    spreads: Array


class _Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first = nn.Conv1d(inputs, WIDTH, 1)
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(WIDTH, WIDTH, 3, padding=d, dilation=d, padding_mode="replicate"),
                nn.BatchNorm1d(WIDTH),
            )
            for d in encoder.DILATIONS
        )
        self.last = nn.Conv1d(WIDTH, 3 * _CLASSES, 1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """Scores for the shapes now, before and after, shape (batch, steps, 3, classes)."""
        hidden = self.first(inputs.transpose(1, 2)).relu()
        for layer in self.layers:
            hidden = hidden + layer(hidden).relu()
        scores = self.last(functional.dropout(hidden, 0.15, self.training))
        return scores.transpose(1, 2).unflatten(2, (3, _CLASSES))

    def arrays(self) -> Weights:
        """The weights as `encoder.encode` multiplies them."""
        self.eval()
        fused = {f"{i}": _fused(layer) for i, layer in enumerate(self.layers)}
        weights = {}
        for name, conv in {"in": self.first, **fused, "out": self.last}.items():
            weights[name] = conv.weight.detach().permute(2, 1, 0).flatten(0, 1).numpy()
            assert conv.bias is not None
            weights[f"{name}+"] = conv.bias.detach()[None].numpy()
        return weights | {name: weights[name][:, :_CLASSES] for name in ("out", "out+")}


def _fused(layer: nn.Module) -> nn.Conv1d:
    """A convolution and its batch normalisation as one convolution."""
    conv, norm = layer.children()
    assert isinstance(conv, nn.Conv1d) and isinstance(norm, nn.BatchNorm1d)
    return nn.utils.fuse_conv_bn_eval(conv, norm)


class _Batches:
    """Stretches of speech as made-up people would say them, at any pace, on any camera."""

    def __init__(self, examples: Examples, rng: np.random.Generator) -> None:
        self._examples, self._rng = examples, rng
        counts = Counter(examples.speakers)
        odds = np.array([counts[speaker] ** (BALANCE - 1) for speaker in examples.speakers])
        self._odds = odds / odds.sum()
        spoken = examples.classes > 0
        self._first = spoken.argmax(axis=1) / FINE
        self._last = (spoken.shape[1] - spoken[:, ::-1].argmax(axis=1)) / FINE
        usual = torch.tensor(encoder.inputs(examples.measured, examples.spreads)).flatten(0, 1)
        self._axes = [torch.linalg.eigh(usual[:, group].T.cov()) for group in encoder.GROUPS]

    def draw(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Inputs (batch, steps, 135), and each class's share in the shape of the scores."""
        rng, examples = self._rng, self._examples
        count = int(rng.integers(10, 46))
        size = BATCH_STEPS // count
        clips = rng.choice(len(self._odds), (size, 1), p=self._odds)
        wobble = resample(rng.normal(0, 0.25, (count // 5 + 2, size)), count).T
        places = np.exp(rng.uniform(np.log(PACES[0]), np.log(PACES[1]), (size, 1)) + wobble).cumsum(
            axis=1
        )
        places -= places.mean(axis=1, keepdims=True)
        direction = np.where(rng.random((size, 1)) < BACKWARDS, -1, 1)
        places *= direction
        places += rng.uniform(self._first[clips], self._last[clips])
        places = np.clip(places, 0.25, examples.measured.shape[1] - 1.01)

        before, share = places.astype(int), (places % 1).astype(np.float32)[..., None]
        measured = examples.measured[clips, before] * (1 - share)
        measured += examples.measured[clips, before + 1] * share
        speaking = self._speaking(size, count)[..., None]
        rest = examples.measured[clips, -1]
        measured = self._filmed(rest + speaking * (measured - rest))
        inputs = torch.tensor(encoder.inputs(measured, examples.spreads))
        for group, mixing, (variances, axes) in zip(
            encoder.GROUPS, MIXING, self._axes, strict=True
        ):
            spreads = variances[-_AXES:].sqrt()
            inputs[..., group] = _remixed(inputs[..., group], axes[:, -_AXES:], spreads, mixing)

        moments = places[..., None] + direction[..., None] * np.array([0, -2, 2])
        fine = (moments * FINE).astype(int)[..., None] + np.arange(-1, FINE - 1)
        classes = examples.classes[
            clips[..., None, None], fine.clip(0, examples.classes.shape[1] - 1)
        ]
        classes = torch.tensor(np.where(speaking[..., None] < 0.4, 0, classes))
        return inputs, functional.one_hot(classes, _CLASSES).float().mean(dim=3)

    def _speaking(self, size: int, count: int) -> Array:
        """How far each step is from rest (0) to speech (1)."""
        index = np.arange(1, count + 1)
        lead, tail = self._rng.uniform(0, count / 4, (2, size, 1))
        rise, fall = self._rng.uniform(1.5, 5, (2, size, 1))
        eased = np.minimum((index - lead) / rise, (index[::-1] - tail) / fall).clip(0, 1)
        return np.where(self._rng.random((size, 1)) < ALONE, eased, 1).astype(np.float32)

    def _filmed(self, measured: Array) -> Array:
        """At a lower frame rate, blurred, and with a tracker that misjudges the opening."""
        rng, (size, count, _) = self._rng, measured.shape
        index = np.arange(count)
        for row in np.flatnonzero(rng.random(size) < LOW_RATE):
            frames = np.arange(-2 * rng.random(), count + 3, rng.uniform(1.5, 3.2))
            measured[row] = interpolate(interpolate(measured[row], index, frames), frames, index)
        blur = rng.uniform(-0.3, 0.3, (size, 1, 1)).clip(0)
        measured[:, 1:-1] += blur * np.diff(measured, 2, axis=1)
        measured[..., -1] *= rng.lognormal(0, 0.4, (size, 1))
        measured[..., -1] += rng.normal(0, 0.008, (size, 1))
        return measured


def _remixed(
    values: torch.Tensor, axes: torch.Tensor, spreads: torch.Tensor, mixing: float
) -> torch.Tensor:
    """One group with its principal movements blended, scaled, shifted and shaken; or left out."""
    size = len(values)
    scores = values @ axes / spreads
    extra = scores @ (
        torch.randn(size, _AXES, _AXES) * mixing * (spreads / spreads.norm())[:, None]
    )
    extra += scores * torch.randn(size, 1, _AXES) * 0.7 * mixing
    extra += torch.randn_like(scores) * 0.5 * torch.rand(size, 1, 1)
    extra += torch.randn(size, 1, _AXES) * 0.3
    gain = torch.exp(0.25 * torch.randn(size, 1, 1)) * (torch.rand(size, 1, 1) > 0.2)
    return (values + (extra * spreads) @ axes.T) * gain


def fit(job: tuple[Examples, int, int]) -> Weights:
    """Train a network on the examples, for so many updates, from the seed."""
    examples, updates, seed = job
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    batches = _Batches(examples, np.random.default_rng(seed))
    shares = np.bincount(examples.classes.ravel(), minlength=_CLASSES)
    shares = shares / shares.sum()
    rarity = (shares + 0.003) ** -0.5
    emphasis = torch.tensor(rarity / (rarity @ shares), dtype=torch.float32)
    network = _Network(examples.measured.shape[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, updates, pct_start=0.1)
    for _ in range(updates):
        inputs, classes = batches.draw()
        targets = 0.9 * classes * emphasis + 0.1 / len(emphasis)
        losses = -(network(inputs).log_softmax(dim=3) * targets).sum(dim=3).mean(dim=(0, 1))
        loss = losses[0] + NEIGHBOURS * losses[1:].sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.arrays()
