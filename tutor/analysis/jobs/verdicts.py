"""The functions that run inside a worker. Hand them to a pool; do not call them directly."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import lipmodel
from tutor.analysis.jobs.clip_cache import utterance
from tutor.analysis.results import Clip, Evidence, Hinted, Judged, Unusable

T = TypeVar("T")


def guarded(function: Callable[..., T], *args: Any) -> T:
    """Call `function`, turning lipmodel's errors into the app's."""
    try:
        return function(*args)
    except lipmodel.LipModelError as error:
        raise Unusable(error.code, str(error)) from None


def warm_up() -> None:
    from lipmodel import voice

    lipmodel.warm_up()
    voice.warm_up()
    lipmodel.sounds("word", "en")  # loads the dictionary, which hints need


def judge_video(video: Path, evidence: Evidence) -> Judged:
    return judge_recording(lipmodel.analyse(video, speaker=evidence.speaker), evidence)


def prepare(evidence: Evidence) -> None:
    """Work out now what the judge will need of the stored takes."""
    for clips in [*evidence.references.values(), *evidence.approved.values(), evidence.history]:
        for clip in clips:
            _ = utterance(clip).pattern


def judge_recording(recording: "lipmodel.Recording", evidence: Evidence) -> Judged:
    attempt = recording.cut()
    judge = lipmodel.Judge(
        _by_word(evidence.references),
        approved=_by_word(evidence.approved),
        history=[utterance(clip) for clip in evidence.history],
    )
    verdict = judge.verdict(attempt, evidence.word)
    references = [utterance(clip) for clip in evidence.references[evidence.word]]
    references.insert(0, references.pop(verdict.nearest_reference))
    hints = lipmodel.hints(
        attempt, references, outcome=verdict.outcome, text=evidence.word, language=evidence.language
    )
    return Judged(
        outcome=str(verdict.outcome),
        probability=verdict.probability,
        track=recording.to_bytes(),
        start=attempt.start,
        end=attempt.end,
        flaw=verdict.flaw or "",
        hints=tuple(Hinted(str(h.kind), h.start, h.end, h.position, h.sound) for h in hints),
        duration=recording.duration,
        model_version=lipmodel.MODEL_VERSION,
    )


def look_alikes(references: dict[str, list[Clip]]) -> dict[str, list[str]]:
    judge = lipmodel.Judge(_by_word(references))
    return {word: judge.look_alikes(word) for word in references}


def transcode(source: Path, target: Path) -> None:
    from lipmodel import video  # here, so that the web process never loads the codecs

    video.transcode(source, target)


def _by_word(clips: dict[str, list[Clip]]) -> dict[str, list["lipmodel.Utterance"]]:
    return {word: [utterance(clip) for clip in takes] for word, takes in clips.items()}
