"""Adapts Whisper's encoder to name sounds, by CTC (Graves et al., 2006). It needs PyTorch."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import trange

from lipmodel.models import Weights
from lipmodel.phonetics.symbols import NUMBERS
from lipmodel.training.listening import rooms
from lipmodel.training.listening.speech import Saying
from lipmodel.voice import encoder, spectrum

RANK = 32
FIRST_ADAPTED = 1  # layers before it stay as they are, which saves time
UPDATES = 3000
BATCH_FRAMES = 2800
RATE = 1.5e-3
LENGTHS = (70, 100, 140, 200, 280)  # of a batch's examples, in frames; few, so kernels are reused
SHARES = {"words": 0.33, "synthetic": 0.22, "sentences": 0.37, "grid": 0.08}  # of examples
LEAST_MARK = 8.5  # words with lower marks would teach it to hear what was meant
_MATRICES = ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj")


class Network(nn.Module):
    """The twin of `encoder.layers`, for batches."""

    def __init__(self, whisper: Weights, dtype: torch.dtype) -> None:
        super().__init__()
        self._dtype = dtype
        self._fixed = {name: torch.tensor(values).to(dtype) for name, values in whisper.items()}
        width = len(whisper["layer_norm.bias"])
        changes = {
            "sounds.weight": torch.randn(len(NUMBERS), width) * 0.01,
            "sounds.bias": torch.zeros(len(NUMBERS)),
        }
        for index in range(FIRST_ADAPTED, encoder.LAYERS):
            for name in (f"layers.{index}.{matrix}" for matrix in (*_MATRICES, "fc1", "fc2")):
                rows, columns = whisper[f"{name}.weight"].shape
                changes[f"{name}.down"] = torch.randn(RANK, columns) * 0.5 / columns**0.5
                changes[f"{name}.up"] = torch.zeros(rows, RANK)
        self.changes = {name: nn.Parameter(values) for name, values in changes.items()}

    def _linear(self, name: str, values: torch.Tensor) -> torch.Tensor:
        fixed = self._fixed
        result = functional.linear(values, fixed[f"{name}.weight"], fixed.get(f"{name}.bias"))
        if f"{name}.up" not in self.changes:
            return result
        up, down = (self.changes[f"{name}.{part}"].to(self._dtype) for part in ("up", "down"))
        return torch.addmm(result, values @ down.T, up.T)

    def _normed(self, name: str, values: torch.Tensor) -> torch.Tensor:
        scale, shift = self._fixed[f"{name}.weight"], self._fixed[f"{name}.bias"]
        return functional.layer_norm(values, scale.shape, scale, shift)

    def forward(self, spectra: torch.Tensor) -> torch.Tensor:
        """Beliefs (batch, steps, symbols) from spectra (batch, frames, bands)."""
        values, size = spectra.to(self._dtype), len(spectra)
        for name, stride in (("conv1", 1), ("conv2", 2)):
            threes = functional.pad(values, (0, 0, 1, 1)).unfold(1, 3, stride).flatten(2)
            values = functional.gelu(self._linear(name, threes))
        values = (values + self._fixed["embed_positions.weight"][: values.shape[1]]).flatten(0, 1)
        for layer in (f"layers.{index}" for index in range(encoder.LAYERS)):
            ready = self._normed(f"{layer}.self_attn_layer_norm", values)
            queries, keys, carried = (
                self._linear(f"{layer}.{name}", ready)
                .view(size, len(values) // size, encoder.HEADS, -1)
                .transpose(1, 2)
                .float()
                for name in _MATRICES[:3]
            )
            # Written out, because PyTorch's own attention is slow on such short sequences.
            shares = (queries @ keys.transpose(2, 3) * queries.shape[3] ** -0.5).softmax(dim=3)
            attended = (shares @ carried).transpose(1, 2).to(self._dtype).reshape(values.shape)
            values = values + self._linear(f"{layer}.{_MATRICES[3]}", attended)
            wide = self._linear(f"{layer}.fc1", self._normed(f"{layer}.final_layer_norm", values))
            values = values + self._linear(f"{layer}.fc2", functional.gelu(wide))
        last = functional.dropout(self._normed("layer_norm", values).float(), 0.1, self.training)
        scores = last @ self.changes["sounds.weight"].T + self.changes["sounds.bias"]
        return scores.log_softmax(dim=1).unflatten(0, (size, -1))

    def arrays(self) -> Weights:
        """The changes, as `encoder.adapted` takes them."""
        return {name: values.detach().half().numpy() for name, values in self.changes.items()}


class _Batches:
    """Words and runs of words, each in a new voice and room, gathered by length."""

    def __init__(self, sayings: Sequence[Saying], rng: np.random.Generator) -> None:
        self._rng, self._rooms = rng, rooms.Rooms(sayings, rng)
        self._sets = [[s for s in sayings if s.collection == name] for name in SHARES]
        self._waiting: dict[int, list[tuple[np.ndarray, list[int]]]] = defaultdict(list)

    def draw(self) -> tuple[torch.Tensor, list[list[int]]]:
        rng = self._rng
        while True:
            saying = self._saying()
            samples = rooms.voiced_as_another(saying, rng)
            slowness = np.exp(rng.triangular(-0.3, 0.05, 0.65))
            needed = len(samples) / spectrum.HOP * slowness + rng.uniform(5, 30)
            frames = next((length for length in LENGTHS if length >= needed), None)
            if frames is None or min(word.mark for word in saying.words) < LEAST_MARK:
                continue
            sound = self._rooms.heard(samples, int(frames / slowness * spectrum.HOP))
            mel = spectrum.log_mel(rooms.paced(spectrum.power(sound), frames, rng))
            self._waiting[frames].append((mel, [NUMBERS[symbol] for symbol in saying.symbols]))
            if len(self._waiting[frames]) == BATCH_FRAMES // frames:
                spectra, labels = zip(*self._waiting.pop(frames), strict=True)
                return torch.tensor(np.array(spectra)), list(labels)

    def _saying(self) -> Saying:
        rng = self._rng
        sayings = self._sets[rng.choice(len(SHARES), p=list(SHARES.values()))]
        saying = sayings[rng.integers(len(sayings))]
        if saying.collection not in ("sentences", "grid"):
            return saying
        count = min(rng.choice([1, 1, 2, 3, 4, 6]), len(saying.words))
        first = int(rng.integers(len(saying.words) - count + 1))
        part = saying.part(first, first + count)
        return part if len(part.samples) > 3200 else saying  # a clipped "the" says nothing


def fit(sayings: Sequence[Saying], seed: int, updates: int = UPDATES) -> Weights:
    """The changes to Whisper's encoder."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    has_fast_halves = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    network = Network(encoder.whisper(), torch.bfloat16 if has_fast_halves else torch.float32)
    batches = _Batches(sayings, np.random.default_rng(seed))
    parameters = list(network.changes.values())
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, updates, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for _ in (bar := trange(updates, desc="Learning sounds", disable=None)):
        spectra, labels = batches.draw()
        beliefs = network(spectra).transpose(0, 1)
        loss = functional.ctc_loss(
            beliefs,
            torch.tensor([number for label in labels for number in label]),
            torch.tensor([len(beliefs)] * len(labels)),
            torch.tensor([len(label) for label in labels]),
            zero_infinity=True,
        )
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        bar.set_postfix(loss=loss.item(), refresh=False)
    return network.arrays()
