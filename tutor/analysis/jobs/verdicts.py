"""A worker's judging of one attempt."""

from dataclasses import replace
from pathlib import Path

import lipmodel
from tutor.analysis.jobs import listening
from tutor.analysis.jobs.clip_cache import by_word, utterance
from tutor.analysis.results import POOR_EXAMPLE, Briefing, Clip, Hinted, Judged


def warm_up() -> None:
    from lipmodel import voice

    lipmodel.warm_up()
    voice.warm_up()
    listening.has_model()
    lipmodel.sounds("word", "en")  # loads the dictionary, which hints need


def judge_video(video: Path, briefing: Briefing) -> Judged:
    from lipmodel import voice

    attempt = lipmodel.analyse(video, speaker=briefing.speaker).cut()
    judged, attempt = judge_lips(attempt, briefing)
    samples = voice.read(video, judged.duration) if briefing.listens else None
    return replace(judged, listened=listening.listen(samples, attempt, briefing))


def prepare(briefing: Briefing) -> None:
    """Work out now what the judge will need of the stored takes."""
    for clips in [*briefing.references.values(), *_own(briefing).values(), briefing.history]:
        for clip in clips:
            _ = utterance(clip).pattern, utterance(clip).flaw
    listening.prepare(briefing)


def judge_lips(
    attempt: "lipmodel.Utterance", briefing: Briefing
) -> tuple[Judged, "lipmodel.Utterance"]:
    """The verdict, and what it judged: the attempt, or only the word in it."""
    lesson = {
        word: _unflawed(takes) or takes for word, takes in by_word(briefing.references).items()
    }
    own = {word: _unflawed(takes) for word, takes in by_word(_own(briefing)).items()}
    history = [utterance(clip) for clip in briefing.history]
    judge = lipmodel.Judge(
        lesson,
        approved={word: takes for word, takes in own.items() if takes},
        history=history,
        language=briefing.language,
    )
    word = briefing.word
    verdict = judge.verdict(attempt, word)
    hints, other = [], None
    partner = judge.verdict(attempt, briefing.partner) if briefing.partner in lesson else None
    if lesson[word][0].flaw and not own.get(word):
        verdict = replace(verdict, outcome=lipmodel.Outcome.UNSURE, flaw=POOR_EXAMPLE)
    elif not lesson[word][0].flaw:
        # Earlier tries at this word are left out, or a fault that is repeated would become usual.
        meant = zip(history, briefing.history_words, strict=False)
        earlier = [(take, lesson[word]) for take in own.get(word, [])] + [
            (take, lesson[text]) for take, text in meant if text in lesson and text != word
        ]
        hints = lipmodel.hints(
            attempt, lesson[word], verdict, text=word, language=briefing.language, earlier=earlier
        )
    attempt = verdict.part or attempt
    if verdict.outcome == "no_match":
        other = lipmodel.looked_like(attempt, word, lesson, judge)
    judged = Judged(
        outcome=str(verdict.outcome),
        probability=verdict.probability,
        track=attempt.recording.to_bytes(),
        start=attempt.start,
        end=attempt.end,
        flaw=verdict.flaw or "",
        looked_like=other or "",
        partner_outcome=str(partner.outcome) if partner else "unsure",
        hints=tuple(Hinted(str(h.kind), h.start, h.end, h.position, h.sound) for h in hints),
        duration=attempt.recording.duration,
        model_version=lipmodel.MODEL_VERSION,
    )
    return judged, attempt


def _unflawed(takes: list["lipmodel.Utterance"]) -> list["lipmodel.Utterance"]:
    return [take for take in takes if not take.flaw]


def _own(briefing: Briefing) -> dict[str, list[Clip]]:
    return {
        word: briefing.approved.get(word, []) + briefing.matched.get(word, [])
        for word in briefing.approved | briefing.matched
    }
