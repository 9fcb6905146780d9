"""Where a reference's curve and takes lie on its timeline. Times are text, ready for a page."""

from dataclasses import dataclass

from django.db.models import Prefetch

from tutor.accounts.models import User
from tutor.curriculum import films
from tutor.curriculum.models import Lesson, Reference, Take, Word

TRIM_REACH_SECONDS = 1.0


@dataclass(frozen=True)
class TimelineTake:
    take: Take
    duration: float

    @property
    def times(self) -> dict[str, str]:
        """The take's ends, and how far either may be moved."""
        start, end = self.take.start, self.take.end
        least = max(start - TRIM_REACH_SECONDS, 0)
        most = min(end + TRIM_REACH_SECONDS, self.duration)
        times = {"start": start, "end": end, "least": least, "most": most}
        return {name: f"{seconds:.2f}" for name, seconds in times.items()}

    @property
    def shares(self) -> dict[str, str]:
        start, end = self.take.start, self.take.end
        places = {"x": start, "width": end - start, "middle": (start + end) / 2}
        return {name: f"{100 * seconds / self.duration:.2f}%" for name, seconds in places.items()}


@dataclass(frozen=True)
class Timeline:
    reference: Reference
    other_lessons: list[Lesson]  # that use the same film

    @property
    def spans(self) -> list[TimelineTake]:
        takes = self.reference.takes.all()
        return [TimelineTake(take, self.reference.duration or take.end) for take in takes]

    @property
    def curve(self) -> str:
        opening = self.reference.opening
        return " ".join(
            f"{100 * step / len(opening):.2f},{100 - value}" for step, value in enumerate(opening)
        )


def of(word: Word, *, editor: User) -> list[Timeline]:
    """One for each reference, retired or not."""
    shown = Prefetch("takes", Take.objects.filter(is_superseded=False))
    light = word.references.recorded().select_related("speaker").defer("track")
    references = list(light.prefetch_related(shown))
    elsewhere = films.other_uses(references, by=editor)
    return [Timeline(one, [use.word.lesson for use in elsewhere[one]]) for one in references]
