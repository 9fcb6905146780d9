"""Made-up goals and probes for the sample class."""

import random
import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from tutor.accounts.models import User
from tutor.goals import probing, setting
from tutor.goals.models import Goal, Probe
from tutor.practice.models import Attempt, Decision, Ruling
from tutor.practice.review import rulings

PROBED = ["P", "B", "M", "F", "S"]
BEGAN = 35  # days ago
# For the first learners: the goal; days until it is due; how many of five were right on each day of
# practice; and the share that was right in the first probe and in the second.
GOALS = [
    ({"sound": "F", "place": "start"}, 50, [1, 2, 3, 4, 3, 4, 5], (0.2, 0.8)),
    ({"sound": "S", "place": "end"}, 50, [1, 1, 2, 3, 3, 4], (0.1, 0.6)),
    ({"sound": "K", "place": "start", "level": "syllable"}, 20, [1, 2, 1, 1, 2], None),
    (
        {"name": "At the table", "words": ["milk", "more", "spoon", "apple", "cup"]},
        -3,
        [2, 3],
        None,
    ),
]


def create(learners: Sequence[User], instructor: User) -> None:
    """One goal is met, one is on its way, one is stuck and one is late. All are scored by hand."""
    chance, today = random.Random(7), timezone.localdate()
    cells = probing.cells_of(PROBED, ["start", "middle", "end"])
    _score(probing.start(learners[0], cells), instructor, BEGAN + 7, 0.6, chance)
    for learner, (fields, due, days, probes) in zip(learners, GOALS, strict=False):
        dates = {"starts_on": today - timedelta(BEGAN), "due_on": today + timedelta(due)}
        goal = setting.create(learner, by=instructor, **fields, **dates)  # type: ignore[arg-type]
        for number, right in enumerate(days):
            _practise(goal, instructor, BEGAN - 3 - 4 * number, right, chance)
        for ago, share in zip((BEGAN, 2), probes or (), strict=False):
            _score(probing.start_for(goal), instructor, ago, share, chance)


def _practise(goal: Goal, instructor: User, ago: int, right: int, chance: random.Random) -> None:
    for number, word in enumerate(chance.sample(list(goal.lesson.words.all()), 5)):
        ruling = rulings.score(
            goal.learner,
            word,
            Decision.RIGHT if number < right else Decision.NOT_YET,
            instructor=instructor,
            key=uuid.uuid4(),
            created_at=_time(ago),
        )
        Ruling.objects.filter(pk=ruling.pk).update(created_at=_time(ago))


def _score(probe: Probe, instructor: User, ago: int, share: float, chance: random.Random) -> None:
    items = list(probe.items.all())
    right = chance.sample(items, round(share * len(items)))
    for item in items:
        decision = Decision.RIGHT if item in right else Decision.NOT_YET
        probing.score(item, decision, instructor=instructor)
    Probe.objects.filter(pk=probe.pk).update(started_at=_time(ago))
    Attempt.objects.filter(pk__in=probe.items.values("attempt")).update(created_at=_time(ago))


def _time(ago: int) -> datetime:
    return timezone.now() - timedelta(days=ago)
