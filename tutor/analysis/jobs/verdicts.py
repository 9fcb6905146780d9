"""A worker's judging of one attempt."""

from pathlib import Path

import lipmodel
from tutor.analysis.jobs.clip_cache import by_word, utterance
from tutor.analysis.results import Briefing, Hinted, Judged


def warm_up() -> None:
    from lipmodel import voice

    lipmodel.warm_up()
    voice.warm_up()
    lipmodel.sounds("word", "en")  # loads the dictionary, which hints need


def judge_video(video: Path, briefing: Briefing) -> Judged:
    return judge_recording(lipmodel.analyse(video, speaker=briefing.speaker), briefing)


def prepare(briefing: Briefing) -> None:
    """Work out now what the judge will need of the stored takes."""
    for clips in [*briefing.references.values(), *briefing.approved.values(), briefing.history]:
        for clip in clips:
            _ = utterance(clip).pattern


def judge_recording(recording: "lipmodel.Recording", briefing: Briefing) -> Judged:
    attempt = recording.cut()
    judge = lipmodel.Judge(
        by_word(briefing.references),
        approved=by_word(briefing.approved),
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
