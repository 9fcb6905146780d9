"""A worker's side of live takes. One worker follows many at once, a few pictures at a time."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import lipmodel
from tutor.analysis.jobs import clip_cache, listening, verdicts
from tutor.analysis.results import (
    Briefing,
    Judged,
    Listened,
    Phase,
    Pictures,
    Pieces,
    Progress,
    Span,
    Unusable,
)


@dataclass
class _Open:
    take: "lipmodel.LiveTake"
    briefing: Briefing
    attempt: "lipmodel.Utterance | None" = None  # as it was last judged


_takes: dict[str, _Open] = {}


def glance(jpeg: bytes) -> dict[str, Any]:
    """Advice on the camera, and where the faces are, as shares of the picture's width."""
    frame = lipmodel.decode_picture(jpeg, 0)
    found = lipmodel.framing(frame)
    face, *others = (
        each and {name: value / frame.whole.width for name, value in asdict(each).items()}
        for each in (found.face, *found.others)
    )
    return {"advice": found.advice and str(found.advice), "face": face, "others": others}


def begin(name: str, briefing: Briefing, is_whole: bool = False) -> bool:
    """Start to follow a take. False if its references were left out, and are not kept here."""
    if references := clip_cache.lesson(briefing):
        briefing = replace(briefing, references=references)
    elif briefing.references or is_whole:  # a lesson may have none
        clip_cache.keep_lesson(briefing)
    else:
        return False
    take = lipmodel.LiveTake(briefing.speaker, phrase=len(briefing.word.split()) > 1)
    _takes[name] = _Open(take, briefing)
    verdicts.prepare(briefing)  # while the learner gets ready, and not when they wait for a verdict
    return True


def feed(name: str, pictures: Pictures) -> Progress:
    take = _opened(name).take
    for time, jpeg in pictures:
        take.feed(lipmodel.decode_picture(jpeg, time))
        if take.phase == "ended":
            break
    phase = Phase.READY if take.phase == "waiting" and take.is_ready else Phase(take.phase)
    return Progress(phase, (take.origin, take.end), time, take.is_closing)


def judge(name: str) -> Judged:
    """Judge the recording as it stands. The take may still be fed, and judged again."""
    opened = _opened(name)
    judged, opened.attempt = verdicts.judge_lips(opened.take.finish().cut(), opened.briefing)
    return judged


def listen(name: str, sound: Pieces, kept: Span) -> Listened | None:
    """Judge the sound between the capture times `kept`, beside the lips that were last judged."""
    from lipmodel import voice

    opened = _opened(name)
    assert opened.attempt
    return listening.listen(voice.from_pieces(sound, *kept), opened.attempt, opened.briefing)


def forget(name: str) -> None:
    _takes.pop(name, None)


def _opened(name: str) -> _Open:
    if name not in _takes:
        raise Unusable("crashed", "The process that followed this take has stopped.")
    return _takes[name]
