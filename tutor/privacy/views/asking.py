"""The page that says what a decision will delete, and asks."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tutor.accounts.models import User
from tutor.privacy import decisions


def decide(
    request: HttpRequest,
    change: Callable[[], object],
    learners: list[User],
    *,
    question: str,
    back: str,
    warning: str = "",
    done: str = "",
) -> HttpResponse:
    """Make `change`, or first ask if it deletes anything or has a `warning`.

    The answer sends the same form to the same view, with `confirmed` added.
    """
    if "confirmed" not in request.POST:
        loss = decisions.foresee(change, learners)
        if loss or warning:
            sent = [each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken"]
            context = {"question": question, "warning": warning, "back": back}
            return render(request, "privacy/confirm.html", context | {"loss": loss, "sent": sent})
    decisions.make(change, learners)
    if done:
        messages.success(request, done)
    return redirect(back)
