import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.bank import sounds
from tutor.curriculum.models import Lesson, Word
from tutor.practice.models import Attempt


class Level(models.TextChoices):
    """In the order in which they open."""

    SOUND = "sound", _("The sound alone")
    SYLLABLE = "syllable", _("Syllables")
    WORD = "word", _("Words")
    PHRASE = "phrase", _("Phrases")


_TITLES = {
    ("sound", ""): _("%s on its own"),
    ("syllable", "start"): _("%s at the start of syllables"),
    ("syllable", "middle"): _("%s in the middle of syllables"),
    ("syllable", "end"): _("%s at the end of syllables"),
    ("syllable", ""): _("%s in syllables"),
    ("word", "start"): _("%s at the start of words"),
    ("word", "middle"): _("%s in the middle of words"),
    ("word", "end"): _("%s at the end of words"),
    ("word", ""): _("%s in words"),
    ("phrase", "start"): _("%s at the start of words, in phrases"),
    ("phrase", "middle"): _("%s in the middle of words, in phrases"),
    ("phrase", "end"): _("%s at the end of words, in phrases"),
    ("phrase", ""): _("%s in phrases"),
}


class GoalQuerySet(models.QuerySet["Goal"]):
    def taught_by(self, user: User) -> Self:
        return self.filter(learner__in=User.objects.taught_by(user))

    def opened(self) -> Self:
        return self.filter(is_waiting=False)

    def current(self) -> Self:
        return self.opened().filter(ended_at=None)


class Goal(models.Model):
    """One level of one sound, or of a list of words. Whether it is met is read from the log."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    learner = models.ForeignKey(User, models.CASCADE, related_name="goals")
    # Either a sound, in ARPAbet, with its place ("" is anywhere); or the name of a list of words.
    sound = models.CharField(max_length=2, blank=True)
    place = models.CharField(max_length=8, blank=True)
    name = models.CharField(max_length=100, blank=True)
    level = models.CharField(max_length=8, choices=Level, default=Level.WORD)
    # Holds its words, and is assigned to the learner.
    lesson = models.OneToOneField(Lesson, models.RESTRICT, related_name="goal")
    # The criterion: this share right, on this many days that each have at least this many tries.
    percent = models.PositiveSmallIntegerField(default=80)
    days = models.PositiveSmallIntegerField(default=3)
    tries = models.PositiveSmallIntegerField()
    starts_on = models.DateField(default=timezone.localdate)
    due_on = models.DateField(null=True, blank=True)
    opens_next = models.BooleanField(default=True)
    follows = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="followed_by"
    )
    # Closed again before it was tried, since the goal that it follows proved not to be met.
    is_waiting = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = GoalQuerySet.as_manager()

    class Meta:
        ordering = ["starts_on", "created_at"]
        constraints = [
            models.CheckConstraint(
                name="goal_has_a_sound_or_a_name",
                condition=(Q(sound="") & ~Q(name="")) | (~Q(sound="") & Q(name="")),
            ),
            models.CheckConstraint(
                name="goal_has_a_criterion",
                condition=Q(percent__range=(1, 100), days__gt=0, tries__gt=0),
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return self._title(sounds.name(self.sound))

    @property
    def parent_title(self) -> str:
        return self._title(gettext("The sound “%s”") % sounds.name(self.sound))

    def _title(self, sound: str) -> str:
        if self.sound:
            return _TITLES[self.level, self.scored_place] % sound
        is_made_longer = self.level == Level.PHRASE
        return gettext("%s, in phrases") % self.name if is_made_longer else self.name

    @property
    def scored_place(self) -> str:
        """A lone sound has no place, though its goal keeps one for the levels to come."""
        return "" if self.level == Level.SOUND else self.place

    @property
    def criterion(self) -> str:
        sentence = ngettext(
            "%(percent)d%% on %(days)d day", "%(percent)d%% on %(days)d days", self.days
        )
        return sentence % {"percent": self.percent, "days": self.days}

    @property
    def next_level(self) -> Level | None:
        """Phrases can be made only in English."""
        later = Level.values[Level.values.index(self.level) + 1 :]
        return Level(later[0]) if later and self.lesson.language.split("-")[0] == "en" else None


class ProbeQuerySet(models.QuerySet["Probe"]):
    def taught_by(self, user: User) -> Self:
        return self.filter(learner__in=User.objects.taught_by(user))


class Probe(models.Model):
    """A short run of pictures, with no example and no feedback."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    learner = models.ForeignKey(User, models.CASCADE, related_name="probes")
    # Set for a probe of a list of words. A probe of sounds serves every goal for those sounds.
    goal = models.ForeignKey(Goal, models.CASCADE, null=True, blank=True, related_name="probes")
    started_at = models.DateTimeField(default=timezone.now)

    objects = ProbeQuerySet.as_manager()

    class Meta:
        ordering = ["started_at"]

    def __str__(self) -> str:
        return f"{self.learner}, {self.started_at:%Y-%m-%d %H:%M}"


class ProbeItem(models.Model):
    """One picture. Its answer is an attempt, marked as a trial so that it is not practice."""

    probe = models.ForeignKey(Probe, models.CASCADE, related_name="items", db_index=False)
    number = models.PositiveSmallIntegerField()  # from 1
    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    # The sound that is scored. Both are empty where the whole word is.
    sound = models.CharField(max_length=2, blank=True)
    place = models.CharField(max_length=8, blank=True)
    attempt = models.OneToOneField(
        Attempt, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="probe_item_is_asked_once", fields=["probe", "number"])
        ]

    def __str__(self) -> str:
        return str(self.word)

    @property
    def target(self) -> str:
        """What is scored, in an instructor's words."""
        if not self.sound:
            return gettext("The whole word")
        return f"{sounds.name(self.sound)}, {sounds.PLACES[self.place].lower()}"
