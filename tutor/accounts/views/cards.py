"""Printing sign-in cards, and signing in with one."""

import textwrap
from datetime import timedelta
from uuid import UUID

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotFound
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tutor.accounts import cards, languages, throttle
from tutor.accounts.access import SignedInRequest
from tutor.accounts.card_form import CardForm
from tutor.accounts.models import SignInCard, User
from tutor.accounts.views.classes import taught_class

THIS_COMPUTER = ("localhost", "127.0.0.1", "[::1]")
# A cookie that names the card just scanned, until Start is pressed.
GREETING, GREETING_LASTS = "scanned_card", timedelta(minutes=5)


@require_safe
@never_cache
def sheet(request: SignedInRequest, class_id: UUID, learner_id: UUID | None = None) -> HttpResponse:
    school_class = taught_class(request, class_id)
    learners = school_class.learners.active()
    if learner_id and not (learners := learners.filter(pk=learner_id)):
        raise Http404
    usual = languages.for_family(request)
    context = {
        "class": school_class,
        "usual_language": usual,
        "has_undecided": any(not learner.language for learner in learners),
        "address": request.build_absolute_uri(reverse("accounts:card")),
        "is_local": split_domain_port(request.get_host())[0] in THIS_COMPUTER,
        "cards": [
            {
                "name": str(learner),
                "language": learner.language or usual,
                "code": " ".join(textwrap.wrap(code, 4)),
                "qr": _qr(request, code),
            }
            for learner, code in cards.codes(learners).items()
        ],
    }
    return render(request, "accounts/cards.html", context)


@login_not_required
@never_cache
def sign_in(request: HttpRequest, code: str = "") -> HttpResponse:
    if code:
        return _scanned(request, code)
    form = CardForm(request.POST or None)
    guess = throttle.Guess(request)
    if form.is_bound and not guess.is_allowed():
        return guess.refusal()
    if form.is_valid():
        guess.was_right()
        return _start(request, form.cleaned_data["code"].learner)
    return render(request, "accounts/card.html", {"form": form})


@login_not_required
@never_cache
def hello(request: HttpRequest) -> HttpResponse:
    """A scanned link only greets its holder, so that no link can force a sign-in."""
    card_id = request.get_signed_cookie(GREETING, default=None, max_age=GREETING_LASTS)
    card = SignInCard.objects.working().filter(pk=card_id).first() if card_id else None
    if card is None:
        return redirect("accounts:card")
    # Another card may have been scanned since this page was shown.
    if request.POST.get("learner") == str(card.learner_id):
        return _start(request, card.learner)
    if card.learner.language:
        translation.activate(card.learner.language)
    return render(request, "accounts/hello.html", {"learner": card.learner})


def _scanned(request: HttpRequest, code: str) -> HttpResponse:
    """This address holds the code, so no page stays at it, whatever the answer."""
    form, guess = CardForm({"code": code}), throttle.Guess(request)
    response = _leave_no_history(request, reverse("accounts:hello"))
    if not guess.is_allowed():
        problem = throttle.too_many()
    elif not form.is_valid():
        problem = str(form.errors["code"][0])
    else:
        guess.was_right()
        response.set_signed_cookie(
            GREETING,
            str(form.cleaned_data["code"].pk),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response
    messages.error(request, problem)
    response.delete_cookie(GREETING)
    return response


def _leave_no_history(request: HttpRequest, to: str) -> HttpResponse:
    """Chromium lists an address that redirected as visited, but hides one that was not found."""
    if "Sec-CH-UA" not in request.headers:  # which only Chromium sends
        return redirect(to)
    page = render_to_string("accounts/onward.html", {"to": to})
    headers = {"Refresh": f"0; url={to}", "Referrer-Policy": "no-referrer"}
    return HttpResponseNotFound(page, headers=headers)


def _start(request: HttpRequest, learner: User) -> HttpResponse:
    login(request, learner, backend=settings.AUTHENTICATION_BACKENDS[-1])
    response = throttle.Guess(request).remember(learner, redirect("home"))
    response.delete_cookie(GREETING)
    return response


def _qr(request: HttpRequest, code: str) -> str:
    link = request.build_absolute_uri(reverse("accounts:card", args=[code]))
    return mark_safe(segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff"))
