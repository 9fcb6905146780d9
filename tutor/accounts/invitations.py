"""Making and accepting one-time links."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from tutor.accounts import tokens
from tutor.accounts.models import Class, Invitation, Role, User

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite_first_account() -> str | None:
    """A token that replaces any earlier one, or None once there is an account."""
    Invitation.objects.filter(is_first_account=True, used_at=None).delete()
    if User.objects.exists():
        return None
    token = tokens.new()
    Invitation.objects.create(
        token_digest=tokens.digest(token),
        role=Role.INSTRUCTOR,
        is_first_account=True,
        expires_at=timezone.now() + LIFETIME,
    )
    return token


def invite(role: Role, *, by: User, school_class: Class | None = None) -> str:
    """A token for a new instructor, who joins `school_class` if given, or for `by`'s reviewer."""
    token = tokens.new()
    Invitation.objects.create(
        token_digest=tokens.digest(token),
        role=role,
        invited_by=by,
        school_class=school_class,
        expires_at=timezone.now() + LIFETIME,
    )
    return token


@transaction.atomic
def accept(token: str, user: User, *, first_role: str = "") -> User:
    """Spend the link, and save `user` if new. Raises Invitation.DoesNotExist if it is spent."""
    invitation = Invitation.objects.opened_by(token).select_for_update().get()
    invitation.used_at = timezone.now()
    invitation.save(update_fields=["used_at"])
    if not user.role:
        user.role = first_role if invitation.is_first_account and first_role else invitation.role
        user.save()
    if invitation.school_class and user.is_instructor:
        invitation.school_class.instructors.add(user)
    if invitation.invited_by and invitation.role == Role.REVIEWER:
        invitation.invited_by.reviewers.add(user)
    return user


def joined_by(invitation: Invitation, user: User) -> Class | User | None:
    """The class or learner that it would add to this account. None if it would add nothing."""
    if (school_class := invitation.school_class) and user.is_instructor:
        return None if school_class.instructors.contains(user) else school_class
    if (learner := invitation.invited_by) and invitation.role == Role.REVIEWER:
        return learner if user.reviews_attempts and not learner.reviewers.contains(user) else None
    return None
