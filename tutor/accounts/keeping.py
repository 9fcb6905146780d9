"""The one answer to "may this learner be recorded, and may their video or sound be kept now?"

Whatever stores or serves a learner's face or voice asks `allowed`. See docs/instructor/consent.md.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import Class, Consent, Counts, Role, User
from tutor.analysis import speech_model

Purpose = Consent.Purpose


class Why(models.TextChoices):
    """Why a learner's new videos are kept, or are not."""

    AGREED = "agreed", _("Video")
    NOT_ASKED = "not_asked", _("No consent yet")
    OFF_FOR_CLASS = "off_for_class", _("No video in class")
    OFF_FOR_LEARNER = "off_for_learner", _("Keeps no video")
    WITHDRAWN = "withdrawn", _("May not practise")


@dataclass(frozen=True)
class Allowed:
    """Keeping something new takes consent on record. What is stored stays until someone says no."""

    why: Why
    practice: bool  # an attempt may be judged and logged, with its measurements
    counts: Counts  # only the lips, if the microphone may not be used
    microphone: bool  # its sound may be listened to and measured
    new_video: bool
    new_sound: bool
    stored_video: bool  # may stay, and be served
    stored_sound: bool
    to_ask: tuple[Purpose, ...]  # consents that are wanted, and were neither given nor withdrawn

    @property
    def judges_sound(self) -> bool:
        return self.counts == Counts.SOUND and speech_model.is_here()


def allowed(learner: User) -> Allowed:
    """The strictest of consent, the learner's setting and their classes' wins."""
    records, classes = learner.consents.all(), learner.classes.all()
    given = {record.purpose for record in records if record.withdrawn_at is None}
    withdrawn = {record.purpose for record in records} - given
    if learner.role == Role.LONE_LEARNER:  # who decides for themselves
        given = set(Purpose.values) - withdrawn

    if Purpose.RECORDING in withdrawn:
        why = Why.WITHDRAWN
    elif not learner.keeps_video:
        why = Why.OFF_FOR_LEARNER
    elif not all(school_class.keeps_video for school_class in classes):
        why = Why.OFF_FOR_CLASS
    else:
        why = Why.AGREED if Purpose.RECORDING in given else Why.NOT_ASKED

    stored_video = why in (Why.AGREED, Why.NOT_ASKED)
    counts = Counts.LIPS if Purpose.MICROPHONE in withdrawn else _chosen(learner, classes)
    microphone = counts != Counts.LIPS
    wanted = [Purpose.RECORDING, Purpose.MICROPHONE] if microphone else [Purpose.RECORDING]
    return Allowed(
        why=why,
        practice=why != Why.WITHDRAWN,
        counts=counts,
        microphone=microphone,
        new_video=why == Why.AGREED,
        new_sound=why == Why.AGREED and microphone and Purpose.MICROPHONE in given,
        stored_video=stored_video,
        stored_sound=stored_video and Purpose.MICROPHONE not in withdrawn,
        to_ask=tuple(purpose for purpose in wanted if stored_video and purpose not in given),
    )


def for_each(learners: models.QuerySet[User]) -> dict[User, Allowed]:
    """`allowed` for a whole class or school, in three queries."""
    return {each: allowed(each) for each in learners.prefetch_related("consents", "classes")}


def _chosen(user: User, classes: Iterable[Class]) -> Counts:
    """Their own setting; or the least that a learner's classes ask, and an instructor's most."""
    if user.counts:
        return Counts(user.counts)
    if user.role == Role.LEARNER:
        chosen = {each.counts for each in classes if each.archived_at is None}
        return next((counts for counts in reversed(Counts) if counts in chosen), Counts.LIPS)
    chosen = set(user.taught_classes.active().values_list("counts", flat=True))
    return next((counts for counts in Counts if counts in chosen), Counts.LIPS)
