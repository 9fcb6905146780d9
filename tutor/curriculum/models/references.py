import uuid
from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.analysis import problems
from tutor.curriculum.models.words import Word
from tutor.media.files import random_name

POOR_VIDEO = _("The video is poor here. Record it again.")
TAKE_WARNINGS = {
    "low_frame_rate": _("The video is jerky. Add light, or use another camera."),
    "face_lost": _("The face is out of sight for part of this take."),
    "face_small": _("The face is small. Record closer to the camera."),
    "face_turned": _("The face is turned. Look straight at the camera."),
    "mouth_covered": _("The mouth is covered for part of this take. Sign before or after it."),
    "two_speakers": _("Two people speak in this recording. Record one alone."),
    "camera_froze": _("The picture freezes in this take."),
    "poor_light": _("The face is dim and grainy. Face the light."),
    "head_moving": _("The head turns in this take. Keep it still."),
    "left_out": _("Attempts are not judged by a take with such a flaw. Record it again."),
    "unlike_others": _("This take is unlike the others. Watch it, then trim or drop it."),
}


class Speaker(models.Model):
    """The person in a reference, who needs no account. The judge groups takes by this id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("speaker"), max_length=150)
    # Whose list of speakers this is in. A starter lesson's speakers are in no one's.
    owner = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="speakers")

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(name="speaker_is_named_once", fields=["owner", "name"])
        ]

    def __str__(self) -> str:
        return self.name


class ReferenceQuerySet(models.QuerySet["Reference"]):
    def active(self) -> Self:
        return self.filter(retired_at=None)

    def recorded(self) -> Self:
        """Of a real person."""
        return self.filter(is_imagined=False)

    def in_use(self) -> Self:
        return self.active().filter(status=Reference.Status.READY)

    def visible_to(self, user: User) -> Self:
        return self.filter(word__in=Word.objects.shown_to(user))

    def editable_by(self, user: User) -> Self:
        return self.recorded().filter(word__in=Word.objects.editable_by(user))


class Reference(models.Model):
    """One recording of a speaker saying a word, once or several times.

    A starter reference has a track and no video. To replace a reference, retire it: attempts
    keep pointing at it.
    """

    class Status(models.TextChoices):
        PENDING = "pending", _("Being checked")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Could not be used")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    word = models.ForeignKey(Word, models.CASCADE, related_name="references")
    speaker = models.ForeignKey(Speaker, models.RESTRICT, related_name="references")
    # The file as it came. It is never served, and is deleted once `video` has been made from it
    # or it has proved unusable.
    upload = models.FileField(upload_to=random_name, blank=True)
    video = models.FileField(upload_to=random_name, blank=True)
    track = models.BinaryField(default=b"")
    # Made from the word's sounds, and not from a person. It has a track and no video.
    is_imagined = models.BooleanField(default=False)
    # A computer's voice on the track's time line. It is played, and never judged by.
    synthetic_voice = models.FileField(upload_to=random_name, blank=True)
    voice = models.JSONField(null=True, blank=True)
    duration = models.FloatField(null=True, blank=True)
    # How open the mouth is, from 0 to 100, at even steps: the curve on the timeline.
    opening = models.JSONField(default=list, blank=True)
    # Retired once this one is ready, so that the word is never left without a reference.
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # The first reference with this film, where it is used in several lessons. See `films.py`.
    copied_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    model_version = models.CharField(max_length=64, blank=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    progress = models.FloatField(default=0)
    problem = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = ReferenceQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.CheckConstraint(
                name="failed_reference_names_its_problem",
                condition=~Q(status="failed", problem=""),
            )
        ]

    def __str__(self) -> str:
        return f"{self.word} ({self.speaker})"

    @property
    def advice(self) -> str:
        return problems.advice(self.problem) if self.problem else ""

    @property
    def can_be_checked_again(self) -> bool:
        return self.problem in problems.NOT_THE_VIDEOS and bool(self.upload or self.track)


class TakeQuerySet(models.QuerySet["Take"]):
    def in_use(self) -> Self:
        """A word's imagined takes stand in only for as long as it has no recorded one."""
        ready = Q(
            retired_at=None, reference__status=Reference.Status.READY, reference__retired_at=None
        )
        recorded = Take.objects.filter(
            ready, reference__is_imagined=False, reference__word=OuterRef("reference__word")
        )
        return self.filter(
            ready,
            Q(reference__is_imagined=False) | ~Exists(recorded),
            reference__word__retired_at=None,
        )


class Take(models.Model):
    """One utterance in a reference, in seconds. To trim it, retire it and make another."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    reference = models.ForeignKey(Reference, models.CASCADE, related_name="takes")
    start = models.FloatField()
    end = models.FloatField()
    warnings = models.JSONField(default=list, blank=True)
    # Another take stands in its place. A retired take that is not superseded was dropped.
    is_superseded = models.BooleanField(default=False)
    # The segmenter chose its times, not a person, so a newer model may choose them again.
    is_automatic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, blank=True)

    objects = TakeQuerySet.as_manager()

    class Meta:
        ordering = ["start"]
        constraints = [
            models.CheckConstraint(name="take_runs_forwards", condition=Q(end__gt=F("start")))
        ]

    def __str__(self) -> str:
        return f"{self.start:.2f} to {self.end:.2f} s"

    @property
    def is_left_out(self) -> bool:
        return "left_out" in self.warnings

    @property
    def advice(self) -> list[str]:
        return [str(TAKE_WARNINGS.get(code, POOR_VIDEO)) for code in self.warnings]


class PreparedTake(models.Model):
    """A take's lips as the judge reads them. It is made from the track, and can be made again."""

    take = models.OneToOneField(Take, models.CASCADE, primary_key=True, related_name="prepared")
    model_version = models.CharField(max_length=64)
    data = models.BinaryField()  # empty if the track cannot be read

    def __str__(self) -> str:
        return str(self.take)


class TakeSpeech(models.Model):
    """A take's sound as the listener reads it. It is made from the video, and can be made again."""

    take = models.OneToOneField(Take, models.CASCADE, primary_key=True, related_name="speech")
    model_version = models.CharField(max_length=64)
    prepared_at = models.DateTimeField(default=timezone.now)
    # Both are empty if the take has no clear sound. `data` holds the sound itself, and comes last
    # so that SQLite need not read past it.
    outline = models.BinaryField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.take)
