"""A worker's side of live takes. One worker follows many at once, a few pictures at a time."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import lipmodel
from tutor.analysis.jobs import clip_cache, verdicts
from tutor.analysis.results import Evidence, Judged, Unusable

Pictures = list[tuple[float, bytes]]


@dataclass
class _Open:
    take: "lipmodel.LiveTake"
    evidence: Evidence


@dataclass(frozen=True)
class Progress:
    """Where a take stands. Times are capture times."""

    phase: str = "waiting"
    kept: tuple[float, float] = (0.0, 0.0)  # the first and last pictures of its recording
    latest: float = 0.0  # the last picture that it looked at
    is_closing: bool = False  # the recording is whole, unless the lips move again


_takes: dict[str, _Open] = {}


def glance(jpeg: bytes) -> dict[str, Any]:
    """Advice on the camera, and where the face is, as shares of the picture's width."""
    frame = lipmodel.decode_picture(jpeg, 0)
    found = lipmodel.framing(frame)
    face = found.face and {name: v / frame.whole.width for name, v in asdict(found.face).items()}
    return {"advice": found.advice and str(found.advice), "face": face}


def begin(name: str, evidence: Evidence) -> bool:
    """Try it without `references` first. False if this worker does not hold their version."""
    if references := clip_cache.lesson(evidence.lesson_version):
        evidence = replace(evidence, references=references)
    elif evidence.references:
        clip_cache.keep_lesson(evidence.lesson_version, evidence.references)
    else:
        return False
    take = lipmodel.LiveTake(evidence.speaker, phrase=len(evidence.word.split()) > 1)
    _takes[name] = _Open(take, evidence)
    verdicts.prepare(evidence)  # while the learner gets ready, and not when they wait for a verdict
    return True


def feed(name: str, pictures: Pictures) -> Progress:
    take = _opened(name).take
    for time, jpeg in pictures:
        take.feed(lipmodel.decode_picture(jpeg, time))
        if take.phase == "ended":
            break
    phase = "ready" if take.phase == "waiting" and take.is_ready else str(take.phase)
    return Progress(phase, (take.origin, take.end), time, take.is_closing)


def conclude(name: str) -> Judged:
    """Judge the recording as it stands. The take may still be fed, and concluded again."""
    opened = _opened(name)
    return verdicts.judge_recording(opened.take.finish(), opened.evidence)


def forget(name: str) -> None:
    _takes.pop(name, None)


def _opened(name: str) -> _Open:
    if name not in _takes:
        raise Unusable("crashed", "The process that followed this take has stopped.")
    return _takes[name]
