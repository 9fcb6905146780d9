"""How far apart two words are on the lips, going by their sounds.

Only plain differences count, so that many faint ones never add up to a question that cannot be
answered. The tongue is left out: a drawn mouth does not show it.
"""

import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby

PLAIN = 1.0  # the least difference that a learner is asked to see
SYLLABLE = 0.5  # for one more beat of the jaw; a guess


class Shape(Enum):
    CLOSED = auto()
    TEETH = auto()
    PUSHED = auto()
    ANY_LIPS = auto()  # a letter that is one of those three, by language
    ROUND = auto()
    HALF_ROUND = auto()
    OPEN = auto()
    HALF_OPEN = auto()
    SPREAD = auto()
    VAGUE = auto()


Look = tuple[Shape, ...]

_SHAPES = {
    Shape.CLOSED: ("P B M", "pbm"),
    Shape.TEETH: ("F V", "f"),
    Shape.PUSHED: ("W R SH ZH CH JH", ""),
    Shape.ANY_LIPS: ("", "vw"),
    Shape.ROUND: ("UW OW", "ou"),
    Shape.HALF_ROUND: ("AO OY AW", ""),
    Shape.OPEN: ("AA AE AY", "a"),
    Shape.HALF_OPEN: ("EH EY AH", "e"),
    Shape.SPREAD: ("IY IH", "iy"),
    Shape.VAGUE: ("UH ER", ""),
}
_OF_SOUND = {sound: shape for shape, (sounds, _) in _SHAPES.items() for sound in sounds.split()}
_OF_LETTER = {letter: shape for shape, (_, letters) in _SHAPES.items() for letter in letters}
_CONSONANTS = {Shape.CLOSED, Shape.TEETH, Shape.PUSHED, Shape.ANY_LIPS}
_VOWELS = set(Shape) - _CONSONANTS
_PUSHING = {Shape.ROUND, Shape.HALF_ROUND, Shape.VAGUE}
_UNLIKE_VOWELS = [
    {Shape.ROUND, Shape.OPEN},
    {Shape.ROUND, Shape.HALF_OPEN},
    {Shape.ROUND, Shape.SPREAD},
    {Shape.SPREAD, Shape.OPEN},
    {Shape.SPREAD, Shape.HALF_ROUND},
]


def of_sounds(symbols: Sequence[str]) -> Look:
    """What shows of these ARPAbet sounds."""
    shapes = [None, *(_OF_SOUND.get(symbol) for symbol in symbols), None]
    shown = []
    for symbol, before, shape, after in zip(symbols, shapes, shapes[1:], shapes[2:], strict=False):
        is_lost = shape is Shape.PUSHED and bool({before, after} & _PUSHING)  # "shoe" and "two"
        if shape and not is_lost and (symbol != "R" or after in _VOWELS):
            shown.append(shape)
    return _merged(shown)


def of_letters(text: str) -> Look:
    """A rough look, for a word whose sounds are unknown. Empty unless it has Latin letters."""
    letters = unicodedata.normalize("NFKD", text.casefold()).replace("ph", "f")
    shapes = [_OF_LETTER.get(letter) for letter in letters if not unicodedata.combining(letter)]
    return _merged([shape for shape, _ in groupby(shapes) if shape])


def _merged(shapes: list[Shape]) -> Look:
    """The two closures of "lamp" are one."""
    return tuple(
        shape
        for shape, before in zip(shapes, [None, *shapes], strict=False)
        if shape is not before or shape in _VOWELS
    )


@lru_cache(maxsize=4096)
def apart(one: Look, other: Look) -> float:
    """An edit distance. Under PLAIN, the two count as look-alikes."""
    row = [0.0]
    for shape in other:
        row.append(row[-1] + _extra(shape))
    for mine in one:
        above, row = row, [row[0] + _extra(mine)]
        for index, theirs in enumerate(other):
            changed = above[index] + _change(mine, theirs)
            row.append(min(changed, above[index + 1] + _extra(mine), row[-1] + _extra(theirs)))
    return row[-1]


def _extra(shape: Shape) -> float:
    return PLAIN if shape in _CONSONANTS else SYLLABLE


def _change(one: Shape, other: Shape) -> float:
    both = {one, other}
    if both <= _VOWELS:
        return PLAIN if both in _UNLIKE_VOWELS else 0
    if both <= _CONSONANTS:
        return 0 if one is other or Shape.ANY_LIPS in both else PLAIN
    return _extra(one) + _extra(other)
