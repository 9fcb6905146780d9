from tutor.accounts.models.classes import Class
from tutor.accounts.models.consent import Consent
from tutor.accounts.models.counts import Counts
from tutor.accounts.models.erasures import Erasure
from tutor.accounts.models.failures import SignInFailure
from tutor.accounts.models.links import Invitation, SignInCard
from tutor.accounts.models.sent_forms import SentForm
from tutor.accounts.models.users import Role, User

__all__ = [
    "Class",
    "Consent",
    "Counts",
    "Erasure",
    "Invitation",
    "Role",
    "SentForm",
    "SignInCard",
    "SignInFailure",
    "User",
]
