"""Ties a fault to its moment in both recordings, and to a sound of the word."""

from lipmodel.arrays import RATE
from lipmodel.coaching.hint import Hint, HintKind, Position
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.phonetics import pronunciation
from lipmodel.phonetics.symbols import VOWELS
from lipmodel.recording import Utterance

_SOUNDS = {
    HintKind.CLOSE_LIPS: pronunciation.CLOSING,
    HintKind.LIP_TO_TEETH: pronunciation.TOUCHING_TEETH,
    HintKind.ROUND_LIPS: pronunciation.ROUNDING,
}
_FIRST_LETTERS = {HintKind.CLOSE_LIPS: ("p", "b", "m"), HintKind.LIP_TO_TEETH: ("f", "v")}


def placed(
    kind: HintKind, pair: Pair, results: list[RuleResult], shown: tuple[float, float], text: str
) -> Hint:
    """The hint for the first fault in `results`. `shown` is in seconds of a reference."""
    order, fault = next((i, f) for i, f in enumerate(results) if f.strength >= 1)
    share = pair.shown.share(sum(fault.shown) / 2)
    sound = _sound(kind, pair.symbols, share, order, len(results))
    if kind in (HintKind.ENDING_MISSING, HintKind.EXTRA_MOVEMENT):
        share = 1
    elif sound is not None:
        share = (sound + 0.5) / len(pair.symbols)
    elif not order and share < 0.6 and text.lower().startswith(_FIRST_LETTERS.get(kind, ())):
        share = 0  # what comes before it in the reference is a breath
    position: Position = "start" if share < 0.3 else "end" if share > 0.7 else "middle"
    return Hint(kind, *seconds(fault.said, pair.said.utterance), *shown, position, sound)


def _sound(
    kind: HintKind, symbols: tuple[str, ...], share: float, order: int, count: int
) -> int | None:
    """The index in `symbols` of the sound that a fault concerns, or None.

    If the word has as many such sounds as the reference has shapes (`count`), they are matched in
    `order`. Otherwise it is the sound nearest to `share` of the way through the word.
    """
    if kind is HintKind.ENDING_MISSING:
        return len(symbols) - 1 if symbols else None
    wanted = _SOUNDS.get(kind, frozenset())
    if kind is HintKind.OPEN_WIDER:
        wanted = pronunciation.OPEN_VOWELS.intersection(symbols) or frozenset(VOWELS)
    fitting = [index for index, symbol in enumerate(symbols) if symbol in wanted]
    if len(fitting) == count:
        return fitting[order]
    return min(fitting, key=lambda index: abs((index + 0.5) / len(symbols) - share), default=None)


def seconds(span: tuple[float, float], utterance: Utterance) -> tuple[float, float]:
    """At least three steps long, so that it can be seen, and inside the recording."""
    duration = utterance.recording.duration
    start = max(min((span[0] - 1.5) / RATE, duration - 3 / RATE), 0)
    return float(start), float(min(max((span[1] + 1.5) / RATE, start + 3 / RATE), duration))
