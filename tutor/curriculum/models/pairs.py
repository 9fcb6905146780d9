from typing import Self

from django.db import models
from django.db.models import F, Q

from tutor.curriculum.models.lessons import Lesson
from tutor.curriculum.models.words import Word


class PairQuerySet(models.QuerySet["Pair"]):
    def in_lesson(self, lesson: Lesson) -> Self:
        return self.filter(first__lesson=lesson, first__retired_at=None, second__retired_at=None)


class Pair(models.Model):
    """Two words of one lesson that its author chose for "Say one of the pair"."""

    first = models.ForeignKey(Word, models.CASCADE, related_name="+")
    second = models.ForeignKey(Word, models.CASCADE, related_name="+")

    objects = PairQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(name="pair_is_chosen_once", fields=["first", "second"]),
            models.CheckConstraint(name="pair_has_two_words", condition=~Q(first=F("second"))),
        ]

    def __str__(self) -> str:
        return f"{self.first} / {self.second}"
