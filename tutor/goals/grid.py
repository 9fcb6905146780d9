"""The grid of sounds by position that probes fill."""

from collections import defaultdict
from typing import NamedTuple

from tutor.bank import sounds
from tutor.goals import scores
from tutor.goals.models import Probe
from tutor.goals.scores import Answer, Point


class Cell(NamedTuple):
    place: str
    occurs: bool  # in English
    points: list[Point]  # one for each probe that scored it

    @property
    def latest(self) -> Point | None:
        return self.points[-1] if self.points else None

    @property
    def first(self) -> Point | None:
        """None unless there has been another since."""
        return self.points[0] if len(self.points) > 1 else None

    @property
    def level(self) -> str:
        """As in the dashboards' heat maps."""
        if not self.latest:
            return ""
        return "high" if self.latest.reaches(80) else "middle" if self.latest.reaches(50) else "low"


class Row(NamedTuple):
    sound: str
    name: str
    cells: list[Cell]


def of(answers: list[Answer]) -> list[Row]:
    """A row for each sound that was asked for."""
    by_cell = defaultdict(list)
    for answer in answers:
        by_cell[answer.item.sound, answer.item.place].append(answer)
    return [
        Row(
            sound,
            sounds.name(sound),
            [
                Cell(place, sounds.occurs(sound, place), scores.probe_points(by_cell[sound, place]))
                for place in sounds.PLACES
            ],
        )
        for sound in sorted({answer.item.sound for answer in answers} - {""}, key=sounds.name)
    ]


class Summary(NamedTuple):
    """One probe, for a list."""

    probe: Probe
    answers: list[Answer]

    @property
    def point(self) -> Point:
        return Point.of(self.answers[0].day, [answer.is_right for answer in self.answers])

    @property
    def unscored(self) -> int:
        return len(self.answers) - self.point.tries

    @property
    def about(self) -> str:
        if self.probe.goal:
            return self.probe.goal.title
        return ", ".join(sorted({sounds.name(answer.item.sound) for answer in self.answers}))
