"""Which rows of a sheet are learners, and why the others are not."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from tutor.accounts.class_lists import headings, names
from tutor.accounts.class_lists import vocabulary as v
from tutor.accounts.class_lists.columns import Columns, Layout, is_adult_role, mostly
from tutor.accounts.class_lists.headings import Kind
from tutor.accounts.class_lists.names import Order
from tutor.accounts.class_lists.tables import LONGEST_NAME, Row, filled

MOST_WORDS = 7  # a guess
MOST_NAMESAKES = 10  # that a row is compared with


@dataclass
class Line:
    number: int  # as the spreadsheet counts its rows
    cells: Row
    name: str  # empty if the row cannot be a learner
    is_ticked: bool = True
    is_sure: bool = True
    note: str = ""

    def leave_out(self, note: str) -> None:
        self.is_ticked, self.note = False, note

    def ask(self, note: str, *, guess: bool) -> None:
        self.is_ticked, self.is_sure, self.note = guess, False, note


def of(layout: Layout, columns: Columns, order: Order) -> list[Line]:
    """Every row that is not empty, ticked if it seems to be a learner's first."""
    lines = [
        Line(at + 1, row, names.whole([row[column] for column in columns], order))
        for at, row in enumerate(layout.rows)
        if any(row)
    ]
    sifter = _Sifter(layout, columns, lines)
    for step in (sifter.surroundings, sifter.roles, sifter.oddities, sifter.repeats):
        step([line for line in lines if line.is_ticked and line.is_sure])
    return lines


class _Sifter:
    """Each step takes the lines that no earlier one has left out or asked about."""

    def __init__(self, layout: Layout, columns: Columns, lines: list[Line]) -> None:
        self.layout, self.columns, self.lines = layout, columns, lines

    def parts(self, line: Line) -> list[str]:
        return [line.cells[column] for column in self.columns]

    def details(self, line: Line) -> int:
        return filled(line.cells) - filled(self.parts(line))

    def surroundings(self, lines: list[Line]) -> None:
        """Titles, headings, totals and footers, and a second table of other people."""
        layout, others = self.layout, ""
        titles = [v.words(layout.titles[column]) for column in self.columns]
        for line in lines:
            parts = self.parts(line)
            if line.number == layout.start or (
                any(titles) and list(map(v.words, parts)) == titles  # printed lists repeat them
            ):
                line.leave_out(_("Headings"))
            elif names.is_furniture(line.cells) or names.is_furniture([line.name]):
                line.leave_out(_("Not a name"))
            elif line.number < layout.start:
                line.leave_out(_("Above the headings"))
                is_full = filled(line.cells) >= max(2, filled(layout.titles))
                if is_full and line.name and not any(headings.of(c).is_known for c in line.cells):
                    line.ask(_("It is above the headings."), guess=False)
            elif section := self.section(line):
                others = section if headings.of(section).kind is Kind.OTHER_PERSON else ""
                line.leave_out(_("Headings"))
            elif not line.name:
                line.leave_out(_("No name"))
            elif others:
                line.ask(_("It is under “%s”.") % others, guess=False)
            if len(line.name) > LONGEST_NAME:
                line.name = ""
                if line.is_ticked:
                    line.ask(_("It is too long for a name."), guess=False)

    def section(self, line: Line) -> str:
        """The heading, such as "Staff" or "Pupils", if the row starts another table."""
        cells = [cell for cell in line.cells if cell]
        kinds = {headings.of(part).kind for part in self.parts(line) if part}
        if kinds - {*headings.NAME_KINDS, Kind.OTHER_PERSON}:
            return ""
        if not all(headings.of(cell).is_known for cell in cells[:3]):
            return ""
        people = (cell for cell in cells if (v.STAFF | v.LEARNER).intersection(v.words(cell)))
        return next(people, "")

    def roles(self, lines: list[Line]) -> None:
        titles = [set(v.words(title)) for title in self.layout.titles]
        flags = {at: title for at, title in enumerate(titles) if "is" in title}  # "Is student"
        for line in lines:
            for column, title in flags.items():
                answer = line.cells[column].casefold()
                if title & (v.STAFF if answer in v.YES else v.LEARNER if answer in v.NO else set()):
                    line.leave_out(_("Not a learner"))
            for column in self.layout.role_columns:
                role = line.cells[column]
                if is_adult_role(role):
                    line.leave_out(_("Not a learner: %s") % role)
                elif v.LEARNER.isdisjoint(v.words(role)):
                    line.ask(_("Its role, “%s”, may not be a learner's.") % role, guess=False)
            for column in self.layout.headed(Kind.STATUS):
                if line.is_ticked and v.GONE.intersection(v.words(status := line.cells[column])):
                    line.ask(_("It is marked “%s”.") % status, guess=False)

    def oddities(self, lines: list[Line]) -> None:
        """Rows that are unlike a name, or unlike the other rows."""
        usual = Counter(map(self.details, lines)).most_common(1)
        for line in lines:
            words, parts = v.words(line.name), self.parts(line)
            is_bare = not self.details(line) and any(count for count, _n in usual)
            is_at_an_end = len(lines) > 1 and (line is lines[0] or line is lines[-1])
            if v.STAFF.intersection(words) or v.TITLE.intersection(words[:-1]):
                line.ask(_("This may be a teacher or a parent."), guess=False)
            elif v.NOT_IN_NAMES.intersection(words) or headings.names_learners([line.name]):
                line.ask(_("This may not be a name."), guess=False)
            elif len(parts) > 1 and sum(bool(names.trimmed(part)) for part in parts) == 1:
                line.ask(_("Part of the name is missing."), guess=not is_bare)
            elif not names.is_plain(line.name) or any(map(names.may_be_cut_wrongly, parts)):
                line.ask(_("There may be more here than a name."), guess=True)
            elif len(line.name.split()) > MOST_WORDS or line.name.count(",") > 1:
                line.ask(_("This may be more than one name."), guess=True)
            elif is_bare and (is_at_an_end or usual[0][0] > 1):
                line.ask(_("The rest of its row is empty."), guess=not self.is_apart(line))
            elif is_at_an_end and self.may_be_a_title(line, lines):
                line.ask(_("This may be a title or a note."), guess=False)

    def is_apart(self, line: Line) -> bool:
        """Whether empty rows part it from all the others, in a list that has few."""
        is_spaced = mostly(each.number + 1 not in self.numbers for each in self.lines[:20][:-1])
        return not is_spaced and self.numbers.isdisjoint({line.number - 1, line.number + 1})

    @cached_property
    def numbers(self) -> set[int]:
        return {line.number for line in self.lines}

    def may_be_a_title(self, line: Line, lines: list[Line]) -> bool:
        if self.details(line):
            return False
        is_first = line is lines[0] and self.layout.heading_row is None
        is_shorter = " " not in line.name and all(" " in other.name for other in lines[1:])
        return (self.is_apart(line) and len(lines) > 2) or (is_first and is_shorter)

    def repeats(self, lines: list[Line]) -> None:
        """A learner may have a row for each subject or parent, and two may share a name."""
        earlier: dict[str, list[Line]] = {}
        for line in lines:
            namesakes = earlier.setdefault(line.name.casefold(), [])
            answers = [(self.is_same(line, other), other) for other in namesakes[:MOST_NAMESAKES]]
            if same := [other for answer, other in answers if answer]:
                line.leave_out(_("The same learner as row %d") % same[0].number)
            elif unsure := [other for answer, other in answers if answer is None]:
                note = _("Row %d has this name too. Is this another learner?") % unsure[0].number
                line.ask(note, guess=self.layout.width == 1)
            else:
                namesakes.append(line)

    def is_same(self, line: Line, other: Line) -> bool | None:
        """None if the list does not tell."""
        both = [(a.casefold(), b.casefold()) for a, b in zip(line.cells, other.cells, strict=True)]
        agree = {both[at][0] == both[at][1] for at in self.identities if all(both[at])}
        if agree:
            return agree.pop() if len(agree) == 1 else None
        if any(both[at][0] != both[at][1] for at in self.subjects):
            return True
        differ = [at for at in self.layout.headed(Kind.GROUP) if both[at][0] != both[at][1]]
        return True if differ and self.all_repeat else None

    @cached_property
    def identities(self) -> list[int]:
        """The columns of numbers, birth dates and addresses that are the learner's own."""
        layout = self.layout
        numbers = [at for at in layout.headed(Kind.WHOLE) if at not in layout.with_names]
        return layout.headed(Kind.IDENTITY) + numbers

    @cached_property
    def subjects(self) -> list[int]:
        titles = enumerate(self.layout.titles)
        return [at for at, title in titles if v.SUBJECT.intersection(v.words(title))]

    @cached_property
    def all_repeat(self) -> bool:
        counts = Counter(line.name for line in self.lines if line.number > self.layout.start)
        return mostly(count > 1 for name, count in counts.items() if name)
