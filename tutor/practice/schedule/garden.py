"""The playful look's reward. It grows with practice, right or not yet, and never shrinks.

Stars are for getting a word right. A child who cannot make a sound yet still has this.
"""

from dataclasses import dataclass

from django.db.models.functions import TruncDate

from tutor.accounts.models import User
from tutor.practice.models import Attempt

STAGES = ("seed", "sprout", "sprout", "leaves", "leaves", "bud")  # so a full run makes a flower
MOST_FLOWERS = 20  # that the bed has room for
FLOWERS_A_BUTTERFLY, MOST_BUTTERFLIES = 5, 12
_BED = 600  # the width of templates/practice/_garden.html


@dataclass(frozen=True)
class Garden:
    steps: int  # one for each word tried on each day

    @property
    def flowers(self) -> int:
        return self.steps // len(STAGES)

    @property
    def to_go(self) -> int:
        """Words until the next flower."""
        return len(STAGES) - self.steps % len(STAGES)

    @property
    def plants(self) -> list[tuple[str, int, int]]:
        """Each one's drawing, x and y, from the back row to the front. The last is growing."""
        kinds = [f"flower-{n % 4}" for n in range(min(self.flowers, MOST_FLOWERS))]
        kinds.append(STAGES[self.steps % len(STAGES)])
        planted = [(kind, *_place(number)) for number, kind in enumerate(kinds)]
        return sorted(planted, key=lambda plant: plant[2])

    @property
    def butterflies(self) -> list[tuple[int, int]]:
        count = min(self.flowers // FLOWERS_A_BUTTERFLY, MOST_BUTTERFLIES)
        return [(110 + n * 197 % 440, 6 + n * 17 % 30) for n in range(count)]


def of(learner: User) -> Garden:
    tried = Attempt.objects.tried().filter(learner=learner)
    return Garden(tried.values("word", day=TruncDate("created_at")).distinct().count())


def _place(number: int) -> tuple[int, int]:
    """The bed fills from the middle outwards, in two rows."""
    away = (number + 1) // 2
    return _BED // 2 - 25 + 27 * away * (-1) ** number, 58 - 16 * (away % 2)
