"""Ends a session once its browser has closed, since school computers are shared.

The cookie has no date, so most browsers drop it as they close. Tablets, and browsers that reopen
their tabs, keep it. So each open page also says that it is open (static/js/still-open.js), and
the session ends soon after the last one stops.
"""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.models import Session
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_GET

AFTER_LAST_PAGE = timedelta(minutes=30)  # long enough for a tablet to sleep through a break
SLACK = timedelta(minutes=1)  # so that most pages cost no write


@receiver(user_logged_in)
def note_start(request: HttpRequest, **kwargs: Any) -> None:
    request.session["started"] = timezone.now().timestamp()


@require_GET
def still_open(request: HttpRequest) -> HttpResponse:
    if started := request.session.get("started"):
        latest = datetime.fromtimestamp(started + settings.SESSION_COOKIE_AGE, UTC)
        ends = min(timezone.now() + AFTER_LAST_PAGE, latest)
        # Not `set_expiry`, which would give the cookie a date.
        session = Session.objects.filter(pk=request.session.session_key)
        session.exclude(expire_date__range=(ends - SLACK, ends)).update(expire_date=ends)
    return HttpResponse(status=204)
