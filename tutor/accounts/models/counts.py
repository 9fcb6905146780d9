from django.db import models
from django.utils.translation import gettext_lazy as _


class Counts(models.TextChoices):
    """What a learner must get right for a star, from the most to the least."""

    SOUND = "sound", _("Lips and sound")
    VOICE = "voice", _("Lips with voice")
    LIPS = "lips", _("Lips only")
