"""Slows guessing, without letting one child lock out a class that shares an address.

A browser runs out of guesses long before it can use up an account's or an address's. Those wider
limits stop a script, and spare any browser that has signed in before (OWASP's device cookies).
"""

import logging
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from tutor.accounts.models import SignInFailure, User

logger = logging.getLogger("tutor.audit")

WINDOW = timedelta(minutes=5)
# Wrong guesses within the window.
FOR_BROWSER_AND_ACCOUNT, FOR_ACCOUNT, FOR_BROWSER, FOR_ADDRESS = 5, 8, 15, 300
COOKIE, COOKIE_AGE, MOST_REMEMBERED = "known_browser", timedelta(days=365), 40
LOCK = int.from_bytes(b"guessing")


class Guess:
    """One try at a password for `username`, or at a card's code."""

    def __init__(self, request: HttpRequest, username: str | None = None) -> None:
        self._request = request
        self._failures: list[SignInFailure] = []
        known = request.get_signed_cookie(COOKIE, default="", max_age=COOKIE_AGE) or ""
        self._id, *self._accounts = known.split("-")
        get_token(request)
        browser = self._id or request.META["CSRF_COOKIE"]
        self._limits = {_digest("browser", browser): FOR_BROWSER}
        if not known:
            self._limits[_digest("address", request.META.get("REMOTE_ADDR", ""))] = FOR_ADDRESS
        if username is not None:
            account = _account(username)
            self._limits[_digest("pair", browser + account)] = FOR_BROWSER_AND_ACCOUNT
            if account not in self._accounts:
                self._limits[_digest("account", account)] = FOR_ACCOUNT

    @transaction.atomic
    def is_allowed(self) -> bool:
        """Counts it as wrong until it proves right, so that guesses sent together all count."""
        if connection.vendor == "postgresql":  # SQLite's transactions take turns already
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK])
        recent = SignInFailure.objects.filter(created_at__gt=timezone.now() - WINDOW)
        if any(recent.filter(against=key).count() >= most for key, most in self._limits.items()):
            logger.warning("Sign-in throttled at %s", self._request.META.get("REMOTE_ADDR"))
            return False
        self._failures = [SignInFailure.objects.create(against=key) for key in self._limits]
        return True

    def was_right(self) -> None:
        SignInFailure.objects.filter(pk__in=[failure.pk for failure in self._failures]).delete()

    def remember(self, user: User, response: HttpResponse) -> HttpResponse:
        accounts = list(dict.fromkeys([_account(user.username), *self._accounts]))
        response.set_signed_cookie(
            COOKIE,
            "-".join([self._id or secrets.token_hex(12), *accounts[:MOST_REMEMBERED]]),
            max_age=COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    def refusal(self) -> HttpResponse:
        context = {"reason": too_many(), "back": self._request.get_full_path()}
        page = render_to_string("refused.html", context, self._request)
        return HttpResponse(page, status=429, headers={"Retry-After": WINDOW.seconds})


def too_many() -> str:
    return _("Too many wrong tries. Wait %d minutes, then try again.") % (WINDOW.seconds // 60)


def forget_old_failures() -> None:
    SignInFailure.objects.filter(created_at__lte=timezone.now() - WINDOW).delete()


def _account(username: str) -> str:
    return _digest("username", User.normalize_username(username.strip()))[:16]


def _digest(kind: str, value: str) -> str:
    return salted_hmac(f"throttle {kind}", value, algorithm="sha256").hexdigest()
