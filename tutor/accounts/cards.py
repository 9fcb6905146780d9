"""Sign-in cards. A card's code is derived from the secret key, so that it can be printed again."""

import re
from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tutor.accounts import tokens
from tutor.accounts.models import SignInCard, User

# Crockford's alphabet, which has no I, L, O or U. Twelve of its letters hold 60 bits.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 12
_MISREAD = str.maketrans("ILO", "110")


def code_of(card: SignInCard) -> str:
    secret = salted_hmac("sign-in card", card.pk.bytes, algorithm="sha256").digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in secret[:LENGTH])


def find(typed: str) -> SignInCard | None:
    """The working card with this code. Case, spaces and dashes do not matter."""
    code = re.sub(r"[^0-9A-Z]", "", typed.upper()).translate(_MISREAD)
    return SignInCard.objects.working().filter(token_digest=tokens.digest(code)).first()


@transaction.atomic
def codes(learners: Iterable[User]) -> dict[User, str]:
    """Each learner's code. Those who have no card get one."""
    learners = list(learners)
    standing = {
        card.learner_id: card
        for card in SignInCard.objects.filter(learner__in=learners, revoked_at=None)
        if card.token_digest == tokens.digest(code_of(card))  # not so under a new secret key
    }
    missing = [SignInCard(learner=learner) for learner in learners if learner.pk not in standing]
    for card in missing:
        card.token_digest = tokens.digest(code_of(card))
        standing[card.learner_id] = card
    SignInCard.objects.bulk_create(missing)
    return {learner: code_of(standing[learner.pk]) for learner in learners}


@transaction.atomic
def reset_access(learner: User) -> None:
    """Revoke the learner's cards and password, which also signs them out everywhere."""
    learner.cards.filter(revoked_at=None).update(revoked_at=timezone.now())
    learner.set_unusable_password()
    learner.save(update_fields=["password"])
