from django.db import models
from django.utils.translation import gettext_lazy as _


class Activity(models.TextChoices):
    """What a learner does with a lesson's words. All but the first are exercises."""

    SAY = "say", _("Say the words")
    WHICH_WORD = "which_word", _("Which word?")
    PAIR = "pair", _("Say one of the pair")


EXERCISES = (Activity.WHICH_WORD, Activity.PAIR)


def only_saying() -> list[str]:
    return [Activity.SAY.value]
