"""Digits as English words.

No library does this here: num2words is LGPL, and inflect is slow to import and has dependencies.
"""

import re

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_NUMBER = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]+)(?:\.([0-9]+)|(st|nd|rd|th)\b)?")


def spelled_out(text: str) -> str:
    """Lower-case `text` with each number, such as 21, 1,000, 2.5 or 3rd, in words."""
    return _NUMBER.sub(lambda found: f" {' '.join(_words(*found.groups()))} ", text)


def _words(whole: str, decimals: str | None, ordinal: str | None) -> list[str]:
    digits = whole.replace(",", "")
    is_code = digits.startswith("0") or len(digits) > 12
    words = _one_by_one(digits) if is_code else _cardinal(int(digits))
    if decimals:
        words += ["point", *_one_by_one(decimals)]
    if ordinal:
        words[-1] = _ORDINALS.get(words[-1], re.sub("y$", "ie", words[-1]) + "th")
    return words


def _one_by_one(digits: str) -> list[str]:
    return [_SMALL[int(digit)] for digit in digits]


def _cardinal(number: int) -> list[str]:
    """The words of `number`; none for 0, which is what remains of a round number."""
    for scale, name in _SCALES.items():
        if number >= scale:
            return [*_cardinal(number // scale), name, *_cardinal(number % scale)]
    if number >= 20:
        return [_TENS[number // 10 - 2], *_cardinal(number % 10)]
    return [_SMALL[number]] if number else []
