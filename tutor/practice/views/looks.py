"""A person's choice of how their own pages look, and of their language."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts import languages
from tutor.accounts.access import SignedInRequest
from tutor.accounts.models.looks import Look, Skin


class LookForm(forms.Form):
    look = forms.ChoiceField(choices=Look)
    skin = forms.TypedChoiceField(choices=Skin, coerce=int)


def choose(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = LookForm(request.POST or None)
    if form.is_valid():
        user.look, user.skin = form.cleaned_data["look"], form.cleaned_data["skin"]
        user.save(update_fields=["look", "skin"])
        messages.success(request, _("Your choice is saved."))
        return redirect("practice:words")
    return render(request, "practice/look.html", {"form": form, "looks": Look, "skins": Skin})


@require_POST
def language(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_learner:
        raise PermissionDenied
    if chosen := languages.known(request.POST.get("language")):
        request.user.language = chosen
        request.user.save(update_fields=["language"])
    return redirect("practice:words")
