"""What a worker remembers between calls, so that a stored take is prepared only once."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakValueDictionary

import lipmodel
from tutor.analysis.results import Clip

# Guesses, which together bound a worker's memory. The lesson in use is kept whatever its size.
MOST_LESSON_TAKES = 1000
MOST_OTHER_TAKES = 600

References = dict[str, list[Clip]]


@dataclass(frozen=True)
class _Lesson:
    references: References
    utterances: list["lipmodel.Utterance"]


_lessons: OrderedDict[str, _Lesson] = OrderedDict()
_in_lessons: "WeakValueDictionary[Clip, lipmodel.Utterance]" = WeakValueDictionary()
_recordings: "WeakValueDictionary[tuple[bytes, str], lipmodel.Recording]" = WeakValueDictionary()


def utterance(clip: Clip) -> "lipmodel.Utterance":
    """The same clip gives the same utterance, so that its features are worked out only once."""
    return _in_lessons.get(clip) or _recent(clip)


def by_word(clips: References) -> dict[str, list["lipmodel.Utterance"]]:
    return {word: [utterance(clip) for clip in takes] for word, takes in clips.items()}


def lesson(version: str) -> References | None:
    if version not in _lessons:
        return None
    _lessons.move_to_end(version)
    return _lessons[version].references


def keep_lesson(version: str, references: References) -> None:
    """Takes that an earlier version of the lesson had are not prepared again."""
    clips = [clip for takes in references.values() for clip in takes]
    utterances = [_in_lessons.get(clip) or read(clip) for clip in clips]
    _in_lessons.update(zip(clips, utterances, strict=True))
    _lessons[version] = _Lesson(references, utterances)
    while len(_lessons) > 1 and _count() > MOST_LESSON_TAKES:
        _lessons.popitem(last=False)


def _count() -> int:
    return sum(len(kept.utterances) for kept in _lessons.values())


def read(clip: Clip) -> "lipmodel.Utterance":
    """Takes of one track share its recording, for as long as any of them is held."""
    from lipmodel import prepared  # here, so that the web process never loads it

    if clip.is_prepared:
        return prepared.from_bytes(clip.track, clip.speaker)
    key = clip.track, clip.speaker
    recording = _recordings[key] = _recordings.get(key) or lipmodel.Recording.from_bytes(*key)
    return recording.cut(clip.start, clip.end)


_recent = lru_cache(MOST_OTHER_TAKES)(read)
