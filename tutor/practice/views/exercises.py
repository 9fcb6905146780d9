"""Choosing, starting and ending an exercise."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest, lesson_writers_only
from tutor.curriculum.homework_form import ActivitiesForm, PairForm
from tutor.curriculum.models import EXERCISES, Activity, Lesson, Pair
from tutor.practice.exercises import material, rounds
from tutor.practice.models import Answer
from tutor.practice.schedule import exercises, runs
from tutor.practice.schedule.exercises import Exercise
from tutor.practice.views.onward import onward_in

MOST_PAIRS_LISTED = 60


@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    user = request.user
    found = exercises.on_offer(user, (word.lesson for word in runs.ready_words(user)))
    return render(request, "exercises/index.html", {"entries": exercises.starred(user, found)})


def exercise(request: SignedInRequest, lesson_id: UUID, kind: str) -> HttpResponse:
    user = request.user
    lesson = get_object_or_404(Lesson.objects.active().visible_to(user), pk=lesson_id)
    if kind not in EXERCISES:
        raise Http404
    if request.method == "POST" and keeping.allowed(user).practice:
        run = runs.todays(user)
        is_in_run = (
            run and not run.finished_at and exercises.key_of(kind, lesson.pk) in run.exercises
        )
        round_ = rounds.start(
            user,
            material.of(user, lesson),
            kind,
            run=run if is_in_run else None,
            is_typed=kind == Activity.WHICH_WORD and "typed" in request.POST,
        )
        if round_ and (question := rounds.current(round_)):
            return redirect("practice:question", question.pk)
    return introduction(request, Exercise(lesson, Activity(kind)))


def introduction(request: SignedInRequest, exercise: Exercise, **of_run: Any) -> HttpResponse:
    allowed = keeping.allowed(request.user)
    if not allowed.practice:
        return redirect("practice:words")
    stock = material.of(request.user, exercise.lesson)
    context = {
        "exercise": exercise,
        "is_possible": stock.offers(exercise.kind, judges_sound=allowed.judges_sound),
        "needs_sound": exercise.kind == Activity.PAIR and bool(stock.pairs),
        "words": stock.words[:12],
    }
    return render(request, "exercises/introduction.html", context | of_run)


def round_end(request: SignedInRequest, round_id: UUID) -> HttpResponse:
    round_ = get_object_or_404(request.user.rounds.select_related("lesson", "run"), pk=round_id)
    if request.method == "POST":
        if round_.kind == Activity.PAIR:  # the other ends with its last answer
            rounds.finish(round_)
        return redirect("practice:round", round_.pk)
    if not round_.finished_at and (question := rounds.current(round_)):
        return redirect("practice:question", question.pk)
    questions = round_.questions.select_related("word__lesson").prefetch_related("answers__attempt")
    marked = [(each.word, exercises.mark_of(each)) for each in questions]
    exercise = Exercise(round_.lesson, Activity(round_.kind))
    context = {
        "exercise": exercise,
        "entry": exercises.starred(request.user, [exercise])[0],
        "marked": marked,
        "right": sum(mark == Answer.Mark.RIGHT for _word, mark in marked),
    }
    if run := round_.run:
        steps = runs.steps_of(run)
        after = steps.index(exercise) + 1 if exercise in steps else len(steps)
        context |= onward_in(run, steps, after=after)
    return render(request, "exercises/round.html", context)


@lesson_writers_only
def of_lesson(request: SignedInRequest, lesson_id: UUID) -> HttpResponse:
    """For its author: which exercises come with it, and what they will ask."""
    user = request.user
    is_editable = Lesson.objects.editable_by(user).filter(pk=lesson_id).exists()
    if request.method == "POST" and not is_editable:
        raise Http404
    lesson = get_object_or_404(Lesson.objects.usable_by(user), pk=lesson_id)
    sent = request.POST
    form = ActivitiesForm(sent if "save" in sent else None, initial=vars(lesson))
    pair_form = PairForm(sent if "add" in sent else None, lesson=lesson)
    chosen = Pair.objects.in_lesson(lesson)
    if form.is_valid():
        form.save(lesson)
        messages.success(request, _("Saved. Learners see it now."))
    elif pair_form.is_valid():
        pair_form.save()
    elif "remove" in sent:
        chosen.filter(pk__in=[p.pk for p in chosen if str(p.pk) == sent["remove"]]).delete()
    else:
        stock = material.of(user, lesson)
        readable = set(stock.readable(stock.words))
        ids = {(pair.first_id, pair.second_id): pair.pk for pair in chosen}
        context = {
            "lesson": lesson,
            "is_editable": is_editable,
            "form": form,
            "pair_form": pair_form,
            "readable": len(readable),
            "unreadable": [word for word in stock.words if word not in readable],
            "are_chosen": bool(ids),
            "pair_count": len(stock.pairs),
            "pairs": [
                (one, other, stock.lips_tell(one, other), ids.get((one.pk, other.pk)))
                for one, other in stock.pairs[: None if ids else MOST_PAIRS_LISTED]
            ],
        }
        return render(request, "exercises/lesson.html", context)
    return redirect("practice:lesson_exercises", lesson.pk)
