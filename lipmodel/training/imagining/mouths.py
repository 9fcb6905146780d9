"""Learns each sound's length, target and pull from GRID's aligned sentences."""

from collections import Counter
from typing import Any

import numpy as np

from lipmodel.arrays import RATE, Array
from lipmodel.imagining import blending, pacing
from lipmodel.imagining.pacing import Timed
from lipmodel.models import Weights
from lipmodel.phonetics import dictionary
from lipmodel.phonetics.symbols import SYMBOLS, Symbols, unstressed
from lipmodel.recording import Recording
from lipmodel.training import starters
from lipmodel.training.corpus import CorpusClip, at_most
from lipmodel.training.encoders import CLIP_STEPS
from lipmodel.training.sounds import Sounds

# These are guesses.
MOST_CLIPS = 120  # of a speaker
LENGTH_DOUBT = 60  # a sound's own length counts as much as its kind's, after this many examples
OWN_DOUBT = 15  # and a voice's own target as much as everyone's, after this many steps
PULL_DOUBT = 0.002  # how firmly each target's pull is held to that of the others
SILENCE_S = 0.2  # for which the silence either side of a sentence pulls
AROUND_S = 0.16  # of the silence either side of a sentence that is learned from


def fit(
    recordings: dict[CorpusClip, Recording], aligned: dict[CorpusClip, Sounds], updates: int
) -> Weights:
    """What `imagining` reads. The first voice is the mean of the others."""
    clips = at_most((clip for clip in recordings if clip in aligned), MOST_CLIPS)
    sounds = [
        [Timed(name, at / 100, (at + n) / 100) for name, at, n in aligned[clip] if name != "SIL"]
        for clip in clips
    ]
    voices = starters.voices(clips)
    names, counts = sorted(set(voices.values())), Counter(voices.values())
    own = np.array([[voices[clip] == name for clip in clips] for name in names])
    shares = np.array([counts[voices[clip]] ** -0.5 for clip in clips], np.float32)
    motions = [recordings[clip].motion.at(np.arange(CLIP_STEPS)) for clip in clips]
    poses = np.array([blending.pose(motion.shapes, motion.looks) for motion in motions], np.float32)
    times = np.arange(CLIP_STEPS, dtype=np.float32) / RATE
    spoken = np.array(
        [(times > s[0].start - AROUND_S) & (times < s[-1].end + AROUND_S) for s in sounds]
    )
    pulls, blends = _pulls(sounds, times, poses, spoken * shares[:, None], updates)
    targets = np.array(_targets(blends, poses, spoken, shares, own))
    rests = [starters.resting([recordings[c] for c in clips if voices[c] == n]) for n in names]
    resting = np.vstack([blending.pose(rest.shapes, rest.looks) for rest in rests])
    return pulls | {
        "lengths": _lengths(clips, sounds, shares),
        "targets": np.concatenate([targets.mean(axis=0, keepdims=True), targets]),
        "rests": np.concatenate([resting.mean(axis=0, keepdims=True), resting]),
        "depths": starters.depths({clip: recordings[clip] for clip in clips}),
    }


def _words(clip: CorpusClip, sounds: list[Timed]) -> list[Symbols] | None:
    """The sentence's sounds word by word, with their stress. None if they are not as listed."""
    left, found = tuple(sound.symbol for sound in sounds), []
    for word in clip.words:
        ways = dictionary.stressed_ways("zed" if word.text == "z" else word.text)
        fitting = [way for way in ways if unstressed(way) == left[: len(way)]]
        if not fitting:
            return None
        found.append(fitting[0])
        left = left[len(fitting[0]) :]
    return None if left else found


def _lengths(clips: list[CorpusClip], sounds: list[list[Timed]], shares: Array) -> Array:
    """Ridge regression of each sound's log length. A sound that GRID lacks gets its kind's."""
    rows, lengths, counts = [], [], []
    for clip, timed, share in zip(clips, sounds, shares / shares.mean(), strict=True):
        if words := _words(clip, timed):
            rows += list(pacing.features(words))
            lengths += [np.log(sound.end - sound.start) for sound in timed]
            counts += [share] * len(timed)
    weighed = np.array(rows).T * counts
    doubt = np.where(np.arange(len(weighed)) < len(SYMBOLS), LENGTH_DOUBT, 0.1)
    return np.linalg.solve(weighed @ rows + np.diag(doubt), weighed @ lengths)


def _gestures(sounds: list[Timed]) -> tuple[Array, Array]:
    """A sentence's gestures, with those of the silence either side."""
    (targets, spans), first, last = blending.gestures(sounds), sounds[0].start, sounds[-1].end
    silences = np.array([(first - SILENCE_S, first), (last, last + SILENCE_S)], np.float32)
    return np.append(targets, [blending.BEFORE, blending.AFTER]), np.vstack([spans, silences])


def _centred(values: Any, counts: Any) -> Any:
    """Each clip's steps less their mean, which is the light and the tilt of the head."""
    counts = counts[..., None]
    return (values - (values * counts).sum(1)[:, None] / counts.sum(1)[:, None]) * counts**0.5


def _pulls(
    sounds: list[list[Timed]], times: Array, poses: Array, counts: Array, updates: int
) -> tuple[Weights, Array]:
    """The pulls, and each target's share of every step: shape (groups, clips, steps, targets).

    The pulls follow their gradient, and at each update the best targets for them are solved for.
    """
    import torch

    torch.set_num_threads(1)
    found = [_gestures(some) for some in sounds]
    most = max(len(targets) for targets, _ in found)
    targets = torch.tensor(np.array([np.pad(t, (0, most - len(t))) for t, _ in found]))
    far = [np.pad(s, ((0, most - len(s)), (0, 0)), constant_values=50) for _, s in found]
    spans, weight = torch.tensor(np.array(far)), torch.tensor(counts, dtype=torch.float32)
    is_target = torch.nn.functional.one_hot(targets, len(blending.TARGETS)).float()
    seen = _centred(torch.tensor(poses), weight).flatten(0, 1)
    groups = [seen[:, torch.tensor(group == blending.GROUPS)] for group in range(3)]
    groups = [g @ torch.linalg.eigh(g.T @ g)[1][:, -8:] / g.norm() for g in groups]
    common = torch.zeros(5, 3, requires_grad=True)
    own = torch.zeros(4, len(blending.TARGETS), 3, requires_grad=True)
    optimiser = torch.optim.Adam([common, own], 0.1)
    for _ in range(updates):
        strength, lead, before, after = common[:4, None] + own
        pulls = {
            "strength": 2 * strength,
            "lead": 0.03 * lead,
            "before": 0.04 * before.exp(),
            "after": 0.04 * after.exp(),
            "fading": 2 * common[4].exp(),
        }
        shares = blending.log_pulls(torch.tensor(times), targets, spans, pulls).softmax(dim=2)
        blends = shares.permute(3, 0, 1, 2) @ is_target
        loss = PULL_DOUBT * (own**2).mean(dim=2).sum()
        for blend, values in zip(blends, groups, strict=True):
            blend = _centred(blend, weight).flatten(0, 1)
            gram = blend.T @ blend + float(counts.max()) * OWN_DOUBT * torch.eye(blend.shape[1])
            best = torch.linalg.solve(gram, blend.T @ values)
            loss = loss - (best * (blend.T @ values)).sum()  # the share that is explained
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return {name: v.detach().numpy() for name, v in pulls.items()}, blends.detach().numpy()


def _targets(blends: Array, poses: Array, spoken: Array, shares: Array, own: Array) -> list[Array]:
    """Each voice's targets, shape (targets, values). `own` flags the clips of each voice."""

    def solved(clips: Array, counts: Array, usual: Array) -> Array:
        found = usual.copy()
        for group, blend in enumerate(blends[:, clips]):
            columns = group == blending.GROUPS
            left = poses[clips][..., columns] - blend @ usual[:, columns]
            x, y = (np.vstack(_centred(values, counts[clips])) for values in (blend, left))
            change = np.linalg.solve(x.T @ x + OWN_DOUBT * np.eye(x.shape[1]), x.T @ y)
            found[:, columns] += change + (left - blend @ change)[spoken[clips]].mean(axis=0)
        return found

    nothing = np.zeros((blends.shape[-1], poses.shape[-1]))
    everyone = solved(np.ones(len(poses), bool), spoken * shares[:, None] / shares.mean(), nothing)
    return [solved(clips, spoken, everyone) for clips in own]
