"""A learner's goals: listing, setting, changing and ending them."""

from collections import defaultdict
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import Form, model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest, instructors_only
from tutor.accounts.models import User
from tutor.accounts.pages import form_page
from tutor.curriculum.models import Lesson
from tutor.goals import grid, progress, scores, setting
from tutor.goals.forms import CriterionForm, ListGoalForm, SoundGoalForm
from tutor.goals.models import Goal, ProbeItem


def taught_learner(request: SignedInRequest, learner_id: UUID) -> User:
    return get_object_or_404(User.objects.taught_by(request.user), pk=learner_id)


def taught_goal(request: SignedInRequest, goal_id: UUID) -> Goal:
    goals = Goal.objects.taught_by(request.user).select_related("learner", "lesson")
    return get_object_or_404(goals, pk=goal_id)


@require_safe
@instructors_only
def of_learner(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = taught_learner(request, learner_id)
    items = ProbeItem.objects.filter(probe__learner=learner).select_related("probe__goal")
    answers, by_probe = scores.answers_to(items), defaultdict(list)
    for answer in reversed(answers):
        by_probe[answer.item.probe].append(answer)
    goals = progress.goals_of(learner)
    context = {
        "learner": learner,
        "current": [one for one in goals if not one.goal.ended_at],
        "ended": [one for one in goals if one.goal.ended_at],
        "grid": grid.of(answers),
        "probes": [grid.Summary(probe, its) for probe, its in by_probe.items()],
    }
    return render(request, "goals/learner.html", context)


@instructors_only
def new(request: SignedInRequest, learner_id: UUID, is_list: bool = False) -> HttpResponse:
    learner = taught_learner(request, learner_id)
    initial = {"sound": request.GET.get("sound"), "place": request.GET.get("place", "start")}
    form = (ListGoalForm if is_list else SoundGoalForm)(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            made = setting.create(learner, by=request.user, **form.cleaned_data)
            messages.success(request, _("The goal is set. Its words are now in the daily work."))
            return redirect("goals:goal", made.pk)
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "goals/new.html", {"learner": learner, "form": form})


@instructors_only
def goal(request: SignedInRequest, goal_id: UUID) -> HttpResponse:
    goal = taught_goal(request, goal_id)
    if goal.is_waiting:
        messages.info(request, _("That level closed again, since the one before it is not met."))
        return redirect("goals:learner", goal.learner_id)
    initial = model_to_dict(goal, list(CriterionForm.base_fields))
    form = CriterionForm(request.POST or None, initial=initial)
    if form.is_valid():
        setting.change(goal, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("goals:goal", goal_id)
    # A goal starts on the school's date, which a change of time zone can put ahead of today.
    [standing] = progress.of(
        Goal.objects.filter(pk=goal_id), max(goal.starts_on, timezone.localdate())
    )
    context = {
        "goal": goal,
        "learner": goal.learner,
        "progress": standing,
        "log": sorted(standing.days + standing.probes, key=lambda p: p.day, reverse=True),
        "words": goal.lesson.words.filter(retired_at=None),
        "has_its_words": setting.has_its_words(goal),
        "is_assigned": Lesson.objects.assigned_to(goal.learner).contains(goal.lesson),
        "following": Goal.objects.opened().filter(follows=goal).first(),
        "form": form,
    }
    return render(request, "goals/goal.html", context)


@require_POST
@instructors_only
def end(request: SignedInRequest, goal_id: UUID) -> HttpResponse:
    setting.end(taught_goal(request, goal_id))
    return redirect("goals:goal", goal_id)


@require_POST
@instructors_only
def resume(request: SignedInRequest, goal_id: UUID) -> HttpResponse:
    try:
        setting.resume(taught_goal(request, goal_id), by=request.user)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("goals:goal", goal_id)


@instructors_only
def delete(request: SignedInRequest, goal_id: UUID) -> HttpResponse:
    goal = taught_goal(request, goal_id)
    if request.method == "POST":
        setting.delete(goal)
        return redirect("goals:learner", goal.learner_id)
    return form_page(
        request,
        Form(),
        title=goal.title,
        intro=_("It will leave every report. The attempts stay. To keep it on record, end it."),
        submit=_("Delete this goal"),
        back=reverse("goals:goal", args=[goal_id]),
    )
