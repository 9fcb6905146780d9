"""Applies to this database the privacy decisions that another one, the source, records.

Each step yields lines that say what it did.
"""

from collections.abc import Callable, Iterator
from typing import Any
from uuid import UUID

from django.contrib.sessions.models import Session
from django.db import DatabaseError, models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutor.accounts.models import Class, Consent, Erasure, Invitation, Role, SignInCard, User
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt
from tutor.privacy import erasure
from tutor.upkeep.other_database import SOURCE

Step = Callable[[], Iterator[str]]
BATCH = 500
UNKNOWN = gettext_lazy(
    "The data from before was missing or could not be read. Instructors must erase again anyone "
    "who was erased after the backup, and repeat any withdrawal or reset."
)


class Unreadable(Exception):
    """The source is damaged, which may be why it is being replaced."""


def is_related() -> bool:
    """Whether the source is the same school's, and so can know of its decisions."""
    return bool({row["id"] for row in _read(User, "id")} & _ids(User))


def erasures() -> Iterator[str]:
    recorded = [Erasure(**row) for row in _read(Erasure, "digest")]
    Erasure.objects.bulk_create(recorded, ignore_conflicts=True)
    erased = set(Erasure.objects.values_list("digest", flat=True))
    yield from _erase([user for user in User.objects.all() if Erasure.digest_of(user.pk) in erased])


def unrecorded_erasures() -> Iterator[str]:
    """The first release kept no record of an erasure. All that shows is that someone is missing."""
    learners = User.objects.filter(role__in=[Role.LEARNER, Role.LONE_LEARNER])
    present = {row["id"] for row in _read(User, "id")}
    yield from _erase([learner for learner in learners if learner.pk not in present])


def consents() -> Iterator[str]:
    """Both histories are merged. Of a learner's records for one purpose, only the last stands."""
    users, fields = _ids(User), ("learner_id", "purpose", "given_at")
    own = {tuple(getattr(each, name) for name in fields): each for each in Consent.objects.all()}
    rows = _read(Consent, *fields, "given_by", "recorded_by_id", "ends_on", "withdrawn_at")
    for row in sorted(rows, key=lambda row: row["given_at"]):
        record = own.get(tuple(row[name] for name in fields))
        if row["learner_id"] not in users or (record and not row["withdrawn_at"]):
            continue
        if record is None:
            record = Consent(**row)
            record.recorded_by_id = (
                row["recorded_by_id"] if row["recorded_by_id"] in users else None
            )
            same = Consent.objects.filter(learner=record.learner_id, purpose=record.purpose)
            if same.filter(given_at__gt=record.given_at).exists():
                record.withdrawn_at = record.withdrawn_at or timezone.now()
            else:
                same.filter(withdrawn_at=None).update(withdrawn_at=record.given_at)
        elif record.withdrawn_at:
            continue
        else:
            record.withdrawn_at = row["withdrawn_at"]
        record.save()
        retention.reschedule(record.learner)
        line = _("Consent ended: %s, %s") if record.withdrawn_at else _("Consent recorded: %s, %s")
        yield line % (record.learner, record)


def cards() -> Iterator[str]:
    """A revoked card takes the password with it, and one printed since goes on working."""
    users, own = _ids(User), _ids(SignInCard)
    working = SignInCard.objects.filter(revoked_at=None).select_related("learner").in_bulk()
    for row in _read(SignInCard, "id", "token_digest", "learner_id", "created_at", "revoked_at"):
        if row["id"] not in own and row["learner_id"] in users:
            SignInCard.objects.create(**row)
        elif row["revoked_at"] and (card := working.get(row["id"])):
            SignInCard.objects.filter(pk=card.pk).update(revoked_at=row["revoked_at"])
            card.learner.set_unusable_password()
            card.learner.save(update_fields=["password"])
            yield _("Card revoked: %s") % card.learner


def switches() -> Iterator[str]:
    """Video stays off where it was turned off. What counts decides whether the microphone is on."""
    for model in (Class, User):
        own = model._base_manager.in_bulk()
        for row in _read(model, "id", "keeps_video", "counts"):
            if subject := own.get(row["id"]):
                same = model._base_manager.filter(pk=row["id"])
                if not row["keeps_video"] and same.filter(keeps_video=True).update(
                    keeps_video=False
                ):
                    yield _("Video is off: %s") % subject
                if same.exclude(counts=row["counts"]).update(counts=row["counts"]):
                    yield _("The newer choice of what counts holds: %s") % subject


def accounts() -> Iterator[str]:
    """Passwords, archiving, and sessions and invitations that have ended."""
    own = User.objects.in_bulk()
    for row in _read(User, "id", "password", "archived_at"):
        if user := own.get(row["id"]):
            User.objects.filter(pk=user.pk).update(**row)
            if user.password != row["password"] and not row["password"].startswith("!"):
                yield _("The newer password holds: %s") % user
            if user.is_active and row["archived_at"]:
                yield _("Archived: %s") % user
    for model, still_open in [(Session, Q()), (Invitation, Q(used_at=None))]:
        ended = _ids(model) - {row["pk"] for row in _read(model, "pk", where=still_open)}
        for pk in ended:
            model._base_manager.filter(still_open, pk=pk).delete()


def memberships() -> Iterator[str]:
    """Who is in which class, who teaches it, and who reviews whom."""
    users, classes = {row["id"] for row in _read(User, "id")} & _ids(User), _ids(Class)
    placed = _pairs(Class.learners.through, "user_id", "class_id")
    for learner in User.objects.filter(role=Role.LEARNER).prefetch_related("classes"):
        theirs = placed.get(learner.pk)
        if theirs and theirs != {each.pk for each in learner.classes.all()}:
            learner.classes.set([_class(pk) for pk in theirs])
            classes |= theirs
            yield _("Moved to %s: %s") % (", ".join(map(str, learner.classes.all())), learner)
    for class_id, theirs in _pairs(Class.instructors.through, "class_id", "user_id").items():
        if class_id in classes:
            school_class = _class(class_id)
            for instructor in school_class.instructors.exclude(pk__in=theirs):
                yield _("No longer teaches %s: %s") % (school_class, instructor)
            school_class.instructors.set([_instructor(pk) for pk in theirs])
    reviewed = _pairs(User.reviewers.through, "from_user_id", "to_user_id")
    for learner in User.objects.filter(role=Role.LONE_LEARNER):
        for reviewer in learner.reviewers.exclude(pk__in=reviewed.get(learner.pk, [])):
            if learner.pk in users:
                learner.reviewers.remove(reviewer)
                yield _("No longer reviews %s: %s") % (learner, reviewer)


def deletions() -> Iterator[str]:
    """Videos and sound that were deleted stay deleted, though they may be allowed again by now."""
    own = list(retention.with_video().values_list("pk", flat=True))
    gone = Q(video_expires_at=None) | Q(video_expires_at__lte=F("created_at"))
    marks = [(gone, retention.give_up), (Q(keeps_sound=False), retention.drop_sound)]
    for first in range(0, len(own), BATCH):
        for where, mark in marks:
            rows = _read(Attempt, "id", where=where & Q(pk__in=own[first : first + BATCH]))
            mark(Attempt.objects.filter(pk__in=[row["id"] for row in rows]))
    yield from ()


def videos() -> Iterator[str]:
    """Delete what the other steps have ruled out. The server removes sound when it starts."""
    retention.follow_consent(User.objects.filter(pk__in=retention.with_video().values("learner")))
    given_up = retention.with_video().filter(video_expires_at__lte=F("created_at"))
    if count := given_up.count():
        retention.delete_videos(given_up)
        yield _("Videos deleted again: %d") % count


# True whichever of the two is newer.
DATED: list[Step] = [erasures, consents, cards]
# True only if the source went on from this database.
LATER: list[Step] = [switches, accounts, memberships, deletions]
# For the data that a restore replaced, which no one signs in to.
FOR_SET_ASIDE: list[Step] = [erasures, consents, switches, deletions]


def _erase(learners: list[User]) -> Iterator[str]:
    for learner in learners:
        erasure.erase_here(learner)
    if learners:  # and not their names, which would then be in a log
        yield _("Erased again: %d") % len(learners)


def _class(pk: UUID) -> Class:
    """One that was made since the backup is made here too."""
    fields = ("id", "name", "keeps_video", "counts", "term_ends_on", "archived_at")
    found = Class.objects.filter(pk=pk).first()
    return found or Class.objects.create(**_read(Class, *fields, where=Q(pk=pk))[0])


def _instructor(pk: UUID) -> User:
    fields = ("id", "name", "username", "password", "role", "archived_at")
    found = User.objects.filter(pk=pk).first()
    return found or User.objects.create(**_read(User, *fields, where=Q(pk=pk))[0])


def _pairs(table: type[models.Model], key: str, value: str) -> dict[UUID, set[UUID]]:
    found: dict[UUID, set[UUID]] = {}
    for row in _read(table, key, value):
        found.setdefault(row[key], set()).add(row[value])
    return found


def _ids(model: type[models.Model]) -> set[Any]:
    return set(model._base_manager.values_list("pk", flat=True))


def _read(model: type[models.Model], *fields: str, where: Q | None = None) -> list[dict[str, Any]]:
    try:
        return list(model._base_manager.using(SOURCE).filter(where or Q()).values(*fields))
    except DatabaseError as error:
        raise Unreadable from error
