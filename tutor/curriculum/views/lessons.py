"""Lessons: listing, making, changing and assigning them."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import alphabet, keeping
from tutor.accounts.access import SignedInRequest, instructors_only, lesson_writers_only
from tutor.accounts.models import User
from tutor.accounts.pages import form_page
from tutor.analysis import speech_model
from tutor.curriculum import authoring, films, overview
from tutor.curriculum.forms import AssignmentForm, ImportForm, LessonForm, NewLessonForm
from tutor.curriculum.models import Assignment, Lesson, Reference, Speaker
from tutor.curriculum.word_forms import WordsForm


def editable_lesson(request: SignedInRequest, lesson_id: UUID) -> Lesson:
    return get_object_or_404(Lesson.objects.editable_by(request.user), pk=lesson_id)


def usable_lesson(request: SignedInRequest, lesson_id: UUID) -> Lesson:
    return get_object_or_404(Lesson.objects.usable_by(request.user), pk=lesson_id)


def speakers(request: SignedInRequest, lesson: Lesson) -> dict[str, object]:
    """Names to offer. A learner is not their own reference, so they are offered no default."""
    recorded = Reference.objects.recorded().filter(word__lesson=lesson)
    known = Speaker.objects.filter(pk__in=recorded.values("speaker"))
    known = known.order_by(alphabet.by("name"))
    return {"speakers": known, "speaker": "" if request.user.is_learner else request.user.name}


@lesson_writers_only
def lessons(request: SignedInRequest) -> HttpResponse:
    form = NewLessonForm(request.POST or None, author=request.user)
    if form.is_valid():
        given = form.cleaned_data
        words = given.pop("words")
        with transaction.atomic():
            created = authoring.create_lesson(owner=request.user, **given)
            authoring.add_words(created, words)
        return redirect("curriculum:lesson", created.pk)
    sized = Lesson.objects.annotate(size=Count("words", filter=Q(words__retired_at=None)))
    theirs = sized.usable_by(request.user).exclude(owner=None).order_by("-created_at")
    context = {
        "lessons": theirs.active().select_related("goal__learner"),
        "taught": User.objects.taught_by(request.user),
        "archived": theirs.exclude(archived_at=None),
        "editable": Lesson.objects.editable_by(request.user),
        "starters": sized.starters().active().order_by("position"),
        "form": form,
        "import_form": ImportForm(),
    }
    return render(request, "curriculum/lessons.html", context)


@require_safe
@lesson_writers_only
def lesson(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    lesson = usable_lesson(request, lesson_id)
    states = overview.states(lesson, judges_sound=keeping.allowed(request.user).judges_sound)
    assignments = Assignment.objects.taught_by(request.user).filter(lesson=lesson)
    is_editable = Lesson.objects.editable_by(request.user).contains(lesson)
    context = {
        "lesson": lesson,
        "is_editable": is_editable,
        "editors": authoring.editors_of(lesson) if lesson.owner_id and not is_editable else [],
        "states": states,
        "ready": [state for state in states if state.is_ready],
        "without_example": sum(not (state.is_ready or state.pending) for state in states),
        "lacks_voice": not speech_model.voice_is_here()
        and any(state.is_ready and not state.takes for state in states),
        "to_fix": sum(bool(state.warnings) for state in states),
        "pending": sum(len(state.pending) for state in states),
        "removed": lesson.words.exclude(retired_at=None).exclude(is_provisional=True),
        "unusable": overview.unusable_files(lesson) if is_editable else [],
        "words_form": WordsForm(),
        "assignments": assignments.select_related("school_class", "learner", "lesson"),
        "assignment_form": AssignmentForm(instructor=request.user, lesson=lesson),
        **speakers(request, lesson),
    }
    if is_editable:
        words = [state.word for state in states]
        context["offered_films"] = films.offered(lesson, words, to=request.user)
    # A check may have ended while the words were read, so the page then looks once more.
    context["checking"] = bool(lesson.unchecked_since) or (
        Lesson.objects.filter(pk=lesson.pk).exclude(unchecked_since=None).exists()
    )
    return render(request, "curriculum/lesson.html", context)


def rename(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    lesson = editable_lesson(request, lesson_id)
    back = reverse("curriculum:lesson", args=[lesson_id])
    initial = {"title": lesson.title, "language": lesson.language}
    form = LessonForm(request.POST or None, initial=initial)
    if form.is_valid():
        authoring.update_lesson(lesson, **form.cleaned_data)
        return redirect(back)
    return form_page(request, form, title=lesson.title, submit=_("Save"), back=back)


@require_POST
def archive(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    authoring.set_archived(editable_lesson(request, lesson_id), "restore" not in request.POST)
    return redirect("curriculum:lessons")


@instructors_only
def assign(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    lesson = usable_lesson(request, lesson_id)
    back = reverse("curriculum:lesson", args=[lesson_id])
    form = AssignmentForm(request.POST or None, instructor=request.user, lesson=lesson)
    if form.is_valid():
        assignment = authoring.assign(lesson, by=request.user, **form.cleaned_data)
        messages.success(request, _("Assigned to %s.") % form.cleaned_data["to"])
        if "homework" in request.POST:
            return redirect("practice:homework", assignment.pk)
        return redirect(back)
    return form_page(request, form, title=lesson.title, submit=_("Assign"), back=back)


@require_POST
@instructors_only
def unassign(request: SignedInRequest, assignment_id: UUID) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.taught_by(request.user), pk=assignment_id)
    assignment.delete()
    # A co-instructor's way to the lesson may have been this very assignment.
    if Lesson.objects.usable_by(request.user).filter(pk=assignment.lesson_id).exists():
        return redirect("curriculum:lesson", assignment.lesson_id)
    return redirect("curriculum:lessons")
