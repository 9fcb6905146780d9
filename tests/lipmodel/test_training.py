"""Training from end to end at a tiny size. `scripts/setup-training` installs what it needs."""

from pathlib import Path

import numpy as np
import pytest

import lipmodel
from lipmodel import models
from lipmodel.arrays import runs
from lipmodel.features import encoder
from lipmodel.imagining import camera
from lipmodel.training import corpus, pipeline, sounds, starters, synthesis
from tests import faces
from tests.lipmodel import footage

torch = pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("pocketsphinx", reason="needs the train extra")

from lipmodel.training import networks  # noqa: E402

TINY = pipeline.Effort(
    networks=1,
    fold_networks=1,
    updates=30,
    background_words=12,
    jobs=1,
    lessons=1,
    pull_updates=5,
    cohort=4,
    typed_lessons=3,
)
SPEAKERS, SENTENCES, SENTENCE_WORDS = 5, 6, 6


def test_the_numpy_encoder_gives_pytorchs_scores():
    torch.manual_seed(0)
    measured = encoder.measurements(footage.word("a").motion)
    spreads = models.load("encoder")["spreads"]
    inputs = torch.tensor(encoder.inputs(measured, spreads))[None]
    network = networks._Network(inputs.shape[2])
    for _ in range(20):  # so that batch normalisation has something to fold into the weights
        network(3 * inputs + torch.randn_like(inputs))
    weights = {name: array[None] for name, array in network.arrays().items()}
    expected = network(inputs)[0, :, 0].detach().numpy()
    scores, _ = encoder.encode(measured, weights | {"spreads": spreads})
    assert scores == pytest.approx(expected - expected.mean(axis=1, keepdims=True), abs=1e-4)
    assert scores.std() > 0.1


def tiny_corpus():
    """Sentences of the starter lessons' words, with each word's sounds spread evenly over it."""
    lessons = starters.read(Path(__file__).parents[2] / "fixtures")
    takes = {text: some for lesson in lessons.values() for text, some in lesson.items()}
    texts = sorted(takes)
    depths = takes["one"][0].recording.track.points[0, :, 2] / camera.SIZE
    recordings, labels, rng = {}, {}, np.random.default_rng(0)
    for speaker in range(SPEAKERS):
        order = np.concatenate([rng.permutation(texts), rng.permutation(texts)])
        for index, sentence in enumerate(order.reshape(SENTENCES, SENTENCE_WORDS).tolist()):
            rest = synthesis.hold(takes["one"][0].recording.motion, 0.4)
            # Every second take, from the third on, is one voice's word as in a sentence.
            parts = [rest, *(takes[t][2::2][speaker % 3].motion for t in sentence), rest]
            edges = np.cumsum([len(part) for part in parts])[:-1].tolist()
            words, spoken = [], []
            for text, start, stop in zip(sentence, edges, edges[1:], strict=False):
                words.append(corpus.TimedWord(text, start / 25, stop / 25))
                symbols = [sound.symbol for sound in lipmodel.sounds(text, "en")]
                length = 4 * (stop - start) // len(symbols)
                spoken += [(s, 4 * start + i * length, length) for i, s in enumerate(symbols)]
            clip = corpus.CorpusClip("grid", f"p{speaker}", Path(f"{index}.mp4"), tuple(words))
            track = camera.track(synthesis.joined(parts), depths)
            recordings[clip] = lipmodel.Recording(track, clip.speaker)
            labels[clip] = spoken
    return recordings, labels


def test_a_tiny_run_makes_models_that_tell_words_apart(tmp_path, monkeypatch):
    shipped = {
        name: set(models.load(name)) for name in ("segmenter", "encoder", "judge", "imagination")
    }
    for name, weights in pipeline.fit(*tiny_corpus(), TINY, seed=0).items():
        models.save(tmp_path, name, weights)
    trained = {path.stem: models.single(dict(np.load(path))) for path in tmp_path.glob("*.npz")}
    assert {name: set(weights) for name, weights in trained.items()} == shipped

    tracks = [footage.word(name).recording.track for name in "ab"]
    monkeypatch.setattr(models, "load", trained.__getitem__)
    a, b = (lipmodel.Recording(track).cut() for track in tracks)
    assert (a.start, a.end) == pytest.approx(faces.SPEECH, abs=0.25)
    judge = lipmodel.Judge({"a": [a], "b": [b]})
    again = footage.slowed(a.recording, 1.3).cut()
    assert judge.verdict(again, "a").probability > 0.5 > judge.verdict(again, "b").probability


def test_a_corpus_video_is_tracked_once(tmp_path, monkeypatch):
    video = faces.write(tmp_path / "a.mp4", faces.talking("a"))
    clip = corpus.CorpusClip("grid", "s1", video, ())
    first = corpus.recordings([clip], tmp_path / "cache")[clip]
    monkeypatch.delattr(corpus, "in_parallel")
    assert corpus.recordings([clip], tmp_path / "cache")[clip].to_bytes() == first.to_bytes()
    assert len(first.utterances) == 1


def test_the_aligner_finds_the_closure_that_begins_bin(tmp_path):
    clip = next(c for c in corpus.for_training(faces.corpus()) if c.words[0].text == "bin")
    classes = sounds.labels([clip], tmp_path)[clip]
    (_, release), *_ = runs(classes == list(encoder.LIP_SHAPES).index("p"))
    assert clip.words[0].start < release / 100 < clip.words[0].end
