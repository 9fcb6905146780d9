"""The reasons for turning a take away, and what the learner is told of each."""

from django.utils.translation import gettext_lazy as _

from tutor.analysis import problems
from tutor.media import space

REFUSALS = {
    "bad_message": _("That did not arrive properly. Please try again."),
    "signed_out": _("You are signed out. Please sign in again."),
    "unknown_word": _("This word is not ready to practise."),
    "over_limit": problems.ADVICE["over_limit"],
    "stalled": _("The connection is too slow. Please try again."),
    "too_fast": _("Too much was sent at once. Wait a moment, then try again."),
    "no_consent": _("Recording is turned off, because consent was withdrawn."),
    "disk_full": space.FULL,
    "server_error": problems.OUR_FAULT,
}


class Refusal(Exception):
    """A take that is turned away and not logged. `code` is a key of REFUSALS."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code
