"""Learns the starter lessons' references. Each is an average of many takes."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lipmodel.arrays import RATE, Array, resample
from lipmodel.face import landmarks, pose
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.imagining import camera
from lipmodel.judge import dtw
from lipmodel.judge.comparison import Comparer, SpokenPattern
from lipmodel.judge.look_alikes import visibility
from lipmodel.recording import Recording, Utterance
from lipmodel.training import synthesis
from lipmodel.training.corpus import CorpusClip, at_most

LESSONS = {
    "numbers": ("Numbers", "zero one two three four five six seven eight nine"),
    "colours": ("Colours", "blue green red white"),
    "everyday": ("Everyday words", "please again now soon"),
}
INDEX = "starters.json"
# These are guesses.
OWN_VOICE_FROM = 30  # clips; speakers with fewer are averaged into one voice
SLOWER = 1.7  # than in GRID's sentences, for a word said alone
REST_S, SENTENCE_STEPS = 0.4, 10  # seconds of rest, and steps of the sentence, either side


def _average(motions: Sequence[Motion], weights: Array | None = None) -> Motion:
    same = zip(*(motion.arrays for motion in motions), strict=True)
    return Motion(*(np.average(arrays, 0, weights).astype(np.float32) for arrays in same))


def _aligned(takes: Sequence[Utterance]) -> list[Motion]:
    """Each take warped to the most typical one's time, with some of its sentence either side."""
    wrapped = [SpokenPattern(take.pattern, take.speaker) for take in takes]
    comparer = Comparer(wrapped, wrapped)
    steps = comparer.steps(wrapped)
    typical = steps[np.einsum("ktf,tf->k", steps, steps.mean(axis=0)).argmax()]
    places = []
    for take, own in zip(takes, steps, strict=True):
        cells = dtw.path(dtw.costs(typical, own[None])[..., 0])
        at = take.pattern.at_ticks(take.pattern.places, comparer.ticks)[cells[:, 1]]
        places.append(np.bincount(cells[:, 0], at) / np.bincount(cells[:, 0]))
    # From ticks back to even time, at the takes' mean pace.
    elapsed = np.mean([at - at[0] for at in places], axis=0)
    even = np.linspace(0, elapsed[-1], round(elapsed[-1]) + 1)
    beyond = np.arange(1, SENTENCE_STEPS + 1)
    return [
        take.recording.motion.at(
            np.concatenate([at[0] - beyond[::-1], np.interp(even, elapsed, at), at[-1] + beyond])
        )
        for take, at in zip(takes, places, strict=True)
    ]


def resting(recordings: list[Recording]) -> Motion:
    """The mean of the clips' last poses, where the lips are closed in them."""
    ends = [r.motion.at(np.array([len(r.motion) - 1])) for r in recordings]
    return _average(ends, np.array([np.exp(-100 * dynamics.opening(e.shapes)[0]) for e in ends]))


def _alone(sentence: Motion, rest: Motion) -> tuple[Motion, int, int]:
    """The word out of its sentence and slowed, between rests; with its first and last step."""
    places = np.arange(SENTENCE_STEPS, len(sentence) - SENTENCE_STEPS)
    word = sentence.at(resample(places, round(len(places) * SLOWER)))
    spoken = [synthesis.glide(rest, word, 0.16), word, synthesis.glide(word, rest, 0.24)]
    pause = synthesis.hold(rest, REST_S)
    whole = synthesis.joined([pause, *spoken, pause])
    return whole, len(pause) + 1, len(whole) - len(pause) - 2


def voices(clips: Sequence[CorpusClip]) -> dict[CorpusClip, str]:
    """Whose voice each clip counts towards."""
    counts = Counter(clip.speaker for clip in clips)
    return {c: c.speaker if counts[c.speaker] >= OWN_VOICE_FROM else "others" for c in clips}


def depths(recordings: dict[CorpusClip, Recording]) -> Array:
    """How far back each landmark lies in the speakers' mean head."""
    heads = [pose.aligned(recordings[clip].track.points[-1]) for clip in at_most(recordings, 1)]
    mean = np.mean(heads, axis=0)[:, 2]
    return np.asarray(mean + mean[landmarks.MIRROR]) / 2


def learn(recordings: dict[CorpusClip, Recording]) -> dict[str, list[Utterance]]:
    """Each word's takes: first the one to show, then each voice's, alone and as in a sentence."""
    clips = at_most(recordings, 150)
    voice_of = voices(clips)
    names = sorted(set(voice_of.values()))
    rests = {n: resting([recordings[c] for c in clips if voice_of[c] == n]) for n in names}
    head = depths(recordings)

    def take(speaker: str, motion: Motion, first: int, last: int) -> Utterance:
        return Recording(camera.track(motion, head), speaker).cut(first / RATE, last / RATE)

    learned = {}
    for text in " ".join(words for _, words in LESSONS.values()).split():
        said = [(clip, word) for clip in clips for word in clip.words if word.text == text]
        motions = _aligned([recordings[clip].cut(word.start, word.end) for clip, word in said])
        by_voice = {
            name: _average(own)
            for name in names
            if (own := [m for m, (c, _) in zip(motions, said, strict=True) if voice_of[c] == name])
        }
        everyone = _average(list(by_voice.values())), _average([rests[n] for n in by_voice])
        takes = [take("average", *_alone(*everyone))]
        for name, motion in by_voice.items():
            takes.append(take(f"voice {names.index(name) + 1}", *_alone(motion, rests[name])))
            in_sentence = f"voice {names.index(name) + 1} in a sentence"
            takes.append(
                take(in_sentence, motion, SENTENCE_STEPS, len(motion) - SENTENCE_STEPS - 1)
            )
        learned[text] = takes
    return learned


def write(learned: dict[str, list[Utterance]], folder: Path) -> None:
    """Save the lessons in `folder`, numbers in order and else the most visible words first."""
    (folder / "starters").mkdir(parents=True, exist_ok=True)
    shows = {text: visibility(takes) for text, takes in learned.items()}

    def entry(text: str) -> dict[str, Any]:
        takes = []
        for index, take in enumerate(learned[text]):
            name = f"starters/{text}-{index}.npz"
            (folder / name).write_bytes(take.recording.to_bytes())
            times = {"start": round(take.start, 2), "end": round(take.end, 2)}
            takes.append({"track": name, "speaker": take.speaker, **times})
        return {"text": text, "visibility": round(shows[text], 2), "takes": takes}

    def in_order(key: str, words: list[str]) -> list[str]:
        return words if key == "numbers" else sorted(words, key=lambda text: -shows[text])

    lessons = [
        {"key": key, "title": title, "words": list(map(entry, in_order(key, words.split())))}
        for key, (title, words) in LESSONS.items()
    ]
    credit = "Averaged from the GRID corpus (Cooke, Barker, Cunningham and Shao, 2006; CC BY 4.0)."
    index = {"language": "en-GB", "credit": credit, "lessons": lessons}
    (folder / INDEX).write_text(json.dumps(index, indent=1) + "\n")


def read(folder: Path) -> dict[str, dict[str, list[Utterance]]]:
    """The references of each lesson that `write` saved."""

    def take(entry: dict[str, Any]) -> Utterance:
        recording = Recording.from_bytes((folder / entry["track"]).read_bytes(), entry["speaker"])
        return recording.cut(entry["start"], entry["end"])

    return {
        lesson["key"]: {word["text"]: list(map(take, word["takes"])) for word in lesson["words"]}
        for lesson in json.loads((folder / INDEX).read_text())["lessons"]
    }
