"""Recording references, and editing their takes."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest
from tutor.accounts.pages import form_page
from tutor.curriculum import authoring, overview, takes
from tutor.curriculum.forms import TakeForm
from tutor.curriculum.models import Reference, Take
from tutor.curriculum.views.lessons import editable_lesson, speakers


def _reference(request: SignedInRequest, reference_id: UUID) -> Reference:
    references = Reference.objects.editable_by(request.user).defer("track")
    return get_object_or_404(references, pk=reference_id, word__retired_at=None)


@require_safe
def prompter(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    lesson = editable_lesson(request, lesson_id)
    context = {"lesson": lesson, "states": overview.states(lesson), **speakers(request, lesson)}
    return render(request, "curriculum/prompter.html", context)


@require_POST
def retire(request: SignedInRequest, reference_id: UUID) -> HttpResponse:
    reference = _reference(request, reference_id)
    authoring.set_retired(reference, "restore" not in request.POST)
    return redirect("curriculum:word", reference.word_id)


def add_take(request: SignedInRequest, reference_id: UUID) -> HttpResponse:
    reference = _reference(request, reference_id)
    back = reverse("curriculum:word", args=[reference.word_id])
    form = TakeForm(request.POST or None, reference=reference)
    if form.is_valid():
        takes.add(reference, **form.cleaned_data)
        return redirect(back)
    return form_page(request, form, title=_("Add a take"), submit=_("Add take"), back=back)


@require_POST
def edit_take(request: SignedInRequest, reference_id: UUID, take_id: UUID) -> HttpResponse:
    reference = _reference(request, reference_id)
    take: Take = get_object_or_404(reference.takes, pk=take_id)
    back = reverse(
        "curriculum:word", args=[reference.word_id], fragment=f"reference-{reference_id}"
    )
    form = TakeForm(request.POST, reference=reference)
    if "drop" in request.POST:
        takes.drop(take)
    elif form.is_valid():
        takes.keep(take, **form.cleaned_data)
    else:
        return form_page(request, form, title=_("Trim the take"), submit=_("Save"), back=back)
    return redirect(back)
