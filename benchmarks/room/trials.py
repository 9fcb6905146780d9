"""Which attempts are spoiled, what they are judged against, and a cache of their lip tracks."""

import hashlib
import inspect
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import lipmodel
from benchmarks.room import footage
from benchmarks.room.footage import Footage
from benchmarks.room.scenes import Scene
from lipmodel import Recording, Utterance
from lipmodel.training.corpus import CorpusClip

Recordings = dict[CorpusClip, Recording]
Lesson = dict[str, list[Utterance]]

REFERENCES, WORDS = 5, 8  # at most, in a lesson
_REPEATED = ("miracl", "javanese")  # the sets in which several people say the same words


@dataclass(frozen=True)
class Trial:
    clip: CorpusClip
    neighbour: CorpusClip  # for the scenes with a second person
    is_live: bool
    lesson: Lesson
    wrong_word: str
    other_words: list[CorpusClip]  # of the lesson, by the same person

    @property
    def word(self) -> str:
        return _text(self.clip)


def _text(clip: CorpusClip) -> str:
    return " ".join(word.text for word in clip.words)


def trials(recordings: Recordings, count: int, *, tuning: bool) -> Iterator[Trial]:
    """`count` attempts from each set, its speakers in turn; every other one is a live take."""
    sets: dict[str, dict[str, list[CorpusClip]]] = defaultdict(lambda: defaultdict(list))
    for clip, recording in recordings.items():
        if clip.is_for_training == tuning and recording.utterances:
            sets[clip.collection][clip.speaker].append(clip)
    everyone = [clips[-1] for speakers in sets.values() for clips in speakers.values()]
    for name, speakers in sets.items():
        for turn, speaker in enumerate(islice(cycle(speakers), count)):
            rng, own = random.Random(f"{name} {turn}"), speakers[speaker]
            lap = turn // len(speakers)
            clip, teacher = own[lap % len(own)], speaker
            if name in _REPEATED:
                teacher = rng.choice([other for other in speakers if other != speaker])
            taught: Lesson = defaultdict(list)
            for each in speakers[teacher]:
                taught[_text(each)].append(recordings[each].cut())
            if _text(clip) not in taught:
                continue
            # Of the minimal pairs, most that rhyme or begin alike look the same.
            rivals = [w for w in taught if w != _text(clip)]
            if name == "minimal-pairs":
                rivals = [w for w in rivals if (w[0] in "dg") != (_text(clip)[0] in "dg")]
            rivals = rng.sample(rivals, min(len(rivals), WORDS - 1))
            neighbour = rng.choice([other for other in everyone if other.speaker != speaker])
            if not rivals:  # some training speakers have one clip
                rivals, taught[_text(neighbour)] = [_text(neighbour)], [recordings[neighbour].cut()]
            lesson = {word: taught[word][:REFERENCES] for word in [_text(clip), *rivals]}
            others = list({_text(c): c for c in own if _text(c) in rivals[1:]}.values())[:2]
            is_live = (lap + turn % len(speakers)) % 2 == 1
            yield Trial(clip, neighbour, is_live, lesson, rivals[0], others)


filmed = lru_cache(4)(Footage.of)


def spoiled(trial: Trial, scene: Scene, recordings: Recordings, cache: Path) -> Recording | str:
    """The attempt's recording with the scene's accident, or the code of why there is none."""
    name = f"{trial.clip.path.name} {trial.clip.speaker} {trial.is_live}"
    kept = cache / hashlib.sha256((name + inspect.getsource(scene)).encode()).hexdigest()
    if not kept.exists():
        take, other = (filmed(c.path, recordings[c]) for c in (trial.clip, trial.neighbour))
        take = replace(
            take, other_words=lambda: [filmed(c.path, recordings[c]) for c in trial.other_words]
        )
        take = scene(take, other, np.random.default_rng(zlib.crc32(name.encode())))
        try:
            live = trial.is_live and footage.as_live_take(take, phrase=" " in trial.word)
            kept.write_bytes((live or footage.as_file(take)).to_bytes())
        except lipmodel.LipModelError as error:
            kept.write_text(error.code)
    data = kept.read_bytes()
    return data.decode() if data.isascii() else Recording.from_bytes(data, "learner")
