"""The CMU Pronouncing Dictionary, packed so that a look-up unpacks one letter's words.

Copyright Carnegie Mellon University; its licence is in cmudict-licence.txt.
"""

import zipfile
from functools import lru_cache
from itertools import groupby
from pathlib import Path

PACKED = Path(__file__).with_name("cmudict.zip")


@lru_cache(maxsize=2048)
def look_up(word: str) -> tuple[str, ...] | None:
    """The ARPAbet sounds of a lower-case word, as it is most often said."""
    with zipfile.ZipFile(PACKED) as archive:
        if word[:1] not in archive.namelist():
            return None
        entries = archive.read(word[0])
    _, found, after = entries.partition(f"\n{word}\t".encode())
    return tuple(after[: after.index(b"\n")].decode().split()) if found else None


def pack(source: Path, target: Path = PACKED) -> None:
    """Rebuild the packed dictionary from pocketsphinx's `cmudict-en-us.dict`."""
    entries = sorted(line.split(" ", 1) for line in source.read_text("utf-8").splitlines())
    first_ways = [(word, sounds) for word, sounds in entries if not word.endswith(")")]
    with zipfile.ZipFile(target, "w") as archive:
        for letter, words in groupby(first_ways, key=lambda entry: entry[0][0]):
            lines = "".join(f"\n{word}\t{sounds}" for word, sounds in words) + "\n"
            archive.writestr(zipfile.ZipInfo(letter), lines, zipfile.ZIP_DEFLATED, 9)
