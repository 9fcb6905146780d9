"""What workers do for lessons."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import lipmodel
from tutor.analysis.jobs import clip_cache, videos
from tutor.analysis.results import Checked, Clip, Prepared

CURVE_POINTS = 400  # at most, on a timeline; chosen by eye
TRACKING_SHARE = 0.7  # of an upload's progress bar, a guess; making the copy fills the rest


def model_version() -> str:
    """This reads a few files and no more, so it needs no worker."""
    return lipmodel.MODEL_VERSION


def sounding_like(word: str, outlines: dict[str, list[bytes]]) -> list[str]:
    """The other words, likeliest to be taken for `word` first. This needs no worker either."""
    import numpy as np

    own = np.frombuffer(outlines[word][0], "<f2").astype(np.float32)
    # While a new model prepares a lesson again, some outlines may have another length.
    others = [
        other for other in outlines if other != word and len(outlines[other][0]) == 2 * len(own)
    ]
    rows = np.frombuffer(b"".join(outlines[other][0] for other in others), "<f2")
    return [others[index] for index in np.argsort(-(rows.reshape(-1, len(own)) @ own))]


def prepare_video(source: Path, copy: Path, progress: Path) -> Prepared:
    """Track `source` and write its playable `copy`. `progress` grows a byte for each percent."""
    tracked = _reporter(progress, 0, TRACKING_SHARE)
    prepared = _prepared(lipmodel.analyse(source, progress=tracked))
    copied = _reporter(progress, TRACKING_SHARE, 1)
    lipmodel.video.transcode(source, copy, progress=copied, turns=lipmodel.turns(source))
    return replace(prepared, voice=videos.copy_sound(source, copy))


def prepare_track(track: bytes) -> Prepared:
    return _prepared(lipmodel.Recording.from_bytes(track))


def prepare_takes(clips: list[Clip]) -> list[bytes]:
    from lipmodel import prepared

    made = []
    for clip in clips:
        try:
            take = clip_cache.read(clip)  # held, so that the next take finds its recording
            made.append(prepared.to_bytes(take))
        except lipmodel.LipModelError:
            made.append(b"")
    return made


def check(clips: dict[str, list[Clip]]) -> dict[str, Checked]:
    lesson = clip_cache.by_word(clips)
    judge = lipmodel.Judge(lesson)
    checked = {}
    for word, takes in lesson.items():
        warnings = [_video_warnings(take) for take in takes]
        for index in judge.odd_takes(word):
            warnings[index].append("unlike_others")
        checked[word] = Checked(warnings, judge.look_alikes(word), lipmodel.visibility(takes))
    return checked


def look_alikes(clips: dict[str, list[Clip]]) -> dict[str, list[str]]:
    judge = lipmodel.Judge(clip_cache.by_word(clips))
    return {word: judge.look_alikes(word) for word in clips}


def _video_warnings(take: "lipmodel.Utterance") -> list[str]:
    if take.flaw:
        return [take.flaw, "left_out"]
    return [take.drawback] if take.drawback else []


def _prepared(recording: "lipmodel.Recording") -> Prepared:
    from lipmodel.features import dynamics  # here, so that the web process never loads it

    opening = dynamics.opening(recording.motion.shapes)
    opening = opening[:: -(-len(opening) // CURVE_POINTS)] - opening.min()
    return Prepared(
        track=recording.to_bytes(),
        duration=recording.duration,
        takes=[(take.start, take.end) for take in recording.utterances or [recording.cut()]],
        opening=[round(100 * float(value) / (float(opening.max()) or 1)) for value in opening],
        model_version=lipmodel.MODEL_VERSION,
    )


def _reporter(file: Path, start: float, end: float) -> Callable[[float], None]:
    def report(share: float) -> None:
        with file.open("ab") as stream:
            stream.write(b"." * (int(100 * (start + (end - start) * share)) - stream.tell()))

    return report
