"""The log of exercises. Reading lips is not speaking, so its answers are no attempts."""

import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.curriculum.models import Activity, Lesson, Reference, Word
from tutor.practice.models.attempts import Attempt
from tutor.practice.models.runs import Run


class Round(models.Model):
    """A few questions of one exercise, on one lesson's words."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    learner = models.ForeignKey(User, models.CASCADE, related_name="rounds")
    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="rounds")
    kind = models.CharField(max_length=12, choices=Activity)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="rounds")
    length = models.PositiveSmallIntegerField()  # in questions
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} ({self.lesson})"


class Question(models.Model):
    """Its id is all that a page is told, so that the page cannot give the word away."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="questions", db_index=False)
    number = models.PositiveSmallIntegerField()  # from 1
    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    # The ids of the words to choose from, as they are laid out. `word` is among them.
    offered = models.JSONField()
    # These three are for "Which word?". A carrier is a phrase with {} where the word is said.
    level = models.PositiveSmallIntegerField(null=True, blank=True)
    reference = models.ForeignKey(
        Reference, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    carrier = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="question_is_asked_once", fields=["round", "number"])
        ]

    def __str__(self) -> str:
        return f"{self.round}, {self.number}"

    @property
    def phrase(self) -> str:
        return self.carrier.format(self.word.text)


class Answer(models.Model):
    """What was picked or typed; or, for one take at a pair, which of its words was said."""

    class Mark(models.TextChoices):
        RIGHT = "right", _("Right")
        WRONG = "wrong", _("Not this time")
        ALIKE = "alike", _("Looks the same")  # counts as nothing
        UNSURE = "unsure", _("Not sure")  # counts as nothing

    class Senses(models.TextChoices):
        """What the learner had to go by. For a pair, what told its two words apart."""

        LIPS = "lips", _("Lips alone")
        BOTH = "both", _("Lips and sound")
        SOUND = "sound", _("Sound alone")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    attempt = models.OneToOneField(
        Attempt, models.CASCADE, null=True, blank=True, related_name="answer"
    )
    mark = models.CharField(max_length=8, choices=Mark)
    senses = models.CharField(max_length=8, choices=Senses, blank=True)
    # The word as it was then written, or as it was typed. Empty if a take was neither word.
    given = models.CharField(max_length=100, blank=True)
    is_typed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                name="first_pick_stands", fields=["question"], condition=Q(attempt=None)
            )
        ]

    def __str__(self) -> str:
        return f"{self.given}: {self.get_mark_display()}"
