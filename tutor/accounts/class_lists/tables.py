"""A sheet of text cells, and the limits on its size."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from tutor.accounts.text import one_line

MOST_BYTES = 2 * 2**20
MOST_UNPACKED_BYTES = 20 * 2**20
MOST_NAMES = 500
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 5000, 100, 20
LONGEST_NAME = 150

Row = list[str]


class BadList(Exception):
    """Its message says what to change."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]  # all as long as each other


def tidy(rows: Iterable[Iterable[object]]) -> list[Row]:
    """Rows of one length, in their places, with no empty row or column at the end."""
    cells = (list(islice(row, MOST_COLUMNS)) for row in rows)
    table = [list(map(_text, row)) for row in islice(cells, MOST_ROWS)]
    if any(map(any, cells)):
        raise too_long()
    while table and not any(table[-1]):
        table.pop()
    width = max((at + 1 for row in table for at, cell in enumerate(row) if cell), default=0)
    return [row[:width] + [""] * (width - len(row)) for row in table]


def _text(cell: object) -> str:
    # One character more than a name may have, so that a long cell is still seen to be too long.
    return one_line(str(cell)[: 4 * LONGEST_NAME])[: LONGEST_NAME + 1].strip() if cell else ""


def filled(row: Row) -> int:
    return sum(map(bool, row))


def letter(column: int) -> str:
    """As a spreadsheet names the column: 0 is A, and 26 is AA."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def unreadable() -> BadList:
    return BadList(
        _("This file cannot be read as a list. Save it as xlsx or CSV, or paste the names.")
    )


def too_long() -> BadList:
    return BadList(_("This list has more than %d rows. Split it.") % MOST_ROWS)
