"""A worker's judging of one attempt."""

from dataclasses import replace
from pathlib import Path

import lipmodel
from tutor.analysis.jobs import clip_cache, listening
from tutor.analysis.jobs.clip_cache import by_word, utterance
from tutor.analysis.results import NO_EXAMPLE, POOR_EXAMPLE, Briefing, Clip, Hinted, Judged


def warm_up() -> None:
    from lipmodel import voice

    lipmodel.warm_up()
    voice.warm_up()
    listening.has_model()
    lipmodel.sounds("word", "en")  # loads the dictionary, which hints need


def judge_video(video: Path, briefing: Briefing) -> Judged:
    from lipmodel import voice

    if briefing.lesson_version and not clip_cache.lesson(briefing):
        clip_cache.keep_lesson(briefing)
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
    if briefing.word not in briefing.references:
        return _judged(attempt, "unsure", 0.5, attempt.flaw or NO_EXAMPLE), attempt
    references, approved = (briefing.by_spoken(c) for c in (briefing.references, _own(briefing)))
    lesson = {word: _unflawed(takes) or takes for word, takes in by_word(references).items()}
    own = {word: _unflawed(takes) for word, takes in by_word(approved).items()}
    history = [utterance(clip) for clip in briefing.history]
    judge = lipmodel.Judge(
        lesson,
        approved={word: takes for word, takes in own.items() if takes},
        history=history,
        language=briefing.language,
    )
    word = briefing.spoken(briefing.word)
    verdict = judge.verdict(attempt, word)
    hints, other = [], None
    paired = briefing.spoken(briefing.partner)
    partner = judge.verdict(attempt, paired) if paired in lesson else None
    if lesson[word][0].flaw and not own.get(word):
        verdict = replace(verdict, outcome=lipmodel.Outcome.UNSURE, flaw=POOR_EXAMPLE)
    elif not lesson[word][0].flaw:
        # Earlier tries at this word are left out, or a fault that is repeated would become usual.
        meant = zip(history, map(briefing.spoken, briefing.history_words), strict=False)
        earlier = [(take, lesson[word]) for take in own.get(word, [])] + [
            (take, lesson[text]) for take, text in meant if text in lesson and text != word
        ]
        hints = lipmodel.hints(
            attempt, lesson[word], verdict, text=word, language=briefing.language, earlier=earlier
        )
    attempt = verdict.part or attempt
    if verdict.outcome == "no_match":
        other = lipmodel.looked_like(attempt, word, lesson, judge)
    judged = replace(
        _judged(attempt, str(verdict.outcome), verdict.probability, verdict.flaw or ""),
        looked_like=next((t for t in briefing.references if briefing.spoken(t) == other), ""),
        partner_outcome=str(partner.outcome) if partner else "unsure",
        hints=tuple(Hinted(str(h.kind), h.start, h.end, h.position, h.sound) for h in hints),
    )
    return judged, attempt


def _judged(attempt: "lipmodel.Utterance", outcome: str, probability: float, flaw: str) -> Judged:
    return Judged(
        outcome=outcome,
        probability=probability,
        track=attempt.recording.to_bytes(),
        start=attempt.start,
        end=attempt.end,
        flaw=flaw,
        duration=attempt.recording.duration,
        model_version=lipmodel.MODEL_VERSION,
    )


def _unflawed(takes: list["lipmodel.Utterance"]) -> list["lipmodel.Utterance"]:
    return [take for take in takes if not take.flaw]


def _own(briefing: Briefing) -> dict[str, list[Clip]]:
    return {
        word: briefing.approved.get(word, []) + briefing.matched.get(word, [])
        for word in briefing.approved | briefing.matched
    }
