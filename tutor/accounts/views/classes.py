"""Classes, and adding learners to them."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import alphabet, enrolment, keeping
from tutor.accounts.access import SignedInRequest, instructors_only
from tutor.accounts.class_forms import (
    ClassForm,
    CoInstructorForm,
    NewClassForm,
    NewLearnerForm,
)
from tutor.accounts.list_forms import NamesForm, RosterForm
from tutor.accounts.models import Class
from tutor.accounts.pages import form_page


def taught_class(request: SignedInRequest, class_id: UUID) -> Class:
    return get_object_or_404(Class.objects.taught_by(request.user), pk=class_id)


@instructors_only
def classes(request: SignedInRequest) -> HttpResponse:
    form = NewClassForm(request.POST or None)
    if form.is_valid():
        created = enrolment.create_class(form.save(commit=False), instructor=request.user)
        return redirect("accounts:class", created.pk)
    taught = Class.objects.taught_by(request.user).annotate(
        size=Count("learners", filter=Q(learners__archived_at=None))
    )
    context = {
        "form": form,
        "classes": taught.active().order_by(alphabet.by("name")),
        "archived": taught.exclude(archived_at=None).order_by(alphabet.by("name")),
    }
    return render(request, "accounts/classes.html", context)


@require_safe
def roster(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    context = {
        "class": school_class,
        "learners": keeping.for_each(school_class.learners.active()),
        "archived": school_class.learners.exclude(archived_at=None),
        "names_form": NamesForm(),
        "roster_form": RosterForm(),
    }
    return render(request, "accounts/class.html", context)


def add_learner(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    back = reverse("accounts:class", args=[class_id])
    form = NewLearnerForm(request.POST or None, school_class=school_class)
    if form.is_valid():
        learner = form.save(commit=False)
        enrolment.enrol(learner, school_class)
        if form.cleaned_data.get("has_consent"):
            enrolment.record_parents_consent([learner], by=request.user)
        messages.success(request, _("%(name)s can sign in now.") % {"name": learner.name})
        return redirect(back)
    return form_page(request, form, title=_("Add a learner"), submit=_("Add learner"), back=back)


def class_settings(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    form = ClassForm(request.POST or None, instance=taught_class(request, class_id))
    if form.is_valid():
        form.instance.save(update_fields=list(form.fields))
        messages.success(request, _("Saved."))
        return redirect("accounts:class_settings", class_id)
    context = {"class": form.instance, "form": form, "instructor_form": CoInstructorForm()}
    return render(request, "accounts/class_settings.html", context)


@require_POST
def archive(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    enrolment.set_archived(taught_class(request, class_id), "restore" not in request.POST)
    return redirect("accounts:classes")
