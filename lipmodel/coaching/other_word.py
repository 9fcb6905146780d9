"""Names the other word of the lesson that an attempt clearly looks like."""

from collections.abc import Mapping, Sequence

from lipmodel.judge.judge import Judge
from lipmodel.judge.verdict import Outcome
from lipmodel.recording import Utterance

CANDIDATES = 2  # words that are judged in full, so that a large lesson costs no more; a guess
CLEAR, RUNNER_UP = 0.9, 0.7  # the least and the most probability; set with scripts/bench hints


def looked_like(
    attempt: Utterance, word: str, lesson: Mapping[str, Sequence[Utterance]], judge: Judge
) -> str | None:
    """Find the word that an attempt would have matched, after a ``no_match`` for `word`.

    Parameters
    ----------
    attempt : Utterance
    word : str
        The word that was asked for.
    lesson : mapping of str to sequence of Utterance
        The references that `judge` was given.
    judge : Judge

    Returns
    -------
    str or None
        Another of the lesson's words, or None if none is a clear match, or two come close.

    Examples
    --------
    >>> lipmodel.looked_like(attempt, "bill", lesson, lipmodel.Judge(lesson))
    'fill'
    """

    def resemblance(other: str) -> float:
        return max(float(take.pattern.outline @ attempt.pattern.outline) for take in lesson[other])

    others = [other for other, takes in lesson.items() if takes and other != word]
    nearest = sorted(others, key=resemblance, reverse=True)[:CANDIDATES]
    verdicts = {other: judge.verdict(attempt, other) for other in nearest}
    nearest.sort(key=lambda other: -verdicts[other].probability)
    if not nearest or any(verdicts[other].probability > RUNNER_UP for other in nearest[1:]):
        return None
    best = verdicts[nearest[0]]
    return nearest[0] if best.outcome is Outcome.MATCH and best.probability >= CLEAR else None
