"""Finds a sheet's row of headings, and the columns that hold the learners' names."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from tutor.accounts.class_lists import headings, names
from tutor.accounts.class_lists import vocabulary as v
from tutor.accounts.class_lists.headings import NAME_KINDS, Heading, Kind
from tutor.accounts.class_lists.tables import Row, filled

SAMPLE_ROWS = 200
Columns = tuple[int, ...]


def mostly(values: Iterable[object]) -> bool:
    listed = [bool(value) for value in values]
    return 2 * sum(listed) > len(listed)


class Layout:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.width = len(rows[0])
        self.heading_row = _heading_row(rows)
        self.start = 0 if self.heading_row is None else self.heading_row + 1
        self.titles = rows[self.start - 1] if self.start else [""] * self.width
        self.sample = _entries(rows[self.start :])

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.sample if row[column]]

    @cached_property
    def headings(self) -> list[Heading]:
        """A heading that comes twice is told apart by the row above: "Pupil", "Parent"."""
        found = [headings.of(title) for title in self.titles]
        group = Heading()
        for column, above in enumerate(self.rows[self.start - 2] if self.start > 1 else []):
            group = headings.of(above) if above else group
            if self.titles.count(self.titles[column]) > 1:
                kind = group.kind if group.kind is Kind.OTHER_PERSON else found[column].kind
                found[column] = replace(found[column], kind=kind, says_learner=group.says_learner)
        return found

    @cached_property
    def with_names(self) -> list[int]:
        """The columns whose cells could be names, whatever their headings."""
        could_be = (list(map(names.could_be, self.cells(at))) for at in range(self.width))
        return [at for at, cells in enumerate(could_be) if any(cells) and mostly([*cells, True])]

    def headed(self, *kinds: Kind) -> list[int]:
        return [at for at, heading in enumerate(self.headings) if heading.kind in kinds]

    @cached_property
    def guess(self) -> tuple[Columns, bool]:
        """The name's columns, given name first, and whether that is sure."""
        return self._by_heading() or self._by_content()

    def _by_heading(self) -> tuple[Columns, bool] | None:
        named = [at for at in self.headed(*NAME_KINDS) if at in self.with_names]
        theirs = [at for at in named if self.headings[at].says_learner]
        if not named:
            return None
        columns, is_sure = self._among(theirs or named)
        if theirs and len(named) > len(theirs):
            # "Student" beside "First name" and "Last name": are those the same person's?
            wider = self._among(named)
            if not self._is_whole(columns) or self._holds(columns[0], *wider[0]):
                columns, is_sure = wider
        if not self._is_whole(columns):  # a column with an unknown heading may have the rest
            unknown = set(self.headed(Kind.UNKNOWN, Kind.NAME)) & set(self.with_names)
            is_sure &= unknown.isdisjoint({columns[0] - 1, columns[0] + 1})
        return columns, is_sure and (bool(theirs) or not self._may_list_adults())

    def _among(self, named: list[int]) -> tuple[Columns, bool]:
        whole, name, given, family = (
            self._best([at for at in named if self.headings[at].kind is kind])
            for kind in NAME_KINDS
        )
        either = name or whole
        if given and family:
            columns = given + family
        elif either and (part := given or family) and not self._holds(either[0], part[0]):
            columns = given + either if given else either + family
        else:
            columns = whole or name or given or family
        if len(columns) > 1:
            between, more = (
                tuple(at for at in self.headed(kind) if self.cells(at))[:1]
                for kind in (Kind.BETWEEN, Kind.MORE_FAMILY)
            )
            columns = columns[:1] + between + columns[1:] + more
        rivals = [
            (at, other)
            for at in columns
            for other in named
            if other != at and self.headings[other] == self.headings[at]
        ]
        is_sure = all(self._holds(at, other) for at, other in rivals)
        return columns, is_sure and columns != family

    def _best(self, columns: list[int]) -> Columns:
        """The fullest; of two as full, the name that the learner goes by."""

        def merit(at: int) -> tuple[int, bool, bool]:
            heading = self.headings[at]
            return len(self.cells(at)), heading.says_learner, heading.is_preferred

        return (max(columns, key=merit),) if columns else ()

    def _holds(self, column: int, *parts: int) -> bool:
        """Whether a column's cells have the words of these other columns in them."""
        return mostly(
            set(v.words(" ".join(row[part] for part in parts))) <= set(v.words(row[column]))
            for row in self.sample
            if row[column] and row[parts[0]]
        )

    def _is_whole(self, columns: Columns) -> bool:
        if self.headings[columns[0]].kind in (Kind.GIVEN, Kind.FAMILY) and len(columns) == 1:
            return False
        return len(columns) > 1 or mostly(" " in cell for cell in self.cells(columns[0]))

    def _may_list_adults(self) -> bool:
        """A column says "Mother" or the learners' is empty, and no other names the adults."""
        if set(self.headed(Kind.OTHER_PERSON)) & set(self.with_names):
            return False
        return any(
            mostly(cell.casefold() in v.RELATIVE for cell in self.cells(at))
            or (heading.says_learner and heading.kind in NAME_KINDS and not self.cells(at))
            for at, heading in enumerate(self.headings)
            if at not in self.role_columns
        )

    def _by_content(self) -> tuple[Columns, bool]:
        unknown = self.headed(Kind.UNKNOWN)
        free = [at for at in self.with_names if at in unknown]
        if self.width == 1 and unknown:
            return (0,), True
        if not free:
            return self._best([at for at in self.headed(*NAME_KINDS) if self.cells(at)]), False

        def merit(at: int) -> tuple[bool, bool, int]:
            is_varied = 2 * len(set(self.cells(at))) > len(self.sample)
            return self.headings[at].says_learner, is_varied, self._is_whole((at,))

        best = max(free, key=merit)
        if not self._is_whole((best,)) and best + 1 in free and not self._is_whole((best + 1,)):
            return (best, best + 1), False
        return (best,), len(free) == 1 and self.heading_row is None

    @cached_property
    def role_columns(self) -> list[int]:
        """Those that say who in each row is a learner, and who is not."""
        return [
            at
            for at, heading in enumerate(self.headings)
            if self._has(at, _is_learner_role)
            or (heading.kind is Kind.ROLE and self._has(at, is_adult_role))
        ]

    def _has(self, column: int, is_role: Callable[[str], bool]) -> bool:
        cells = self.cells(column)
        is_headed = self.headings[column].kind is Kind.ROLE
        roles = (_is_learner_role(cell) or is_adult_role(cell) for cell in cells)
        return any(map(is_role, cells)) and self.width > 1 and (is_headed or mostly(roles))


def is_adult_role(cell: str) -> bool:
    return not v.OTHER_PERSON.isdisjoint(v.words(cell))


def _is_learner_role(cell: str) -> bool:
    return bool(words := v.words(cell)) and v.LEARNER.issuperset(words)


def _entries(rows: list[Row]) -> list[Row]:
    lettered = (row for row in rows[:SAMPLE_ROWS] if any(map(str.isalpha, "".join(row))))
    return [row for row in lettered if not names.is_furniture(row)]


def _heading_row(rows: list[Row]) -> int | None:
    top = list(enumerate(rows[: headings.WITHIN_ROWS]))

    def known(at: int) -> tuple[int, int]:
        return sum(headings.of(cell).is_known for cell in rows[at]), filled(rows[at])

    def heads_names(at: int) -> bool:
        """ "student" in a column of roles is no heading."""
        near = _entries(rows[:at] + rows[at + 1 : at + 20])
        return any(
            headings.of(cell).kind in NAME_KINDS
            and not mostly(_is_learner_role(r[column]) or is_adult_role(r[column]) for r in near)
            for column, cell in enumerate(rows[at])
        )

    # A title such as "Students" may sit above the real headings, which have more to say.
    if found := [at for at, row in top if headings.names_learners(row) and heads_names(at)]:
        return max(found, key=known)
    widest = max(filled(row) for _at, row in top)
    at, row = next((at, row) for at, row in top if filled(row) == widest)
    kinds = [heading.kind for cell in row if (heading := headings.of(cell)).is_known]
    if widest == 1:
        return at if kinds == [Kind.OTHER_PERSON] else None
    below = _entries(rows[at + 1 :])
    is_unlike_the_rest = any(
        names.could_be(cell) and mostly(any(map(str.isdigit, r[column])) for r in below)
        for column, cell in enumerate(row)
    )
    has_data = any(cell[:1].isdigit() for cell in row)
    return at if not has_data and (len(kinds) > 1 or is_unlike_the_rest) else None
