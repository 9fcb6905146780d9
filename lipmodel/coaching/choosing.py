"""Chooses the hints that most references agree on."""

from collections.abc import Callable, Sequence

from lipmodel.coaching import placing
from lipmodel.coaching.hint import Hint, HintKind
from lipmodel.coaching.rules import endings, manner, shapes
from lipmodel.errors import BadRequest
from lipmodel.judge.lips import measured
from lipmodel.judge.pairing import Finding, Pair, onset
from lipmodel.judge.verdict import Outcome
from lipmodel.phonetics.pronunciation import sounds
from lipmodel.recording import Utterance

MOST_HINTS = 2
MOST_REFERENCES = 5
LONGEST_WORD = 40  # steps at the usual pace

RULES: dict[HintKind, Callable[[Pair], list[Finding]]] = {
    HintKind.ENDING_MISSING: endings.ending_missing,
    HintKind.CLOSE_LIPS: shapes.close_lips,
    HintKind.OPEN_WIDER: manner.open_wider,
    HintKind.LIP_TO_TEETH: shapes.lip_to_teeth,
    HintKind.ROUND_LIPS: shapes.round_lips,
    HintKind.EXTRA_MOVEMENT: endings.extra_movement,
    HintKind.SMALLER: manner.smaller,
    HintKind.QUICKER: manner.quicker,
}


def hints(
    attempt: Utterance,
    references: Sequence[Utterance],
    *,
    outcome: Outcome | str,
    text: str | None = None,
    language: str | None = None,
) -> list[Hint]:
    """At most two things to change, most important first. The nearest reference comes first.

    A match gets no corrective hint, and video too poor for a verdict gets none at all.
    """
    if not references:
        raise BadRequest("Hints need a reference.")
    if attempt.flaw:
        return []
    pairs = _pairs(attempt, references, tuple(s.symbol for s in sounds(text, language) or ()))
    kinds = [kind for kind in HintKind if not (kind.is_corrective and outcome == Outcome.MATCH)]
    found: list[Hint] = []
    for kind in kinds:
        hint = _agreed(kind, pairs, text or "") if len(found) < MOST_HINTS else None
        if hint and not any(_explains(earlier, hint) for earlier in found):
            found.append(hint)
    return found


def lacks_a_shape(attempt: Utterance, references: Sequence[Utterance]) -> bool:
    """Whether the nearest references all close the lips or bite one where the attempt does not.

    A phrase has too many shapes for one to decide.
    """
    if attempt.pattern.length > LONGEST_WORD:
        return False
    pairs = _pairs(attempt, references[:3], ())
    kinds = (HintKind.CLOSE_LIPS, HintKind.LIP_TO_TEETH)
    return any(all(_agreed(kind, [pair], "") for pair in pairs) for kind in kinds)


def _pairs(
    attempt: Utterance, references: Sequence[Utterance], symbols: tuple[str, ...]
) -> list[Pair]:
    said, *shown = measured(attempt, references[:MOST_REFERENCES])
    start = onset(said, shown[0])
    return [Pair(said, lips, start, symbols) for lips in shown]


def _explains(earlier: Hint, later: Hint) -> bool:
    """Whether mending the earlier fault would mend the later one too."""
    return earlier.kind is HintKind.EXTRA_MOVEMENT and later.kind is HintKind.QUICKER


def _is_fault(pair: Pair, findings: list[Finding]) -> bool:
    """Among many shapes with no spelling to vouch for them, one will be missed by chance."""
    faults = sum(finding.strength >= 1 for finding in findings)
    return faults > 0 and (bool(pair.symbols) or 2 * faults >= len(findings))


def _agreed(kind: HintKind, pairs: list[Pair], text: str) -> Hint | None:
    """The hint, if more than half of the references find its fault."""
    votes: list[tuple[Pair, list[Finding]]] = []
    for asked, pair in enumerate(pairs, 1):
        # Frames that lost the face are bridged by a guess, which is no ground for a correction.
        findings = [
            f for f in RULES[kind](pair) if not kind.is_corrective or pair.said.is_seen(*f.said)
        ]
        if _is_fault(pair, findings):
            votes.append((pair, findings))
        if 2 * len(votes) > len(pairs):
            return placing.placed(kind, *votes[0], pairs[0], text)
        if 2 * (asked - len(votes)) >= len(pairs):
            break
    return None
