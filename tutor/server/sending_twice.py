"""Makes every form safe to send twice: a repeat does nothing, and leads where the first one led.

Each page has a CSRF token of its own. So a repeat is the same values from the same page to the same
address, with no other form of that person's in between. A script that means to send the same values
again adds a new `key`.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from tutor.accounts.models import SentForm
from tutor.media import outages
from tutor.server import start_up

_under_way: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_looking = threading.Lock()


class OnlyOnce(MiddlewareMixin):
    """It must come last, since it calls the view itself.

    A browser hangs up on its first request when it sends the second. Django then skips the
    middleware's way out, but lets a view that has started finish.
    """

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponseBase], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if request.method != "POST" or not request.user.is_authenticated:
            return None
        if "csrfmiddlewaretoken" not in request.POST:
            return None
        sender, form = _digest(request.user.pk), _digest(_contents(request))
        with _alone(form):
            if earlier := SentForm.objects.recent().filter(sender=sender, form=form).first():
                return HttpResponseRedirect(earlier.location)
            response = view(request, *args, **kwargs)
            # A form that comes back with its errors has done nothing, and may be tried again.
            if isinstance(response, HttpResponseRedirect):
                fields = {"form": form, "location": response.url, "sent_at": timezone.now()}
                with outages.carrying_on("Could not note that a form was sent"):
                    SentForm.objects.update_or_create(sender=sender, defaults=fields)
            return response


def _contents(request: HttpRequest) -> object:
    files = [(name, file.name, file.size) for name, each in request.FILES.lists() for file in each]
    return request.get_full_path(), list(request.POST.lists()), files


def _digest(value: object) -> str:
    return salted_hmac(__name__, ascii(value), algorithm="sha256").hexdigest()


@contextmanager
def _alone(form: str) -> Iterator[None]:
    """A repeat waits for the first to finish, in this process or in another."""
    with _looking:
        lock = _under_way.setdefault(form, threading.Lock())
    with lock, start_up.one_at_a_time(int(form[:15], 16)):
        yield
