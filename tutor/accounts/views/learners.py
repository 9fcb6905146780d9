"""Looking after one learner of a class."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import cards, enrolment
from tutor.accounts.access import SignedInRequest, reviewers_only
from tutor.accounts.class_forms import LearnerForm, MoveForm
from tutor.accounts.models import Class, User
from tutor.accounts.pages import form_page
from tutor.accounts.views.classes import taught_class


def member(request: SignedInRequest, class_id: UUID, learner_id: UUID) -> tuple[Class, User]:
    school_class = taught_class(request, class_id)
    return school_class, get_object_or_404(school_class.learners, pk=learner_id)


@require_safe
@reviewers_only
def learners(request: SignedInRequest) -> HttpResponse:
    taught = User.objects.active().taught_by(request.user)
    return render(request, "accounts/learners.html", {"learners": taught})


def learner(request: SignedInRequest, class_id: UUID, learner_id: UUID) -> HttpResponse:
    school_class, learner = member(request, class_id, learner_id)
    form = LearnerForm(request.POST or None, instance=learner)
    if form.is_valid():
        learner.save(update_fields=list(form.fields))
        messages.success(request, _("Saved."))
        return redirect("accounts:class", class_id)
    move_form = MoveForm(instructor=request.user, source=school_class)
    context = {"class": school_class, "learner": learner, "form": form, "move_form": move_form}
    return render(request, "accounts/learner.html", context)


@require_POST
def archive(request: SignedInRequest, class_id: UUID, learner_id: UUID) -> HttpResponse:
    _class, learner = member(request, class_id, learner_id)
    enrolment.set_archived(learner, "restore" not in request.POST)
    return redirect("accounts:class", class_id)


@require_POST
def reset_access(request: SignedInRequest, class_id: UUID, learner_id: UUID) -> HttpResponse:
    _class, learner = member(request, class_id, learner_id)
    cards.reset_access(learner)
    messages.success(request, _("The old card and password no longer work. Print this new card."))
    return redirect("accounts:learner_card", class_id, learner_id)


def set_password(request: SignedInRequest, class_id: UUID, learner_id: UUID) -> HttpResponse:
    _class, learner = member(request, class_id, learner_id)
    back = reverse("accounts:learner", args=[class_id, learner_id])
    form = SetPasswordForm(learner, request.POST or None)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect(back)
    intro = _("The username is %s.") % learner.username
    return form_page(
        request, form, title=str(learner), intro=intro, submit=_("Set password"), back=back
    )
