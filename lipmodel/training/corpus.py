"""A folder of labelled recordings, and a cache of their lip tracks."""

import csv
import hashlib
import multiprocessing
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits
from tqdm import tqdm

import lipmodel
from lipmodel.errors import BadRequest, LipModelError
from lipmodel.models import TRACKING_REVISION

TEST_SPEAKERS = frozenset({"s5", "s30", "s34"})
MOST_CLIPS = 400  # a speaker, since more of one face teaches the models that face; a guess
_COLUMNS = ("set", "speaker", "file", "text", "start_s", "end_s")

Result = TypeVar("Result")


@dataclass(frozen=True)
class TimedWord:
    text: str
    start: float | None  # None for the whole clip
    end: float | None


@dataclass(frozen=True)
class CorpusClip:
    collection: str
    speaker: str
    path: Path
    words: tuple[TimedWord, ...]

    @property
    def is_for_training(self) -> bool:
        return self.collection == "grid" and self.speaker not in TEST_SPEAKERS


def listed(folder: Path) -> list[CorpusClip]:
    """The clips of `folder`/index.csv, in its order."""
    words: dict[tuple[str, str, str], list[TimedWord]] = defaultdict(list)
    try:
        with (folder / "index.csv").open(newline="", encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                collection, speaker, name, text, *times = (row[column] for column in _COLUMNS)
                start, end = (float(time) if time else None for time in times)
                words[collection, speaker, name].append(TimedWord(text, start, end))
    except OSError as error:
        raise BadRequest(f"{error.filename} cannot be read: {error.strerror}.") from error
    except (KeyError, ValueError) as error:
        raise BadRequest(
            f"index.csv needs the columns {', '.join(_COLUMNS)}, with times in seconds ({error})."
        ) from error
    clips = []
    for (collection, speaker, name), spoken in words.items():
        if not (folder / name).is_file():
            raise BadRequest(f"index.csv lists {name}, which is not in {folder}.")
        clips.append(CorpusClip(collection, speaker, folder / name, (*spoken,)))
    return clips


def read(folder: Path) -> list[CorpusClip]:
    """At most MOST_CLIPS of each speaker's clips, in a fixed random order."""
    speakers: dict[tuple[str, str], list[CorpusClip]] = defaultdict(list)
    for clip in sorted(listed(folder), key=lambda c: (c.collection, c.speaker, str(c.path))):
        speakers[clip.collection, clip.speaker].append(clip)
    return [
        clip
        for clips in speakers.values()
        for clip in random.Random(0).sample(clips, min(len(clips), MOST_CLIPS))
    ]


def for_training(folder: Path) -> list[CorpusClip]:
    """The clips that models may be fitted on."""
    clips = [clip for clip in read(folder) if clip.is_for_training]
    if not clips or any(None in (w.start, w.end) for clip in clips for w in clip.words):
        raise BadRequest("The corpus needs a grid set with training speakers and word times.")
    return clips


def at_most(clips: Iterable[CorpusClip], count: int) -> list[CorpusClip]:
    """The first `count` clips of each speaker."""
    seen: Counter[str] = Counter()
    kept = []
    for clip in clips:
        seen[clip.speaker] += 1
        if seen[clip.speaker] <= count:
            kept.append(clip)
    return kept


def in_parallel(work: Callable[[Any], Result], jobs: Sequence[Any], title: str) -> list[Result]:
    """`work` done on each job, a core each, with a progress bar."""
    if len(jobs) == 1:
        with threadpool_limits(1):
            return [work(jobs[0])]
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(mp_context=context, initializer=_one_thread) as pool:
        return list(tqdm(pool.map(work, jobs), title, len(jobs), disable=None))


def _one_thread() -> None:
    threadpool_limits(1)


def recordings(clips: Iterable[CorpusClip], cache: Path) -> dict[CorpusClip, lipmodel.Recording]:
    """Each usable clip's recording. Tracks are kept in `cache` for the next run."""
    folder = cache / f"tracks-{TRACKING_REVISION}"
    folder.mkdir(parents=True, exist_ok=True)
    kept = {clip: folder / hashlib.sha256(clip.path.read_bytes()).hexdigest() for clip in clips}
    if missing := [(clip.path, path) for clip, path in kept.items() if not path.exists()]:
        in_parallel(_track, missing, "Tracking lips")
    return {
        clip: lipmodel.Recording.from_bytes(data, clip.speaker)
        for clip, path in kept.items()
        if (data := path.read_bytes())
    }


def _track(job: tuple[Path, Path]) -> None:
    video, target = job
    try:
        data = lipmodel.analyse(video).to_bytes()
    except LipModelError:
        data = b""
    partial = target.with_suffix(f".{multiprocessing.current_process().pid}")
    partial.write_bytes(data)
    partial.replace(target)
