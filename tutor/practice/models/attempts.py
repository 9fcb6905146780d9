import uuid
from typing import Any, Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from tutor.accounts.models import Counts, User
from tutor.analysis import Clip, problems
from tutor.curriculum.models import Reference, Word
from tutor.media.files import random_name
from tutor.practice.models.results import (
    FLAW_NAMES,
    GOOD_VIDEO,
    Outcome,
    Result,
    Sound,
    SoundFlaw,
    Voice,
    combine,
)
from tutor.practice.models.runs import Run
from tutor.practice.models.sessions import Session
from tutor.practice.models.success import Decision, counted_as, counts_as

NOT_FILMED = "not_filmed"  # the problem of an attempt that only a person saw and heard


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def taught_by(self, user: User) -> Self:
        return self.filter(learner__in=User.objects.taught_by(user))

    def visible_to(self, user: User) -> Self:
        return self.filter(learner__in=User.objects.visible_to(user))

    def counted(self) -> Self:
        """Where every statistic starts: without instructors' trials, or answers in probes."""
        return self.filter(is_trial=False)

    def usable(self) -> Self:
        return self.exclude(outcome=Outcome.UNUSABLE)

    def tried(self) -> Self:
        """Those in which the learner said the word: to the camera, or to a person who ruled."""
        return self.counted().exclude(outcome=Outcome.UNUSABLE, decision="")

    def decided(self) -> Self:
        """What a rate is taken over: the successes and the misses."""
        return self.counted().filter(counted_as(Outcome.MATCH, Outcome.NO_MATCH))

    def successes(self) -> Self:
        return self.counted().filter(counted_as(Outcome.MATCH))


class Attempt(models.Model):
    """One row of the log that every summary derives from. Its verdict is never rewritten."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # Chosen by the browser for each take, so that sending it again does not count it twice.
    key = models.UUIDField()
    learner = models.ForeignKey(User, models.CASCADE, related_name="attempts", db_index=False)
    word = models.ForeignKey(Word, models.RESTRICT, related_name="attempts")
    # The one that the learner watched. It may since have been retired.
    reference = models.ForeignKey(
        Reference, models.RESTRICT, null=True, blank=True, related_name="attempts"
    )
    run = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="attempts")
    session = models.ForeignKey(
        Session, models.SET_NULL, null=True, blank=True, related_name="attempts"
    )
    # Not practice: an instructor trying a word out, or a learner's answer in a probe.
    is_trial = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    duration = models.FloatField(default=0)

    # What counted at the time, and what the verdicts below then came to. `save` works it out.
    counts = models.CharField(max_length=8, choices=Counts, default=Counts.LIPS)
    result = models.CharField(max_length=12, choices=Result)
    # The standing ruling's, or empty. `Ruling.save` copies it here, so that counting needs no join.
    decision = models.CharField(max_length=12, choices=Decision, blank=True, editable=False)

    # The lips' verdict.
    outcome = models.CharField(max_length=8, choices=Outcome)
    probability = models.FloatField(null=True, blank=True)
    problem = models.CharField(max_length=32, blank=True)
    # What was poor about the video, where that made the verdict unsure.
    flaw = models.CharField(max_length=32, blank=True)
    # Another word of the lesson that it clearly looked like, as that word was then written.
    looked_like = models.TextField(blank=True)
    voice = models.CharField(max_length=12, choices=Voice, default=Voice.NOT_CHECKED)
    # The sound's verdict. Its single sounds are in `sounds`.
    sound = models.CharField(max_length=12, choices=Sound, default=Sound.NOT_CHECKED)
    sound_probability = models.FloatField(null=True, blank=True)
    sound_flaw = models.CharField(max_length=16, choices=SoundFlaw, blank=True)
    model_version = models.CharField(max_length=64, blank=True)
    # How many of the learner's approved takes of this word the judge had.
    approved_take_count = models.PositiveSmallIntegerField(default=0)

    # The take as it came. It is never served, and is deleted once `video` has been made from it.
    upload = models.FileField(upload_to=random_name, blank=True)
    video = models.FileField(upload_to=random_name, blank=True)
    # Set for as long as either file exists.
    video_expires_at = models.DateTimeField(null=True, blank=True)
    # False if there was no consent to keep the sound, or it was withdrawn.
    keeps_sound = models.BooleanField(default=True)
    is_pinned = models.BooleanField(default=False)
    sent_for_review_at = models.DateTimeField(null=True, blank=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = [
            # Holds all that a dashboard counts, so that it need not read the rows themselves.
            models.Index(
                name="attempt_for_reports",
                fields=[
                    *("learner", "created_at", "word"),
                    *("result", "decision", "outcome", "voice", "sound", "is_trial", "id"),
                ],
            ),
            models.Index(name="attempt_by_learner_word", fields=["learner", "word", "created_at"]),
            models.Index(
                name="attempt_video_expiry",
                fields=["video_expires_at"],
                condition=Q(video_expires_at__isnull=False),
            ),
            models.Index(
                name="attempt_sent_for_review",
                fields=["learner", "sent_for_review_at"],
                condition=Q(sent_for_review_at__isnull=False),
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="take_is_logged_once", fields=["learner", "key"]),
            models.CheckConstraint(name="attempt_has_a_result", condition=~Q(result="")),
            models.CheckConstraint(
                name="attempt_has_a_verdict_or_a_problem",
                condition=Q(
                    outcome__in=["match", "no_match", "unsure"],
                    probability__isnull=False,
                    problem="",
                )
                | (Q(outcome="unusable", probability=None) & ~Q(problem="")),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.word}: {self.get_result_display()}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.result = self.result or combine(
            self.counts,
            lips=self.outcome,
            voice=self.voice,
            sound=self.sound,
            sound_flaw=self.sound_flaw,
            flaw=self.flaw,
        )
        super().save(*args, **kwargs)

    @property
    def awaits_reply(self) -> bool:
        return self.sent_for_review_at is not None and not self.decision

    @property
    def counts_as(self) -> Outcome:
        return counts_as(self.result, self.decision)

    @property
    def is_filmed(self) -> bool:
        return self.problem != NOT_FILMED

    @property
    def has_sound(self) -> bool:
        """A file may bring sound though the microphone is off. Only checked sound is kept."""
        return self.keeps_sound and self.voice != Voice.NOT_CHECKED

    @property
    def is_flawed(self) -> bool:
        """Whether its own video was too poor for it to become a reference."""
        return self.flaw not in GOOD_VIDEO

    @property
    def flaw_name(self) -> str:
        return str(FLAW_NAMES.get(self.flaw, ""))

    @property
    def advice(self) -> str:
        return problems.advice(self.problem) if self.problem else ""


class AttemptTrack(models.Model):
    """A usable attempt's lip motion, with no pixels. It outlives the video.

    A table of its own keeps the log's rows small for reports.
    """

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="track")
    data = models.BinaryField()
    start = models.FloatField()
    end = models.FloatField()
    # The model that chose those times, if it is newer than the one that gave the verdict.
    recut_by = models.CharField(max_length=64, blank=True)
    # Loudness, voicing and pitch on the track's time line.
    voice = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="attempt_runs_forwards", condition=Q(end__gt=F("start")))
        ]

    def __str__(self) -> str:
        return f"{self.start:.2f} to {self.end:.2f} s"

    @property
    def clip(self) -> Clip:
        return Clip.of(self.data, self.start, self.end, speaker=self.attempt.learner_id)
