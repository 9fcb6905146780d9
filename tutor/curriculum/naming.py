"""When two texts are one word, and which word a file's name stands for."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from tutor.accounts.text import one_line

LONGEST_WORD = 100
MISTYPED = 0.85  # difflib's likeness; a guess that takes in "balll" and leaves out "pat" for "bat"

_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc\u00b4`", "'''''")
_GAP = r"[ _.-]*"
# What people and computers add to a name. The first can be no part of a word.
_ADDED = re.compile(
    rf"\s*[(\[]\d{{1,3}}[)\]]$|[_-]\d{{1,2}}$|[ _-]+take{_GAP}\d{{1,2}}$|^copy of "
    r"|(?: - |[_-])(?:copy|copia|copie|kopie)(?: \d{1,2})?$|^\d{1,3}(?:\. |\) | - |_)(?=\D)",
    re.IGNORECASE,
)
# This may be: "Room 2", "2 cats" and "hard copy" are phrases.
_PERHAPS_ADDED = re.compile(
    rf"{_GAP}\d{{1,3}}$|^\d{{1,3}}{_GAP}|[ _-]+v\d$"
    r"|[ _-]+\(?(?:copy|copia|copie|kopie|final|edited|trim|trimmed|new)\)?$",
    re.IGNORECASE,
)
_MEDIUM = "(?:image|video|movie|clip|photo|recording|download)"
# A device's own names: IMG_1234, 20240301_101500, WhatsApp Video 2024-03-01 at 10.15.00, 00012.
_NAMED_BY_A_DEVICE = re.compile(
    r"[^\W\d_][_-]?\d{3}|\d{5}|^0\d|\d[-_.]\d\d[-_.]\d|^[\da-f-]{16,}$|^\W*$"
    rf"|^(?:img|vid|mov|dsc|screenshot|untitled)[ _\d()-]*$|^{_MEDIUM}[ _(-]*\d+\)?$",
    re.IGNORECASE,
)
_DOUBTFUL = re.compile(rf"{_PERHAPS_ADDED.pattern}|^{_MEDIUM}$", re.IGNORECASE)


def folded(text: str) -> str:
    """Equal for texts that a lesson holds only once. "F" is a letter's name, and "f" its sound."""
    return text.translate(_APOSTROPHES).casefold() if len(text) > 1 else text


@dataclass(frozen=True)
class Match:
    word: str  # a known text or a new one; unless it is clear, only a guess
    is_clear: bool
    as_named: str = ""  # the name as a word of its own, if it can be one


def match(file_names: Iterable[str], known: Iterable[str]) -> list[Match]:
    """For each file. One that clearly names a new word makes that word known to the others."""
    words, stems = _Words(list(known)), [_stem(name) for name in file_names]
    found = {}
    for stem in sorted(stems, key=len):  # "ball" before "ball 2"
        found[stem] = words.named_by(stem)
        if found[stem].is_clear:
            words.add(found[stem].word)
    return [found[stem] for stem in stems]


class _Words:
    """Texts, to be found as they are written or in ever looser ways."""

    def __init__(self, texts: list[str]) -> None:
        self._by = {way: defaultdict[str, list[str]](list) for way in (folded, _bare, _unaccented)}
        self._spellings = {_bare(text): text for text in texts if _bare(text)}
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        for way, texts in self._by.items():
            if text not in texts[way(text)]:
                texts[way(text)].append(text)

    def named_by(self, stem: str) -> Match:
        *_, sure = _shortened(stem, _ADDED)
        new = one_line(sure.replace("_", " "))
        if _NAMED_BY_A_DEVICE.search(stem) or len(new) > LONGEST_WORD:
            new = ""
        for name in [stem, *_shortened(sure, _PERHAPS_ADDED)]:
            for way, texts in self._by.items():
                if way(name) and (same := texts.get(way(name))):
                    return Match(same[0], len(same) == 1 and _may_stand_for(name, same[0]), new)
        if near := difflib.get_close_matches(_bare(new), self._spellings, 1, MISTYPED):
            return Match(self._spellings[near[0]], False, new)
        return Match(new, new.isdecimal() or bool(new and not _DOUBTFUL.search(new)), new)


def _stem(file_name: str) -> str:
    return one_line(PurePosixPath(file_name).stem)


def _shortened(name: str, added: re.Pattern[str]) -> Iterator[str]:
    """The name, and then the name with less and less of what was added to it."""
    yield name
    while not name.isdecimal() and (shorter := added.sub("", name, count=1)) not in ("", name):
        yield (name := shorter)


def _bare(text: str) -> str:
    """Without the spaces and punctuation that file names lose or change."""
    return "".join(c for c in text.casefold() if unicodedata.category(c)[0] in "LMN")


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", _bare(text)))


def _may_stand_for(name: str, text: str) -> bool:
    """A name may lack a word's accents and apostrophes. But "papá" and "we'll" are other words."""
    has_own_apostrophe = "'" in folded(name) and "'" not in folded(text)
    return _bare(name) in (_bare(text), _unaccented(text)) and not has_own_apostrophe
