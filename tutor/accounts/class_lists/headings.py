"""What a column's heading says that it holds."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from tutor.accounts.class_lists import vocabulary as v
from tutor.accounts.class_lists.tables import Row

WITHIN_ROWS = 30


class Kind(Enum):
    WHOLE = auto()  # "Student", "Last, First"
    NAME = auto()  # "Name": the whole, or whichever part has no column
    GIVEN = auto()
    FAMILY = auto()
    MORE_FAMILY = auto()
    BETWEEN = auto()
    OTHER_PERSON = auto()
    IDENTITY = auto()
    GROUP = auto()
    ROLE = auto()
    STATUS = auto()
    DETAIL = auto()
    UNKNOWN = auto()


NAME_KINDS = (Kind.WHOLE, Kind.NAME, Kind.GIVEN, Kind.FAMILY)
# In the order in which they win: "Parent's email" is not the learner's.
_NOT_NAMES = {
    Kind.OTHER_PERSON: v.OTHER_PERSON,
    Kind.GROUP: v.GROUP,
    Kind.IDENTITY: v.IDENTITY,
    Kind.ROLE: v.ROLE,
    Kind.STATUS: v.STATUS,
    Kind.DETAIL: v.DETAIL,
}
_PARTS = {
    Kind.GIVEN: v.GIVEN | v.OF_GIVEN,
    Kind.FAMILY: v.FAMILY | v.OF_FAMILY,
    Kind.NAME: v.NAME,
    Kind.BETWEEN: v.BETWEEN,
}
_OF_NAMES = v.LEARNER.union(v.PREFERRED, v.MORE_FAMILY, v.FILLER, *_PARTS.values())
_KNOWN = _OF_NAMES.union(*_NOT_NAMES.values())


@dataclass(frozen=True)
class Heading:
    kind: Kind = Kind.UNKNOWN
    is_known: bool = False  # every word of it
    says_learner: bool = False
    is_preferred: bool = False
    is_family_first: bool = False


@lru_cache(maxsize=2048)
def _of_words(outside: tuple[str, ...], bracketed: tuple[str, ...]) -> Heading:
    said = [*outside, *(word for word in bracketed if word in _KNOWN)]
    is_known = bool(outside) and _KNOWN.issuperset(outside)
    says_learner = not v.LEARNER.isdisjoint(said)
    for kind, meaning in _NOT_NAMES.items():
        if meaning.intersection(said if kind is Kind.OTHER_PERSON else outside):
            is_id = kind is Kind.DETAIL and says_learner and not v.NUMBER.isdisjoint(said)
            return Heading(Kind.IDENTITY if is_id else kind, is_known, says_learner)
    if not is_known:
        return Heading(says_learner=says_learner)
    parts = [kind for word in said for kind, meaning in _PARTS.items() if word in meaning]
    if (v.OF_GIVEN | v.OF_FAMILY).intersection(said):  # "last name" is one part, not two
        parts = [part for part in parts if part is not Kind.NAME]
    is_preferred = not v.PREFERRED.isdisjoint(said)
    if len(set(parts)) > 1:
        is_family_first = parts[0] is not Kind.GIVEN and parts[-1] is not Kind.FAMILY
        return Heading(Kind.WHOLE, True, says_learner, is_preferred, is_family_first)
    kind = parts[0] if parts else Kind.WHOLE if says_learner else Kind.UNKNOWN
    if kind is Kind.FAMILY and v.MORE_FAMILY.intersection(said):
        kind = Kind.MORE_FAMILY
    return Heading(kind, kind is not Kind.UNKNOWN, says_learner, is_preferred)


def of(cell: str) -> Heading:
    outside = re.sub(r"\(.*?\)|\[.*?\]", " ", cell)
    if len(cell) > 80 or not (words := _words(outside)):
        return Heading()
    bracketed = _words(cell)
    for word in words:
        if word in bracketed:
            bracketed.remove(word)
    # Only known words are remembered, so that no one's name outlives its list.
    return _of_words(*(tuple(w if w in _KNOWN else "?" for w in ws) for ws in (words, bracketed)))


def names_learners(row: Row) -> bool:
    return any(of(cell).kind in NAME_KINDS for cell in row)


def _words(text: str) -> list[str]:
    return [part for word in v.words(text) for part in _unglued(word)]


def _unglued(word: str) -> list[str]:
    """ "studentfirstname" is three words, but "Adele" is not "ad", "e" and "le"."""
    if word not in _KNOWN:
        for at in range(4, len(word) - 1):
            if word[:at] in _KNOWN and _KNOWN.issuperset(rest := _unglued(word[at:])):
                if rest[-1] in v.NAME | v.GIVEN | v.FAMILY | v.IDENTITY | v.NUMBER:
                    return [word[:at], *rest]
                break
    return [word]
