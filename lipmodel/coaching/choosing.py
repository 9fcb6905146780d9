"""Chooses the hints that most references agree on."""

from collections.abc import Callable, Sequence

from lipmodel.coaching import placing
from lipmodel.coaching.hint import Hint, HintKind
from lipmodel.coaching.rules import endings, manner, rounding
from lipmodel.errors import BadRequest
from lipmodel.judge import key_shapes, pairing
from lipmodel.judge.pairing import Pair, RuleResult
from lipmodel.judge.verdict import Outcome, Verdict
from lipmodel.phonetics.pronunciation import sounds
from lipmodel.recording import Utterance

MOST_HINTS = 2  # a guess at how much a learner can act on
MOST_REFERENCES = 5  # that vote on each hint; a guess

RULES: dict[HintKind, Callable[[Pair], list[RuleResult]]] = {
    HintKind.ENDING_MISSING: endings.ending_missing,
    HintKind.CLOSE_LIPS: key_shapes.close_lips,
    HintKind.OPEN_WIDER: manner.open_wider,
    HintKind.LIP_TO_TEETH: key_shapes.lip_to_teeth,
    HintKind.ROUND_LIPS: rounding.round_lips,
    HintKind.EXTRA_MOVEMENT: endings.extra_movement,
    HintKind.SMALLER: manner.smaller,
    HintKind.QUICKER: manner.quicker,
}


def hints(
    attempt: Utterance,
    references: Sequence[Utterance],
    verdict: Verdict | None = None,
    *,
    outcome: Outcome | str | None = None,
    text: str | None = None,
    language: str | None = None,
) -> list[Hint]:
    """Say what to change in an attempt.

    Parameters
    ----------
    attempt : Utterance
    references : sequence of Utterance
        The word's references, in the order in which the judge had them.
    verdict : Verdict
        The judge's verdict on the attempt. Each hint's times in the reference are those of
        ``references[verdict.nearest_reference]``.
    outcome : Outcome or str, optional
        The outcome to assume, where it is not the verdict's or there is no verdict. With no
        verdict, the first reference counts as the nearest.
    text, language : str, optional
        The word and its language tag. An English word is only asked for the shapes of its sounds.

    Returns
    -------
    list of Hint
        At most two, most important first. A match gets no corrective hint, and an attempt with a
        `flaw` or a `drawback` gets none at all.

    Raises
    ------
    LipModelError
        With the code ``bad_request``, if the verdict's nearest reference is not among those
        given, or there is neither a verdict nor an outcome.

    Examples
    --------
    >>> verdict = lipmodel.Judge({"bill": takes}).verdict(attempt, "bill")
    >>> for hint in lipmodel.hints(attempt, takes, verdict, text="bill", language="en"):
    ...     print(hint.kind, hint.position)
    close_lips start
    """
    nearest = verdict.nearest_reference if verdict else 0
    if nearest >= len(references):
        raise BadRequest("Hints need a reference, and all of those that the judge had.")
    outcome = outcome or (verdict.outcome if verdict else None)
    if outcome is None:
        raise BadRequest("Hints need a verdict or an outcome.")
    if attempt.flaw or attempt.drawback:
        return []
    ordered = [references[nearest], *references[:nearest], *references[nearest + 1 :]]
    symbols = tuple(sound.symbol for sound in sounds(text, language) or ())
    pairs = pairing.pairs(attempt, ordered[:MOST_REFERENCES], symbols)
    kinds = [kind for kind in HintKind if not (kind.is_corrective and outcome == Outcome.MATCH)]
    found: list[Hint] = []
    for kind in kinds:
        hint = _agreed(kind, pairs, text or "") if len(found) < MOST_HINTS else None
        if hint and not any(_explains(earlier, hint) for earlier in found):
            found.append(hint)
    return found


def _explains(earlier: Hint, later: Hint) -> bool:
    """Whether mending the earlier fault would mend the later one too."""
    return earlier.kind is HintKind.EXTRA_MOVEMENT and later.kind is HintKind.QUICKER


def _agreed(kind: HintKind, pairs: list[Pair], text: str) -> Hint | None:
    """The hint, if more than half of the references find its fault."""
    votes: list[tuple[Pair, list[RuleResult]]] = []
    for asked, pair in enumerate(pairs, 1):
        results = RULES[kind](pair)
        results = pair.seen(results) if kind.is_corrective else results
        if pair.is_fault(results):
            votes.append((pair, results))
        if 2 * len(votes) > len(pairs):
            return placing.placed(kind, *votes[0], pairs[0], text)
        if 2 * (asked - len(votes)) >= len(pairs):
            break
    return None
