"""Where a goal's points lie on its chart. Places are text, so that no language reformats them."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tutor.goals.models import Goal
from tutor.goals.scores import Point

SHORTEST = timedelta(days=7)


class Mark(NamedTuple):
    point: Point
    x: str
    y: str


@dataclass(frozen=True)
class Chart:
    goal: Goal
    points: list[Point]

    @cached_property
    def first(self) -> date:
        return min([self.goal.starts_on, *(point.day for point in self.points)])

    @cached_property
    def last(self) -> date:
        days = [self.first + SHORTEST, self.goal.due_on, *(point.day for point in self.points)]
        return max(day for day in days if day)

    @cached_property
    def marks(self) -> list[Mark]:
        across = self.last - self.first
        return [
            Mark(point, f"{2 + 96 * ((point.day - self.first) / across):.2f}%", _y(point.percent))
            for point in self.points
        ]

    @property
    def lines(self) -> list[tuple[Mark, Mark]]:
        """Between days of practice. A probe has other words, so it stands apart."""
        return list(pairwise(mark for mark in self.marks if not mark.point.is_probe))

    @property
    def target_y(self) -> str:
        return _y(self.goal.percent)


def _y(percent: int) -> str:
    return f"{82 - 0.74 * percent:.1f}%"  # the grid in _chart.html is at 82%, 45% and 8%
