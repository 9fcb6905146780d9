"""How hard "Which word?" is for a learner. It is replayed from their answers."""

from collections.abc import Sequence
from itertools import takewhile

from django.db import models
from django.utils.translation import gettext_lazy as _

# A staircase that settles near 80% right (Levitt 1971), made slower to fall. A guess for children.
RIGHT_TO_RISE, WRONG_TO_FALL = 3, 2


class Level(models.IntegerChoices):
    TWO_UNLIKE = 1, _("Two words that look unlike")
    UNLIKE = 2, _("More words that look unlike")
    CLOSE = 3, _("Words that look close")
    SPEAKERS = 4, _("Other speakers")
    PHRASES = 5, _("Phrases")


def next_level(answers: Sequence[tuple[int, bool]], ladder: Sequence[Level]) -> Level:
    """`answers` are levels and whether each was right, newest first. `ladder` is lowest first."""
    if not answers:
        return ladder[0]
    level = answers[0][0]
    here = [is_right for _level, is_right in takewhile(lambda one: one[0] == level, answers)]
    place = sum(step <= level for step in ladder) - 1
    if here[:RIGHT_TO_RISE] == [True] * RIGHT_TO_RISE:
        place += 1
    elif here[:WRONG_TO_FALL] == [False] * WRONG_TO_FALL:
        place -= 1
    return ladder[min(max(place, 0), len(ladder) - 1)]
