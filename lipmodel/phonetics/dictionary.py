"""The CMU Pronouncing Dictionary, packed so that a look-up unpacks one letter's words.

Copyright Carnegie Mellon University; its licence is in cmudict-licence.txt.
"""

import zipfile
from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from lipmodel.phonetics.symbols import Symbols, unstressed

PACKED = Path(__file__).with_name("cmudict.zip")


def look_up(word: str) -> Symbols | None:
    """The ARPAbet sounds of a lower-case word, as it is most often said."""
    return next(iter(ways(word)), None)


def ways(word: str) -> tuple[Symbols, ...]:
    """Every way of saying a lower-case word, the commonest first."""
    return tuple(dict.fromkeys(map(unstressed, stressed_ways(word))))


@lru_cache(maxsize=2048)
def stressed_ways(word: str) -> tuple[Symbols, ...]:
    """The same, with each vowel's stress after it."""
    with zipfile.ZipFile(PACKED) as archive:
        if word[:1] not in archive.namelist():
            return ()
        entries = archive.read(word[0])
    line = entries.partition(f"\n{word}\t".encode())[2].partition(b"\n")[0]
    return tuple(tuple(way.split()) for way in line.decode().split("\t") if way)


def entries() -> dict[str, Symbols]:
    """Every word, as it is most often said."""
    with zipfile.ZipFile(PACKED) as archive:
        lines = b"".join(map(archive.read, archive.namelist())).decode().split("\n")
    rows = (line.split("\t") for line in lines if line)
    return {word: unstressed(commonest.split()) for word, commonest, *_ in rows}


def pack(source: Path, target: Path = PACKED) -> None:
    """Rebuild the packed dictionary from `cmudict.dict` of github.com/cmusphinx/cmudict."""
    found = defaultdict(list)
    for line in source.read_text("utf-8").splitlines():
        word, sounds = line.partition(" #")[0].split(" ", 1)
        found[word.partition("(")[0]].append(sounds)  # "read(2)" is another way to say "read"
    with zipfile.ZipFile(target, "w") as archive:
        for letter, words in groupby(sorted(found), key=lambda word: word[0]):
            lines = "".join("\t".join([f"\n{word}", *found[word]]) for word in words) + "\n"
            archive.writestr(zipfile.ZipInfo(letter), lines, zipfile.ZIP_DEFLATED, 9)
