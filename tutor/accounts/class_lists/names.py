"""One person's name, from the cell or cells that hold it."""

import re
import unicodedata
from collections.abc import Sequence

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_lists import vocabulary as v

_LIST_MARK = re.compile(r"^(?:#?\d+[.):]? |\d+[.)]|[-*•·\N{EN DASH}\N{EM DASH}] ?)+")
# An address, a date or a long number. A short number may tell two Sams apart.
_DATA = re.compile(r"@|\d{3}|\d[/.-]\d")
_PUNCTUATION = " -.,'\"()·・`´\u2010\u2018\u2019\u201c\u201d\u200c\u200d"  # noqa: RUF001
_GARBLED = re.compile("[ÃÂÐÑ][\u0080-\u00bf]")  # UTF-8 that was once read as something else
_EMPTY = {"n/a", "#n/a", "na", "null", "none", "nan", "#ref!", "#value!", "#name?"}


class Order(TextChoices):
    """How a name that fills one cell is written."""

    GIVEN_FIRST = "given-first", _("“Ana Lee” or “Lee, Ana”")
    FAMILY_FIRST = "family-first", _("“Lee Ana” or “LEE Ana”")
    AS_WRITTEN = "as-written", _("Keep it as it is written")


def whole(cells: Sequence[str], order: Order) -> str:
    """Given name first."""
    parts = [part for cell in cells if (part := trimmed(cell))]
    if len(cells) > 1 or not parts or order == Order.AS_WRITTEN:
        return " ".join(parts)
    pieces = [piece.strip() for piece in parts[0].split(",") if piece.strip()]
    suffixes = [piece for piece in pieces[1:] if _is_suffix(piece)]
    pieces = [piece for piece in pieces if piece not in suffixes]
    if len(pieces) == 1 and order == Order.FAMILY_FIRST:
        words = pieces[0].split()
        family = capitals(pieces[0]) or max(1, len(words) - 1)
        pieces = [" ".join(words[:family]), " ".join(words[family:])]
    if len(pieces) > 2:
        return parts[0]
    return " ".join(filter(None, [*reversed(pieces), *suffixes]))


def trimmed(cell: str) -> str:
    """Without a list's number before it, or the date, number or address after it."""
    words = _LIST_MARK.sub("", cell).split()
    if any(map(_DATA.search, words)):
        words = words[: next(at for at, word in enumerate(words) if re.search(r"[\d@]", word))]
    name = " ".join(words).lstrip(" ,;").rstrip(" ,;-(<\N{EN DASH}")
    is_blank = name.casefold() in _EMPTY and name not in ("Na", "Nan", "Null")
    return name if any(map(str.isalpha, name)) and not is_blank else ""


def may_be_cut_wrongly(cell: str) -> bool:
    """ "Ana Lee May 4, 2018" does not say where the name ends. "Ana Lee 04/05/2018" does."""
    first = next((w for w in _LIST_MARK.sub("", cell).split() if re.search(r"[\d@]", w)), "")
    return bool(_DATA.search(cell)) and not re.search(r"@|\d{5}|\d[/.-]\d", first)


def capitals(name: str) -> int:
    """How many words in capitals start a name such as "DE LA TOUR Ana". "AJ Lee" has none."""
    words = name.split()
    count = next((at for at, word in enumerate(words) if not word.isupper()), 0)
    return count if sum(map(str.isalpha, "".join(words[:count]))) > 2 else 0


def is_plain(name: str) -> bool:
    """Whether it is made of what names are made of."""
    kinds = {unicodedata.category(c)[0] for c in name if c not in _PUNCTUATION}
    return (
        "L" in kinds and kinds <= {"L", "M"} and name[0] not in '("' and not _GARBLED.search(name)
    )


def could_be(cell: str) -> bool:
    """Whether a column of such cells might be names: not "F", "3B", "female" or "Mother"."""
    name = trimmed(cell)
    if (
        not name
        or re.search(r"\d", "".join(name.split()[:2]))
        or (len(name) == 1 and name.isascii())
    ):
        return False
    if " " not in name and may_be_cut_wrongly(cell):  # "4 March 2018"
        return False
    words = set(v.words(name)) - {"mae", "pere", "pai"}
    return not (words and words <= v.SEX | v.LEARNER | v.OTHER_PERSON | {"yes", "true", "false"})


def is_family_and_given(cells: Sequence[str]) -> bool:
    parts = [cell for cell in cells if not _is_suffix(cell)]
    return len(parts) <= 2 and all(map(could_be, parts))


def is_furniture(row: Sequence[str]) -> bool:
    """A total, a page number, or a line such as "Printed on: Monday"."""
    cells = [cell for cell in row if cell]
    words = v.words(cells[0]) if cells else []
    words = words[1:] if words[:1] == ["grand"] else words
    if not words:
        return False
    if re.match(r"# ?[^\W\d]|[^\d:]+:", cells[0]) and words[0] not in ("n", "ref", "value"):
        return True
    if words[0].isdecimal():  # "24 students"
        return len(words) > 1 and words[1] in v.LEARNER | {"records", "rows", "of"}
    if words[0] in v.NUMBERED:
        return words[1:2] != [] and words[1].isdecimal()
    is_label = words[0] in v.FURNITURE or words[:2] in (["number", "of"], ["end", "of"])
    return is_label and not (words[0] in ("date", "points", "count") and _is_person(cells))


def _is_person(cells: list[str]) -> bool:
    """Date and Points are also family names."""
    rest = v.words(" ".join(cells[:2]))[1:2]
    return bool(rest) and rest[0].isalpha() and rest[0] not in ("possible", "of", "due", "printed")


def _is_suffix(text: str) -> bool:
    return text.casefold().rstrip(".") in v.SUFFIX
