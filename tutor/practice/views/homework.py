"""Homework as an instructor sees it: what was asked, who did it, and a sheet to print."""

from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutor.accounts import languages
from tutor.accounts.access import SignedInRequest, instructors_only
from tutor.accounts.models import Class
from tutor.curriculum.homework_form import HomeworkForm
from tutor.curriculum.models import EXERCISES, Activity, Assignment
from tutor.practice.exercises import material
from tutor.practice.schedule import homework

MOST_DAYS_SHOWN = 14  # as columns; more would not fit a page


def _taught(request: SignedInRequest, assignment_id: UUID) -> Assignment:
    taught = homework.soonest_first(Assignment.objects.taught_by(request.user))
    return get_object_or_404(taught, pk=assignment_id)


@instructors_only
def assignment(request: SignedInRequest, assignment_id: UUID) -> HttpResponse:
    assignment = _taught(request, assignment_id)
    form = HomeworkForm(request.POST or None, assignment=assignment)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved. Learners see it now."))
        return redirect("practice:homework", assignment.pk)
    rows = homework.for_each([assignment])[assignment] if assignment.is_homework else []
    days = sorted({day for row in rows for day in row.tries_by_day})[-MOST_DAYS_SHOWN:]
    stock = material.of(request.user, assignment.lesson)
    ticked = [kind for kind in EXERCISES if kind in assignment.to_do]
    context = {
        "assignment": assignment,
        "limited": [kind.label for kind in ticked if not stock.offers(kind, judges_sound=False)],
        "form": form,
        "days": days,
        "rows": [(row, [row.tries_by_day.get(day, 0) for day in days]) for row in rows],
        "done": sum(row.is_done for row in rows),
    }
    return render(request, "homework/assignment.html", context)


@require_safe
@instructors_only
def sheet(request: SignedInRequest, assignment_id: UUID) -> HttpResponse:
    """It has a box to tick for each word and day, so that it also serves with no computer."""
    assignment = _taught(request, assignment_id)
    translation.activate(languages.for_family(request, assignment.learner))
    last = assignment.due_on or assignment.first_day + timedelta(days=6)
    count = assignment.days or max((last - assignment.first_day).days + 1, 1)
    context = {
        "assignment": assignment,
        "activities": [Activity(kind).label for kind in assignment.to_do],
        "words": assignment.lesson.words.filter(retired_at=None),
        "days": range(1, min(count, MOST_DAYS_SHOWN) + 1),
        "address": request.build_absolute_uri("/"),
    }
    return render(request, "homework/sheet.html", context)


@require_safe
@instructors_only
def of_class(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = get_object_or_404(Class.objects.taught_by(request.user), pk=class_id)
    theirs = Assignment.objects.filter(
        Q(school_class=school_class) | Q(learner__in=school_class.learners.active()),
        lesson__archived_at=None,
    )
    assignments = list(homework.soonest_first(theirs))
    counted = homework.for_each(each for each in assignments if each.is_homework)
    latest_first = sorted(counted.items(), key=lambda item: item[0].first_day, reverse=True)
    context = {
        "class": school_class,
        "set": [(each, rows, sum(row.is_done for row in rows)) for each, rows in latest_first],
        "others": [each for each in assignments if not each.is_homework],
    }
    return render(request, "homework/class.html", context)
