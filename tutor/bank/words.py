"""Finds words in the bank. It needs no database.

words.tsv has a row for each word. Its sounds are ARPAbet, with "/" between two words. Several
words may share a picture. `named` is "yes" for the word that a child would say for it unprompted.
"""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Protocol, TypeVar

from tutor.bank.sounds import VOWELS, places_in, plainness

TABLE = Path(__file__).with_name("words.tsv")
# How well a word shows on the lips: each name's least visibility, and its limit. Guesses.
SHOWS = {"well": (0.6, 2.0), "partly": (0.3, 0.6), "little": (0.0, 0.3)}


@dataclass(frozen=True)
class Entry:
    text: str
    emoji: str
    sounds: tuple[str, ...]
    places: tuple[str, ...]  # of each sound; empty on either side of the gap in "hot dog"
    topic: str
    names_picture: bool  # whether the picture alone would draw this word from a child
    is_thing: bool  # whether "the" may come before it

    @property
    def syllables(self) -> int:
        return sum(symbol in VOWELS for symbol in self.sounds)

    @property
    def visibility(self) -> float:
        """From 0 to 1, weighed as `lipmodel.visibility` weighs a film."""
        each = [plainness(symbol) for symbol in self.sounds]
        return (2 * fmean(each) + max(each)) / 3

    @property
    def shows(self) -> str:
        return next(name for name, (low, high) in SHOWS.items() if low <= self.visibility < high)

    def has(self, symbol: str, place: str = "") -> bool:
        return bool(self._indices(symbol, place))

    def has_in_a_blend(self, symbol: str, place: str = "") -> bool:
        """Whether that consonant is only ever beside another, as the "f" of "frog" is."""
        return symbol not in VOWELS and all(
            any(
                other not in VOWELS
                for other in (*self.sounds[:index][-1:], *self.sounds[index + 1 :][:1])
            )
            for index in self._indices(symbol, place)
        )

    def _indices(self, symbol: str, place: str) -> list[int]:
        return [
            index
            for index, (its, where) in enumerate(zip(self.sounds, self.places, strict=True))
            if its == symbol and place in ("", where)
        ]


@cache
def entries() -> tuple[Entry, ...]:
    found = []
    with TABLE.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            words = [word.split() for word in row["sounds"].split("/")]
            sounds = tuple(symbol for word in words for symbol in word)
            as_one, apart = places_in(sounds), [p for word in words for p in places_in(word)]
            places = tuple(a if a == b else "" for a, b in zip(as_one, apart, strict=True))
            entry = Entry(
                text=row["word"],
                emoji=row["picture"],
                sounds=sounds,
                places=places,
                topic=row["topic"],
                names_picture=row["named"] == "yes",
                is_thing=row["kind"] == "thing",
            )
            found.append(entry)
    return tuple(found)


@cache
def _by_text() -> dict[str, Entry]:
    return {entry.text.casefold(): entry for entry in entries()}


def find(text: str, language: str = "en") -> Entry | None:
    """None in any other language: the French "pain" is not the English one."""
    return _by_text().get(text.casefold()) if language.lower().split("-")[0] == "en" else None


def search(
    *,
    sound: str = "",
    place: str = "",
    syllables: int | None = None,
    shows: str = "",
    topic: str = "",
) -> list[Entry]:
    """Easiest first: the sound outside a blend, the picture's own name, few syllables and sounds.

    Numbers are in their own order.
    """
    found = [
        entry
        for entry in entries()
        if (not sound or entry.has(sound, place))
        and syllables in (None, entry.syllables)
        and shows in ("", entry.shows)
        and topic in ("", entry.topic)
    ]
    if not sound:
        return found
    found.sort(
        key=lambda e: (
            e.has_in_a_blend(sound, place),
            not e.names_picture,
            e.syllables,
            len(e.sounds) > 3,
        )
    )
    numbers = iter([entry for entry in entries() if entry.topic == "numbers" and entry in found])
    return [next(numbers) if entry.topic == "numbers" else entry for entry in found]


def numbers_first(text: str) -> tuple[bool, int]:
    """A sort key that puts "2" and "nine" before "10", and all three before other words."""
    named = [entry.text for entry in entries() if entry.topic == "numbers"]
    if text.casefold() in named[:11]:  # zero to ten
        return False, named.index(text.casefold())
    return (False, int(text)) if text.isdecimal() else (True, 0)


def minimal_pairs(one: str, other: str, place: str = "") -> list[tuple[Entry, Entry]]:
    """Words that differ only in that the first has `one` where the second has `other`."""
    seconds = search(sound=other, place=place)
    return [
        (first, second)
        for first in search(sound=one, place=place)
        for second in seconds
        if first.emoji != second.emoji
        and (index := _only_difference(first, second)) is not None
        and (first.sounds[index], second.sounds[index]) == (one, other)
        and place in ("", first.places[index])
    ]


def _only_difference(first: Entry, second: Entry) -> int | None:
    if len(first.sounds) != len(second.sounds):
        return None
    pairs = enumerate(zip(first.sounds, second.sounds, strict=True))
    differences = [index for index, (a, b) in pairs if a != b]
    return differences[0] if len(differences) == 1 else None


class _Pictured(Protocol):
    @property
    def emoji(self) -> str: ...


Pictured = TypeVar("Pictured", bound=_Pictured)


def with_distinct_pictures(items: Iterable[Pictured]) -> list[Pictured]:
    """Without those whose emoji an earlier one has. Those with none are all kept."""
    kept, seen = [], set()
    for item in items:
        if not item.emoji or item.emoji not in seen:
            kept.append(item)
            seen.add(item.emoji)
    return kept
