"""A class's instructors, and a lone learner's reviewers."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import enrolment, invitations
from tutor.accounts.access import SignedInRequest, instructors_only, only
from tutor.accounts.class_forms import CoInstructorForm
from tutor.accounts.models import Class, Role
from tutor.accounts.pages import form_page
from tutor.accounts.views.classes import taught_class

lone_learners_only = only(lambda user: user.role == Role.LONE_LEARNER)


def add_instructor(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    back = reverse("accounts:class_settings", args=[class_id])
    form = CoInstructorForm(request.POST or None)
    if form.is_valid():
        school_class.instructors.add(form.cleaned_data["username"])
        return redirect(back)
    return form_page(request, form, title=_("Instructors"), submit=_("Add instructor"), back=back)


@require_POST
def remove_instructor(request: SignedInRequest, class_id: UUID, user_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    instructor = get_object_or_404(school_class.instructors, pk=user_id)
    if not enrolment.remove_instructor(school_class, instructor):
        messages.error(request, _("A class needs an instructor. Add another one first."))
    elif instructor == request.user:
        return redirect("accounts:classes")
    else:
        note = _("%s is removed. Reset access for any learner whose card or password they hold.")
        messages.success(request, note % instructor.name)
    return redirect("accounts:class_settings", class_id)


@require_POST
@never_cache
@instructors_only
def invite_instructor(request: SignedInRequest, class_id: UUID | None = None) -> HttpResponse:
    school_class = taught_class(request, class_id) if class_id else None
    return _invitation(request, Role.INSTRUCTOR, school_class)


@require_safe
@lone_learners_only
def reviewers(request: SignedInRequest) -> HttpResponse:
    return render(request, "accounts/reviewers.html", {"reviewers": request.user.reviewers.all()})


@require_POST
@never_cache
@lone_learners_only
def invite_reviewer(request: SignedInRequest) -> HttpResponse:
    return _invitation(request, Role.REVIEWER, None)


@require_POST
def remove_reviewer(request: SignedInRequest, user_id: UUID) -> HttpResponse:
    request.user.reviewers.remove(get_object_or_404(request.user.reviewers, pk=user_id))
    return redirect("accounts:reviewers")


def _invitation(request: SignedInRequest, role: Role, school_class: Class | None) -> HttpResponse:
    token = invitations.invite(role, by=request.user, school_class=school_class)
    context = {
        "link": request.build_absolute_uri(reverse("accounts:join", args=[token])),
        "days": invitations.LIFETIME.days,
        "class": school_class,
        "role": role,
    }
    return render(request, "accounts/invitation.html", context)
