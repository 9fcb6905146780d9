"""A list read with the instructor's choices, with a guess for each that she has not made."""

from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from tutor.accounts.class_lists import lines, names, sources, tables
from tutor.accounts.class_lists import vocabulary as v
from tutor.accounts.class_lists.columns import Columns, Layout, mostly
from tutor.accounts.class_lists.lines import Line
from tutor.accounts.class_lists.names import Order
from tutor.accounts.class_lists.sources import Source
from tutor.accounts.class_lists.tables import BadList, Sheet

EXAMPLES = 8


@dataclass(frozen=True)
class Choices:
    encoding: str = ""
    sheet: int | None = None
    columns: Columns = ()
    order: Order | None = None


@dataclass
class Reading:
    choices: Choices  # as they were made or guessed
    sheets: list[Sheet]
    layout: Layout
    lines: list[Line]
    # By what is to be chosen: "sheet", "columns", "order" or "rows".
    questions: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [line.name for line in self.lines if line.is_ticked]

    def describe(self, column: int) -> str:
        """As in "B: Surname", or with no headings, "B: Lee, Ray"."""
        said = self.layout.titles[column] or ", ".join(self.layout.cells(column)[:2])
        return f"{tables.letter(column)}: {said[:40]}" if said else tables.letter(column)


class WhichEncoding(Exception):
    """The file is not UTF-8, and does not say what it is. `ways` has some names in each."""

    def __init__(self, ways: dict[str, list[str]]) -> None:
        super().__init__(_("This file does not say its encoding. Which names look right?"))
        self.ways = ways


def read(source: Source, choices: Choices) -> Reading:
    if source.undecoded and not choices.encoding:
        raise WhichEncoding(_ways(source))
    sheets = source.sheets_in(choices.encoding)
    if choices.sheet is not None or len(sheets) == 1:
        return _read_sheet(sheets, replace(choices, sheet=choices.sheet or 0))
    each = [_read_sheet(sheets, Choices(sheet=at)) for at in range(len(sheets))]
    best = max(each, key=_promise)
    reading = _read_sheet(sheets, replace(choices, sheet=best.choices.sheet))
    rivals = [other for other in each if _promise(other)[0] and other.names != best.names]
    if rivals or not _promise(best)[0]:
        question = _("This workbook has several sheets. Which has your class?")
        reading.questions = {"sheet": question} | reading.questions
    return reading


def _promise(reading: Reading) -> tuple[bool, bool, bool]:
    """Whether the sheet could be a class at all, and how much it looks like one."""
    is_headed = reading.layout.heading_row is not None and "columns" not in reading.questions
    sure = [line for line in reading.lines if line.is_ticked and line.is_sure]
    has_names = bool(reading.names) if is_headed else len(sure) > 1 or " " in "".join(reading.names)
    title = v.words(reading.sheets[reading.choices.sheet or 0].name)
    is_of_adults = bool(v.OTHER_PERSON.intersection(title)) and v.LEARNER.isdisjoint(title)
    return has_names and not is_of_adults, is_headed, has_names


def _read_sheet(sheets: list[Sheet], choices: Choices) -> Reading:
    if not 0 <= (at := choices.sheet or 0) < len(sheets):
        raise BadList(_("The list has no such sheet."))
    questions = {}
    rows = sheets[at].rows
    if _is_one_row_of_names(rows):
        rows = [[cell] for cell in rows[0] if cell]
        questions["rows"] = _("These were all on one line. Is each of them a learner?")
    layout = Layout(rows)
    if not all(0 <= column < layout.width for column in choices.columns):
        raise BadList(_("The list has no such column."))
    columns, is_sure = (choices.columns, True) if choices.columns else layout.guess
    if not is_sure:
        questions["columns"] = _("Which column has the learners' names?")
    order, is_sure = (choices.order, True) if choices.order else _order(layout, columns)
    if not is_sure:
        questions["order"] = _("Which comes first in this list, the given or the family name?")
    found = lines.of(layout, columns, order)
    if (ticked := sum(line.is_ticked for line in found)) > tables.MOST_NAMES:
        for line in found:
            line.is_ticked, line.is_sure = False, True
        questions["rows"] = _(
            "This list has %(found)d names. Choose at most %(most)d learners at a time."
        ) % {"found": ticked, "most": tables.MOST_NAMES}
    elif not all(line.is_sure for line in found):
        questions.setdefault("rows", _("Are the marked rows learners?"))
    elif not ticked and columns:
        questions["rows"] = _("No names were found. Which rows are learners?")
    return Reading(replace(choices, columns=columns, order=order), sheets, layout, found, questions)


def _is_one_row_of_names(rows: list[tables.Row]) -> bool:
    """As in "Ana, Ben, Cy", typed on one line."""
    cells = [cell for cell in rows[0] if cell]
    if len(rows) > 1 or len(cells) < 3 or Layout(rows).heading_row is not None:
        return False
    return all(map(names.could_be, cells))


def _order(layout: Layout, columns: Columns) -> tuple[Order, bool]:
    if len(columns) != 1:
        return Order.GIVEN_FIRST, True
    heading = layout.headings[columns[0]]
    cells = [name for cell in layout.cells(columns[0]) if " " in (name := names.trimmed(cell))]
    if mostly("," in cell for cell in cells):
        # With no heading, "Ana Lee, Pat Lee" may be two people.
        are_two = mostly(all(" " in part.strip() for part in cell.split(",")) for cell in cells)
        return Order.GIVEN_FIRST, heading.is_known or not are_two
    if mostly(map(names.capitals, cells)):
        return Order.FAMILY_FIRST, True
    if heading.is_family_first:  # "García López Ana María" does not say where to part it
        is_clear = all("," in cell or cell.count(" ") == 1 for cell in cells)
        return Order.FAMILY_FIRST, is_clear
    return Order.GIVEN_FIRST, True


def _ways(source: Source) -> dict[str, list[str]]:
    """Of encodings that show the same, only the first is offered."""
    readings: dict[str, Reading] = {}
    refusal = tables.unreadable()
    for encoding, text in source.texts().items():
        try:
            readings[encoding] = read(sources.from_text(_telling_part(text)), Choices())
        except BadList as error:
            refusal = error
    if not readings:
        raise refusal
    ways: dict[str, list[str]] = {}
    for encoding, reading in readings.items():
        if (shown := _examples(reading)) not in ways.values():
            ways[encoding] = shown
    return ways


def _telling_part(text: str) -> str:
    """The start, and the first lines after it that differ between encodings."""
    rows = text.splitlines(keepends=True)
    return "".join(rows[:40] + [row for row in rows[40:] if not row.isascii()][:40])


def _examples(reading: Reading) -> list[str]:
    """Names with letters that differ between encodings, or else other cells that have them."""
    cells = [cell for line in reading.lines for cell in line.cells]
    telling = [name for name in reading.names if not name.isascii()]
    telling = telling or [cell for cell in cells if not cell.isascii()] or reading.names
    shown: list[str] = []
    for text in telling:  # each adds a letter, so that two encodings that differ look different
        if not shown or {c for c in text if not c.isascii()} - set("".join(shown)):
            shown.append(text[:60])
    return shown[:EXAMPLES]
