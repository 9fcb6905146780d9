"""The table in a text: CSV, pasted cells, a plain list, or a web page saved as a spreadsheet."""

import csv
import io
import re
from html.parser import HTMLParser

from tutor.accounts.class_lists import headings, names, tables
from tutor.accounts.class_lists.tables import Row

SEPARATORS = "\t;|,"  # of two that part as many rows, the earlier is taken


def rows(text: str) -> list[Row]:
    if text.lstrip().startswith("<") and re.search(r"<(?:\w+:)?table\b", text, re.IGNORECASE):
        return tables.tidy(_Markup(text).rows)
    text = text.replace("\0", " ")
    if declared := re.match(r'"?sep=(.)"?\1*(?=[\r\n])', text, re.IGNORECASE):
        return _split(text[declared.end() :], declared[1])
    marks = [mark for mark in SEPARATORS if mark in text] or ["\t"]
    mark, table = max(((mark, _split(text, mark)) for mark in marks), key=lambda by: _parted(by[1]))
    if mark == "," and _commas_are_in_names(text, table):
        return [[", ".join(filter(None, row))] for row in table]
    return table


def _split(text: str, mark: str) -> list[Row]:
    # A quotation mark that is never closed would swallow every line after it.
    quote = None if text.count('"') % 2 else '"'
    lines = io.StringIO(text, newline="")
    try:
        return tables.tidy(
            csv.reader(lines, delimiter=mark, quotechar=quote, skipinitialspace=True)
        )
    except (csv.Error, ValueError):
        raise tables.unreadable() from None


def _parted(table: list[Row]) -> tuple[bool, int]:
    """How well a separator fits: it lays bare a heading, and it parts many rows."""
    several = [row for row in table if tables.filled(row) > 1]
    has_heading = any(map(headings.names_learners, several[: headings.WITHIN_ROWS]))
    return has_heading, len(several) or -sum(len("".join(row)) for row in table)


def _commas_are_in_names(text: str, table: list[Row]) -> bool:
    """Whether "Lee, Ana" is one name, and not two cells."""
    several = [[cell for cell in row if cell] for row in table if tables.filled(row) > 1]
    people = [row for row in several if not names.is_furniture(row)]
    if not people or not all(names.is_family_and_given(row) for row in people):
        return False
    if any(all(headings.of(cell).is_known for cell in row) for row in people[:3]):
        return False
    has_one_heading = any(tables.filled(r) == 1 and headings.names_learners(r) for r in table[:3])
    return has_one_heading or not re.search(r",\w", text)


class _Markup(HTMLParser):
    """Many school systems export HTML, or Excel 2003's XML, under the name .xls."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.open_cell: int | None = None
        try:
            self.feed(text)
        except AssertionError:  # its way of refusing a malformed declaration
            raise tables.unreadable() from None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        sizes = {name: int(n) for name, n in attrs if n and re.fullmatch("[0-9]{1,2}", n)}
        if tag in ("tr", "row"):
            self.rows.append([])
            self.open_cell = None
        elif tag in ("td", "th", "cell") and self.rows:
            row = self.rows[-1]
            row += [""] * (sizes.get("ss:index", 0) - 1 - len(row))
            self.open_cell = len(row)
            row += [""] * max(1, sizes.get("colspan", 1 + sizes.get("ss:mergeacross", 0)))
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag.rpartition(":")[2] in ("td", "th", "cell", "tr", "row", "table"):
            self.open_cell = None

    def handle_data(self, data: str) -> None:
        if self.open_cell is not None:
            self.rows[-1][self.open_cell] += data
