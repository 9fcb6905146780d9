"""Draws words from the bank: some to practise, and others, as easy, to probe with."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from django.db.models import Q

from tutor.accounts.models import User
from tutor.analysis import phonetics
from tutor.bank import sounds
from tutor.bank import words as bank
from tutor.curriculum import naming
from tutor.curriculum.models import Lesson, Word
from tutor.goals.models import Level, ProbeItem

WORDS_A_GOAL = 10
_VOWELS_BESIDE = ("AA", "IY", "UW", "EY", "OW")
_CONSONANTS_BESIDE = ("M", "B", "P", "D", "F")
_CARRIERS = ("I see the {}", "look at the {}", "I want the {}", "point to the {}", "find the {}")
_ANY_CARRIER = "I can say {}"

Cell = tuple[str, str]  # a sound, and its place


class Drawn(NamedTuple):
    """A new word's fields."""

    text: str
    given_sounds: str = ""
    given_emoji: str | None = None


def for_goal(learner: User, sound: str, place: str, level: str) -> list[Drawn]:
    if level == Level.SOUND:
        return [Drawn(_spelled([sound]), sound, "")]
    if level == Level.SYLLABLE:
        return [Drawn(_spelled(each), " ".join(each), "") for each in _syllables(sound, place)]
    pool, probed = bank.search(sound=sound, place=place), _probed(learner)
    # Every other word is left for probes. A probed one is practised only if there is no other.
    free = [entry for entry in pool[::2] if entry.text not in probed]
    free = free or [entry for entry in pool if entry.text not in probed][:1] or pool[:1]
    chosen = bank.with_distinct_pictures(free)[:WORDS_A_GOAL]
    if level == Level.WORD:
        return [Drawn(entry.text) for entry in chosen]
    return phrases([Drawn(entry.text, "", entry.emoji) for entry in chosen], sound)


def _syllables(sound: str, place: str) -> list[tuple[str, ...]]:
    others = _CONSONANTS_BESIDE if sound in sounds.VOWELS else _VOWELS_BESIDE
    places = [place] if place else [each for each in sounds.PLACES if sounds.occurs(sound, each)]
    return [
        {"start": (sound, other), "middle": (other, sound, other), "end": (other, sound)}[at]
        for other, at in zip(others, cycle(places))
    ]


def _spelled(symbols: Iterable[str]) -> str:
    return "".join("igh" if each == "AY" else phonetics.spelling(each) for each in symbols)


def phrases(words: list[Drawn], sound: str = "") -> list[Drawn]:
    """Each word in a short phrase. Where it can be, the goal's sound is nowhere else in it."""
    free = [each for each in _CARRIERS if sound not in _symbols(each.format(""))]
    return [_carried(word, carrier) for word, carrier in zip(words, cycle(free or _CARRIERS))]


def _carried(word: Drawn, carrier: str) -> Drawn:
    entry = bank.find(word.text)
    carrier = carrier if entry and entry.is_thing else _ANY_CARRIER
    text, given = carrier.format(word.text), word.given_sounds
    if (" " in word.text and not entry) or len(text) > naming.LONGEST_WORD:
        return word  # it is a phrase already
    if entry and not given and entry.sounds != _symbols(entry.text):  # such as "bow"
        given = " ".join(entry.sounds)
    if given:
        before = [" ".join(_symbols(each)) for each in carrier.format("").split()]
        given = " | ".join([*before, given])
    return Drawn(text, given, word.given_emoji)


def like(word: Word) -> Drawn:
    """With the sounds that its instructor gave it, in ARPAbet, and its emoji."""
    given = " | ".join(map(" ".join, word.symbols_by_word)) if word.given_sounds else ""
    return Drawn(word.text, given, word.emoji)


def _symbols(text: str) -> tuple[str, ...]:
    return phonetics.symbols(text, "en")


def for_probe(learner: User, cells: list[Cell], each: int) -> dict[Cell, list[bank.Entry]]:
    """Up to `each` unpractised words for a cell, and no picture twice.

    Words from an earlier probe come first, so that a probe can be repeated.
    """
    practised = [entry for text in _practised(learner) if (entry := bank.find(text))]
    # A child who has practised "dog" would say that for the picture of "puppy".
    pictures, probed = {entry.emoji for entry in practised}, _probed(learner)
    pools = {cell: bank.search(sound=cell[0], place=cell[1]) for cell in cells}
    drawn: dict[Cell, list[bank.Entry]] = {cell: [] for cell in cells}
    for cell in sorted(cells, key=lambda cell: len(pools[cell])):  # the scarcest choose first
        pool = pools[cell][1::2] + pools[cell][::2]
        pool.sort(key=lambda e: (cell not in probed.get(e.text, ()), not e.names_picture))
        fresh = bank.with_distinct_pictures(e for e in pool if e.emoji not in pictures)
        # A probe takes at most half of a small pool, or a goal would have nothing to practise.
        drawn[cell] = fresh[: min(each, max(len(pool) // 2, 1))]
        pictures |= {entry.emoji for entry in drawn[cell]}
    return drawn


def _practised(learner: User) -> Iterable[str]:
    """The single words in all that they have tried, or have been given to practise."""
    words = Word.objects.filter(lesson__language__iregex="^en(-|$)").filter(
        Q(pk__in=learner.attempts.counted().values("word"))
        | Q(lesson__in=Lesson.objects.active().assigned_to(learner), retired_at=None)
    )
    texts = set(words.values_list("text", flat=True))
    return texts | {word for text in texts if " " in text for word in text.split()[-1:]}


def _probed(learner: User) -> dict[str, set[Cell]]:
    items = ProbeItem.objects.filter(probe__learner=learner).exclude(sound="")
    found: dict[str, set[Cell]] = {}
    for text, sound, place in items.values_list("word__text", "sound", "place"):
        found.setdefault(text, set()).add((sound, place))
    return found
