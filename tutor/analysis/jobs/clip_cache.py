"""What a worker remembers between calls, so that a stored take is prepared only once."""

from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakValueDictionary

import lipmodel
from tutor.analysis.caches import SizedCache
from tutor.analysis.results import Briefing, Clip

# Guesses, which together bound a worker's memory. A lesson of 500 typed words counts about 120 MB.
MOST_LESSON_BYTES = 256 << 20
MOST_OTHER_BYTES = 96 << 20
GROWTH = 2  # what a take comes to hold once it has been judged by, over what was read

References = dict[str, list[Clip]]


@dataclass(frozen=True)
class _Lesson:
    references: References
    utterances: list["lipmodel.Utterance"]


_lessons = SizedCache[_Lesson](MOST_LESSON_BYTES)
_others = SizedCache["lipmodel.Utterance"](MOST_OTHER_BYTES)
_in_lessons: "WeakValueDictionary[Clip, lipmodel.Utterance]" = WeakValueDictionary()
_recordings: "WeakValueDictionary[tuple[bytes, str], lipmodel.Recording]" = WeakValueDictionary()


def utterance(clip: Clip) -> "lipmodel.Utterance":
    """The same clip gives the same utterance, so that its features are worked out only once."""
    if found := _in_lessons.get(clip) or _others.get(clip):
        return found
    found = read(clip)
    return _others.keep(clip, found, _size([(clip, found)]))


def by_word(clips: References) -> dict[str, list["lipmodel.Utterance"]]:
    return {word: [utterance(clip) for clip in takes] for word, takes in clips.items()}


def lesson(briefing: Briefing) -> References | None:
    kept = _lessons.get(briefing.lesson, briefing.lesson_version)
    return kept.references if kept else None


def keep_lesson(briefing: Briefing) -> None:
    """In place of its earlier version, whose takes are not read again."""
    clips = [clip for takes in briefing.references.values() for clip in takes]
    takes = {clip: _in_lessons.get(clip) or read(clip) for clip in clips}
    _in_lessons.update(takes)
    kept = _Lesson(briefing.references, list(takes.values()))
    _lessons.keep(briefing.lesson, kept, _size(takes.items()), briefing.lesson_version)


def read(clip: Clip) -> "lipmodel.Utterance":
    """Takes of one track share its recording, for as long as any of them is held."""
    from lipmodel import prepared  # here, so that the web process never loads it

    if clip.is_prepared:
        return prepared.from_bytes(clip.track, clip.speaker)
    key = clip.track, clip.speaker
    recording = _recordings[key] = _recordings.get(key) or lipmodel.Recording.from_bytes(*key)
    return recording.cut(clip.start, clip.end)


def _size(takes: Iterable[tuple[Clip, "lipmodel.Utterance"]]) -> int:
    """About how many bytes they hold. A recording that several share counts once."""
    sizes = {}
    for clip, take in takes:
        arrays = [] if clip.is_prepared else vars(take.recording.track).values()
        sizes[id(take.recording)] = len(clip.track) + sum(array.nbytes for array in arrays)
    return GROWTH * sum(sizes.values())
