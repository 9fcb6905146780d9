"""Reads learners' names from pasted text, a CSV file or an xlsx workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice

from django.utils.translation import gettext as _

from tutor.accounts.text import one_line

MOST_BYTES = 2 * 2**20
MOST_UNPACKED_BYTES = 20 * 2**20
MOST_NAMES = 500
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 5000, 100, 20
LONGEST_NAME = 150
HEADING_WITHIN_ROWS = 30
ENCODINGS = ["utf-8", "windows-1252"]  # for a file with no byte-order mark

_WHO = r"(?:(?:learner|student|pupil|child)s?)"
_FULL = re.compile(rf"{_WHO}?(?:full|display)?names?|nombre|nombrecompleto|nome|nom|naam|nama")
_PERSON = re.compile(_WHO)
_FIRST = re.compile(rf"{_WHO}?(?:legal)?(?:first(?:name)?|givenname|forename)|vorname|prénom")
_LAST = re.compile(rf"{_WHO}?(?:legal)?(?:last(?:name)?|familyname|surname)|nachname|apellidos?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?(?::? ?\d*)", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(?:\d+[.)]|[-*•]) ")

Row = list[str]


class BadRoster(Exception):
    """Its message says what to change."""


def from_text(text: str) -> list[str]:
    """One name a line. Cells pasted from a spreadsheet are read as a table."""
    lines = text.splitlines()
    rows = _tidy(line.split("\t") for line in lines)
    names = _under_heading(rows)
    if names is None:
        names = [_LIST_MARK.sub("", one_line(line)) for line in lines]
    return _checked(names)


def from_file(data: bytes) -> list[str]:
    """The names in a CSV or xlsx file, which is known by its content."""
    if len(data) > MOST_BYTES:
        raise BadRoster(_("This file is over the limit of %d MB.") % (MOST_BYTES // 2**20))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadRoster(_("This is an old or locked Excel file. Save it as xlsx or CSV."))
    tables = _sheets(data) if data.startswith(b"PK\x03\x04") else _readings(data)
    for rows in tables:
        if names := _under_heading(rows):
            return _checked(names)
    rows = next((rows for rows in tables if any(map(any, rows))), [])
    if _under_heading(rows) == []:
        return _checked([])
    if any(sum(map(bool, row)) > 1 for row in rows):
        raise BadRoster(
            _("Which column has the names? Head it “Name”, or use “First name” and “Last name”.")
        )
    return _checked("".join(row) for row in rows)


def _readings(data: bytes) -> list[list[Row]]:
    """The text split by each separator that spreadsheets use, the likeliest first."""
    from bs4 import UnicodeDammit  # like openpyxl, it would slow every start

    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    unreadable = BadRoster(_("This file cannot be read. Save it as xlsx or as CSV UTF-8."))
    if text is None or "\0" in text:
        raise unreadable
    try:
        readings = [
            _tidy(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True))
            for mark in sorted(",;\t|", key=text.count, reverse=True)
        ]
    except csv.Error:
        raise unreadable from None
    return readings


def _sheets(data: bytes) -> list[list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(member.file_size for member in packed.infolist()) > MOST_UNPACKED_BYTES:
                raise BadRoster(_("This workbook is too large. Keep only the sheet of names."))
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [
                _tidy(sheet.iter_rows(1, MOST_ROWS + 1, 1, MOST_COLUMNS, values_only=True))
                for sheet in shown[:MOST_SHEETS]
            ]
    except BadRoster:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged workbook
        raise BadRoster(_("This file cannot be read. Save it as xlsx or as CSV UTF-8.")) from None


def _tidy(rows: Iterable[Iterable[object]]) -> list[Row]:
    tidied = [
        ["" if cell is None else one_line(str(cell)) for cell in islice(row, MOST_COLUMNS)]
        for row in islice(rows, MOST_ROWS + 1)
    ]
    if any(map(any, tidied[MOST_ROWS:])):
        raise BadRoster(_("This list has more than %d rows. Split it.") % MOST_ROWS)
    return tidied


def _under_heading(rows: list[Row]) -> list[str] | None:
    """The names below the row of headings, or None if there is no such row."""
    found = [
        (index, columns)
        for index, row in enumerate(rows[:HEADING_WITHIN_ROWS])
        if (columns := _name_columns(row))
    ]
    if not found:
        return None
    # A title such as "Students" may sit above the real headings, which fill more cells.
    index, columns = max(found, key=lambda heading: sum(map(bool, rows[heading[0]])))
    below = rows[index + 1 :]
    if len(rows[index]) == 1:  # one column, so the comma of "Lee, Sam" separates nothing
        below = [[", ".join(filter(None, row))] for row in below]
    return list(_names(below, columns))


def _names(rows: list[Row], columns: list[int]) -> Iterator[str]:
    for row in rows:
        name = " ".join(row[column] for column in columns if column < len(row) and row[column])
        is_note = name.startswith("#") or _TOTAL.fullmatch(name)
        if _name_columns(row) != columns and not is_note:  # headings repeat on printed lists
            yield name


def _name_columns(row: Row) -> list[int]:
    headings = [re.sub(r"\(.*\)|[\W_]", "", cell[:60].casefold()) for cell in row]
    first, last, full, person = (
        [index for index, heading in enumerate(headings) if kind.fullmatch(heading)][:1]
        for kind in (_FIRST, _LAST, _FULL, _PERSON)
    )
    if last and (first or full):
        return (first or full) + last
    return full or first or person


def _checked(found: Iterable[str]) -> list[str]:
    names = [name for name in found if name]
    if not names:
        raise BadRoster(_("No names were found. Put one name on each line."))
    if len(names) > MOST_NAMES:
        raise BadRoster(_("Add at most %d learners at a time.") % MOST_NAMES)
    for name in names:
        if len(name) > LONGEST_NAME:
            raise BadRoster(_("“%s…” is too long for a name. Put one on each line.") % name[:30])
    return names
