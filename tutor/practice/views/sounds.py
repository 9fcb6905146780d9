"""The cards that teach each sound of English."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest
from tutor.curriculum.models import SoundSign
from tutor.practice.attempts.sound_cards import CARDS


@require_safe
def sounds(request: SignedInRequest) -> HttpResponse:
    context = {
        "consonants": [card for card in CARDS.values() if card.manner != "vowel"],
        "vowels": [card for card in CARDS.values() if card.manner == "vowel"],
    }
    return render(request, "sounds/index.html", context)


@require_safe
def sound(request: SignedInRequest, symbol: str) -> HttpResponse:
    """A page of its own. js/sounds/opening.js shows its card over any other."""
    if symbol not in CARDS:
        raise Http404
    signs = SoundSign.objects.visible_to(request.user).ready().filter(symbol=symbol)
    context = {"card": CARDS[symbol], "signs": signs.select_related("owner").order_by("owner")}
    return render(request, "sounds/card.html", context)
