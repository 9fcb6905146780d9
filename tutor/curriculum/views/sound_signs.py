"""Recording, removing and playing the signed explanation of a sound."""

from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from tutor.accounts.access import SignedInRequest, lesson_writers_only
from tutor.analysis import phonetics
from tutor.curriculum import signing
from tutor.curriculum.models import SoundSign
from tutor.media import responses, uploads
from tutor.media.fields import VideoField


class SoundSignForm(forms.Form):
    video = VideoField(label=_("Sign-language clip"), short=True)


@uploads.limit(lambda: settings.MAX_UPLOAD_BYTES)
@lesson_writers_only
def edit(request: SignedInRequest, symbol: str) -> HttpResponse:
    if symbol not in phonetics.SYMBOLS:
        raise Http404
    if "remove" in request.POST:
        signing.remove(symbol, owner=request.user)
        messages.success(request, _("The explanation is removed."))
        return redirect("curriculum:sound_sign", symbol)
    form = SoundSignForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        signing.sign(symbol, form.cleaned_data["video"], owner=request.user)
        return redirect("curriculum:sound_sign", symbol)
    context = {
        "form": form,
        "symbol": symbol,
        "spelling": phonetics.spelling(symbol),
        "sign": request.user.sound_signs.filter(symbol=symbol).first(),
    }
    return render(request, "curriculum/sound_sign.html", context)


@require_safe
def clip(request: SignedInRequest, sign_id: UUID) -> HttpResponseBase:
    sign = get_object_or_404(SoundSign.objects.visible_to(request.user), pk=sign_id)
    return responses.send(request, sign.sign_clip)
