"""Reads the words out of a list as people type or paste it."""

import re
from dataclasses import dataclass

from tutor.accounts.text import one_line

_MARK = r"(?:\(?\d{1,3}[.):](?!\d)|\d{1,3}\s*[\t\u2013-]\s|\(?[a-zA-Z]\)\s|[a-z]\.\s|#\d{1,3}\s)"
_BULLET = r"(?:[\u2022\u2023\u25aa\u25cf\u25e6\u00b7\u2610\u2713\uf0b7\uf0a7]|[*+>\u2013\u2014-]\s)"
_LEADING = re.compile(rf"^\s*(?:{_BULLET}|\d{{1,3}}\t|{_MARK})\s*(?=\S)")
_NEXT_NUMBER = re.compile(r"\s\(?\d{1,3}[.)]\s")
_COUNTED = re.compile(r"^\s*(\d{1,3}) +(?=\S)")
_SURE_GAP = re.compile(r"[\t;\uff1b\u061b\u2022]")
_COMMA = re.compile(r"(?<!\d),|,(?!\d{3}\b)|[\u3001\uff0c\u060c]")  # but not the one in 1,000
_QUOTED = re.compile(r'["\u201c]([^"\u201c\u201d]+)["\u201d]')
_WITH_SOUNDS = re.compile(r"[^/,]*/[^/]+/")  # big cat /b-i-g, k-a-t/
_SENTENCE_ENDS = tuple(".?!\u2026\u3002\uff1f\uff01\u061f")

Reading = tuple[str, ...]


@dataclass(frozen=True)
class Part:
    """A stretch of the list. It has one reading if it is clear, and else the likeliest is first."""

    typed: str
    readings: tuple[Reading, ...]


def read(text: str) -> list[Part]:
    lines = [line for line in text.splitlines() if one_line(line)]
    counts = [found and int(found[1]) for found in map(_COUNTED.match, lines)]
    if len(lines) > 1 and counts == list(range(1, len(lines) + 1)):  # "1 ball", then "2 cats"
        bare = tuple(one_line(_COUNTED.sub("", line)) for line in lines)
        return [Part(one_line(lines[0]) + "\u2026", (bare, tuple(map(one_line, lines))))]
    return [_part(item) for line in lines for item in _items(line)]


def _items(line: str) -> list[str]:
    """Without numbers or bullets, and split wherever no phrase could go on."""
    unmarked = _LEADING.sub("", line)
    items = _NEXT_NUMBER.split(unmarked) if unmarked != line else [line]
    return [tidy for item in items for cell in _SURE_GAP.split(item) if (tidy := one_line(cell))]


def _part(item: str) -> Part:
    if not _QUOTED.sub("", item).strip(", "):  # quotes keep a phrase whole
        return Part(item, (_tidy(_QUOTED.findall(item)),))
    if _WITH_SOUNDS.fullmatch(item):
        return Part(item, ((item,),))
    if item.endswith(":"):  # a heading
        return Part(item, ((), (item,)))
    pieces = _tidy(_COMMA.split(item))
    if len(pieces) < 2:
        return Part(item, (pieces,))
    first, *middle, last = pieces
    last_two = re.split(r"(?:^| )(?:and|&) ", last.removesuffix("."), maxsplit=1)
    words = _tidy([first.rpartition(": ")[2], *middle, *last_two])
    single = sum(" " not in word for word in words)
    if item.endswith(_SENTENCE_ENDS):
        is_list = len(words) > 2 and single == len(words) and item.endswith(".")
        return Part(item, (words if is_list else (item,),))
    if len(words) > 2 and 2 * single > len(words):
        return Part(item, (words,))
    return Part(item, (words, (item,)))


def _tidy(texts: list[str]) -> Reading:
    return tuple(tidy for text in texts if (tidy := text.strip()))
