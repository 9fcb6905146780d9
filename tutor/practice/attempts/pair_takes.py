"""A take in "Say one of the pair". It is judged as each of the two words."""

from dataclasses import replace
from typing import Any

from tutor.analysis import Briefing, Judged
from tutor.practice.attempts import standards
from tutor.practice.attempts.submissions import Submission
from tutor.practice.exercises import pairs
from tutor.practice.models import Answer, Attempt, Result, Sound, Voice
from tutor.practice.models.results import combine


def brief(briefing: Briefing, contrast: pairs.Contrast) -> Briefing:
    """With the other word, and its stored sound where that counts."""
    partner = contrast.other.text
    sounds = standards.of_lesson(contrast.other) if briefing.judges_sound else {}
    own = {partner: sounds[partner]} if partner in sounds else {}
    return replace(briefing, partner=partner, sounds=briefing.sounds | own)


def tell(submission: Submission, judged: Judged, of_sound: dict[str, Any]) -> pairs.Told | None:
    """`of_sound` holds the attempt's fields on sound. None unless the take is at a pair."""
    if submission.contrast is None:
        return None
    counts = of_sound.get("counts", submission.allowed.counts)

    def result(lips: str, sound: str) -> Result:
        voice, flaw = of_sound.get("voice", Voice.NOT_CHECKED), of_sound["sound_flaw"]
        return combine(
            counts, lips=lips, voice=voice, sound=sound, sound_flaw=flaw, flaw=judged.flaw
        )

    heard = judged.listened
    return pairs.tell(
        result(judged.outcome, heard.outcome if heard else Sound.NOT_CHECKED),
        result(judged.partner_outcome, heard.partner_outcome if heard else Sound.NOT_CHECKED),
        lips=(judged.outcome, judged.partner_outcome),
        counts=counts,
        lips_tell=submission.contrast.lips_tell,
    )


def record(submission: Submission, attempt: Attempt, told: pairs.Told) -> None:
    assert submission.contrast
    word = submission.contrast.other if told.is_other else submission.word
    submission.contrast.question.answers.create(
        attempt=attempt,
        mark=told.mark,
        senses=told.senses,
        given=word.text if told.senses else "",
        created_at=attempt.created_at,
    )


def said(attempt: Attempt) -> dict[str, str] | None:
    """For the page: "asked", "other", "neither" or "unsure", and by what that was told."""
    answer = Answer.objects.filter(attempt=attempt).first()
    if answer is None:
        return None
    if answer.mark == Answer.Mark.WRONG:
        word = "other" if answer.given else "neither"
    else:
        word = "asked" if answer.mark == Answer.Mark.RIGHT else "unsure"
    return {"word": word, "by": answer.senses}
