"""The listener's training at a tiny size. `scripts/setup-training` installs what it needs."""

import numpy as np
import pytest

from lipmodel import models
from lipmodel.training.listening import pipeline, speech
from lipmodel.training.listening.speech import SaidWord, Saying
from lipmodel.voice import Speech, encoder
from tests import voices

torch = pytest.importorskip("torch", reason="needs the train extra")

from lipmodel.training.listening import network  # noqa: E402

WORDS = {"ma": ("M", "AA"), "pa": ("P", "AA"), "me": ("M", "IY"), "pea": ("P", "IY")}


def sayings():
    """Made-up vowels under the names of words, from five speakers of each set."""
    return [
        Saying(
            collection,
            f"{collection}{speaker}",
            voices.vowel(0.4 + 0.05 * index, 110 + 30 * speaker, 130 + 40 * index),
            (SaidWord(text, symbols, 0, 0.4 + 0.05 * index, 4 if text == "pea" else 10),),
        )
        for collection in network.SHARES
        for speaker in range(5)
        for index, (text, symbols) in enumerate(WORDS.items())
    ]


def test_the_numpy_encoder_gives_pytorchs_beliefs():
    twin = network.Network(encoder.whisper(), torch.float32).eval()
    for name, values in twin.changes.items():
        values.data = torch.tensor(models.load("sounds")[name])
    spectrum = Speech(voices.mama()).spectrum()
    expected = twin(torch.tensor(spectrum)[None])[0].detach().numpy()
    beliefs, _ = encoder.layers(spectrum, encoder.shipped())
    assert beliefs == pytest.approx(expected, abs=0.05)  # the two forms of GELU differ a little
    assert beliefs.std() > 1


def test_the_svms_speakers_are_kept_from_the_encoder():
    taught, unheard = ({s.speaker for s in part} for part in speech.split(sayings()))
    assert len(unheard) == 3 and not taught & unheard


def test_a_tiny_run_makes_models_with_the_shipped_parts(monkeypatch):
    monkeypatch.setattr(network, "BATCH_FRAMES", 280)
    monkeypatch.setattr("lipmodel.training.listening.rooms.TALK_S", 8)
    monkeypatch.setattr(pipeline, "SPELLED", 30)
    monkeypatch.setattr(pipeline, "RECORDED", 24)
    monkeypatch.setattr(pipeline, "SENTENCES", 8)
    monkeypatch.setattr(pipeline, "AXES_FROM", 12)
    taught, unheard = speech.split(sayings())
    changes = pipeline.with_axes(network.fit(taught, seed=0, updates=20), taught)
    assert changes.keys() == models.load("sounds").keys()
    assert np.abs(changes["layers.5.fc2.up"]).max() > 0
    verdicts = pipeline.fit_verdicts(pipeline.play(taught, unheard, changes, seed=0), seed=0)
    for name in (*pipeline.SVMS, "mark"):
        names = f"{name}-features"
        assert verdicts[names].tolist() == models.load("listener")[names].tolist()
