"""How a person's own pages look."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Look(models.TextChoices):
    PLAYFUL = "playful", _("Playful, with a garden that grows")
    PLAIN = "plain", _("Plain")


class Skin(models.IntegerChoices):
    """Of the drawn face. static/css/tokens.css has the colours."""

    VERY_LIGHT = 1, _("Very light")
    LIGHT = 2, _("Light")
    TAN = 3, _("Tan")
    LIGHT_BROWN = 4, _("Light brown")
    BROWN = 5, _("Brown")
    DARK_BROWN = 6, _("Dark brown")
