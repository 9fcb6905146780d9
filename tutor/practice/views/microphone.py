"""A lone learner's choice. Other learners follow their class."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from tutor.accounts.access import SignedInRequest, only
from tutor.accounts.microphone import MicrophoneForm
from tutor.accounts.models import Role
from tutor.accounts.pages import form_page


@only(lambda user: user.role == Role.LONE_LEARNER)
def choose(request: SignedInRequest) -> HttpResponse:
    form = MicrophoneForm(request.POST or None, instance=request.user)
    if form.is_valid():
        form.save(commit=False).save(update_fields=["counts"])
        messages.success(request, _("Your choice is saved."))
        return redirect("practice:words")
    back = reverse("practice:words")
    return form_page(request, form, title=_("Microphone"), submit=_("Save"), back=back)
