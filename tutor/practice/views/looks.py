"""A person's choice of how their own pages look."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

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
