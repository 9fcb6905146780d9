"""A worker's judging of one attempt."""

from dataclasses import replace
from pathlib import Path

import lipmodel
from tutor.analysis.jobs import listening
from tutor.analysis.jobs.clip_cache import by_word, utterance
from tutor.analysis.results import Briefing, Clip, Hinted, Judged


def warm_up() -> None:
    from lipmodel import voice

    lipmodel.warm_up()
    voice.warm_up()
    listening.has_model()
    lipmodel.sounds("word", "en")  # loads the dictionary, which hints need


def judge_video(video: Path, briefing: Briefing) -> Judged:
    from lipmodel import voice

    attempt = lipmodel.analyse(video, speaker=briefing.speaker).cut()
    judged = judge_lips(attempt, briefing)
    samples = voice.read(video, judged.duration) if briefing.listens else None
    return replace(judged, listened=listening.listen(samples, attempt, briefing))


def prepare(briefing: Briefing) -> None:
    """Work out now what the judge will need of the stored takes."""
    for clips in [*briefing.references.values(), *_own(briefing).values(), briefing.history]:
        for clip in clips:
            _ = utterance(clip).pattern
    listening.prepare(briefing)


def judge_lips(attempt: "lipmodel.Utterance", briefing: Briefing) -> Judged:
    recording = attempt.recording
    judge = lipmodel.Judge(
        by_word(briefing.references),
        approved=by_word(_own(briefing)),
        history=[utterance(clip) for clip in briefing.history],
    )
    verdict = judge.verdict(attempt, briefing.word)
    references = [utterance(clip) for clip in briefing.references[briefing.word]]
    hints = lipmodel.hints(
        attempt, references, verdict, text=briefing.word, language=briefing.language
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


def _own(briefing: Briefing) -> dict[str, list[Clip]]:
    return {
        word: briefing.approved.get(word, []) + briefing.matched.get(word, [])
        for word in briefing.approved | briefing.matched
    }
