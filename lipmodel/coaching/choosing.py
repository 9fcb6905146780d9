"""Chooses the hints that most references agree on."""

from collections.abc import Callable, Sequence

from lipmodel.arrays import RATE
from lipmodel.coaching import pairing, placing, showing
from lipmodel.coaching.hint import Hint, HintKind
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.coaching.rules import endings, key_shapes, manner, rounding
from lipmodel.coaching.usual import Earlier, Usual
from lipmodel.errors import BadRequest
from lipmodel.judge.verdict import Outcome, Verdict
from lipmodel.phonetics.pronunciation import sounds
from lipmodel.recording import Utterance

MOST_HINTS = 2  # a guess at how much a learner can act on
MOST_REFERENCES = 5  # that vote on each hint; a guess
KNOWN_FROM = 2  # earlier attempts, from which a match may be told to open wider; a guess
LEAST_EXTRA_S = 0.3  # of movement after the part that was judged, to earn a hint; a guess

RULES: dict[HintKind, Callable[[Pair], list[RuleResult]]] = {
    HintKind.ENDING_MISSING: endings.ending_missing,
    HintKind.CLOSE_LIPS: key_shapes.close_lips,
    HintKind.LIP_TO_TEETH: key_shapes.lip_to_teeth,
    HintKind.ROUND_LIPS: rounding.round_lips,
    HintKind.EXTRA_MOVEMENT: endings.extra_movement,
}
MANNER_RULES: dict[HintKind, Callable[[Pair, Usual], list[RuleResult]]] = {
    HintKind.OPEN_WIDER: manner.open_wider,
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
    earlier: Earlier = (),
) -> list[Hint]:
    """Say what to change in an attempt.

    Parameters
    ----------
    attempt : Utterance
    references : sequence of Utterance
        The word's references, in the order in which the judge had them.
    verdict : Verdict
        The judge's verdict on the attempt; if it has a `part`, the rest is only extra movement.
        Each hint's times in the reference are those of
        ``references[verdict.nearest_reference]``.
    outcome : Outcome or str, optional
        The outcome to assume, where it is not the verdict's or there is no verdict. With no
        verdict, the first reference counts as the nearest.
    text, language : str, optional
        The word and its language tag. An English word is only asked for the shapes of its sounds.
    earlier : sequence of (Utterance, sequence of Utterance), optional
        The learner's approved takes of the word, then their latest attempts at others, each with
        its own word's references. Six are used, to judge size and pace against their usual.

    Returns
    -------
    list of Hint
        At most two, most important first. A match gets no corrective hint, but for ``open_wider``
        where `earlier` shows that the learner usually does. An attempt with a `flaw` or a
        `drawback` gets none at all.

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
    whole, attempt = attempt, (verdict and verdict.part) or attempt
    ordered = [references[nearest], *references[:nearest], *references[nearest + 1 :]]
    ordered = ordered[:1] + [u for u in ordered[1:] if u.is_imagined == ordered[0].is_imagined]
    pairs = pairing.pairs(attempt, ordered[:MOST_REFERENCES], _symbols(text, language))
    usual, kinds = Usual.of(earlier), list(HintKind)
    if outcome == Outcome.MATCH:  # the judge pays no heed to size
        kinds = [HintKind.OPEN_WIDER] * (usual.count >= KNOWN_FROM)
        kinds += [kind for kind in HintKind if not kind.is_corrective]
    found: list[Hint] = []
    hint: Hint | None
    for kind in kinds:
        if len(found) == MOST_HINTS:
            break
        if kind is HintKind.EXTRA_MOVEMENT and whole.end - attempt.end > LEAST_EXTRA_S:
            hint = _after_the_word(pairs[0], whole)
        else:
            hint = _agreed(kind, pairs, usual, text or "")
        if hint and not any(_explains(earlier, hint) for earlier in found):
            found.append(hint)
    return found


def example_moment(
    kind: HintKind | str,
    time: float,
    attempt: Utterance,
    reference: Utterance,
    *,
    text: str | None = None,
    language: str | None = None,
) -> float:
    """Find when any reference of the word makes the shape that a hint names.

    Parameters
    ----------
    kind : HintKind or str
    time : float
        The middle of the hint, in seconds of the attempt's recording.
    attempt, reference : Utterance
    text, language : str, optional
        As for `hints`.

    Returns
    -------
    float
        Seconds of the reference's recording.

    Examples
    --------
    >>> lipmodel.example_moment(hint.kind, (hint.start + hint.end) / 2, attempt, watched)
    0.52
    """
    (pair,) = pairing.pairs(attempt, [reference], _symbols(text, language))
    steps = _shown(HintKind(kind), pair, (time * RATE, time * RATE))
    return min(float(sum(steps)) / 2 / RATE, reference.recording.duration)


def _symbols(text: str | None, language: str | None) -> tuple[str, ...]:
    return tuple(sound.symbol for sound in sounds(text, language) or ())


def _results(kind: HintKind, pair: Pair, usual: Usual) -> list[RuleResult]:
    return MANNER_RULES[kind](pair, usual) if kind in MANNER_RULES else RULES[kind](pair)


def _shown(kind: HintKind, pair: Pair, said: showing.Steps) -> showing.Steps:
    return showing.shown(kind, pair, _results(kind, pair, Usual()), said)


def _after_the_word(pair: Pair, whole: Utterance) -> Hint:
    """The judge left the attempt's end out, so it was no part of the word."""
    kind, said = HintKind.EXTRA_MOVEMENT, (pair.said.last, whole.end * RATE)
    shown = placing.seconds(_shown(kind, pair, said), pair.shown.utterance)
    return Hint(kind, *placing.seconds(said, whole), *shown, "end", None)


def _explains(earlier: Hint, later: Hint) -> bool:
    """Whether mending the earlier fault would mend the later one too."""
    return earlier.kind is HintKind.EXTRA_MOVEMENT and later.kind is HintKind.QUICKER


def _agreed(kind: HintKind, pairs: list[Pair], usual: Usual, text: str) -> Hint | None:
    """The hint, if more than half of the references find its fault."""
    votes: list[tuple[Pair, list[RuleResult]]] = []
    for asked, pair in enumerate(pairs, 1):
        results = _results(kind, pair, usual)
        results = pair.seen(results) if kind.is_corrective else results
        if pair.is_fault(results):
            votes.append((pair, results))
        if 2 * len(votes) > len(pairs):
            said = next(result.said for result in votes[0][1] if result.strength >= 1)
            shown = placing.seconds(_shown(kind, pairs[0], said), pairs[0].shown.utterance)
            return placing.placed(kind, *votes[0], shown, text)
        if 2 * (asked - len(votes)) >= len(pairs):
            break
    return None
