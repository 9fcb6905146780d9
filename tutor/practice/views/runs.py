from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest, only
from tutor.practice.schedule import progress, runs
from tutor.practice.views.words import practice_page


@require_POST
@only(lambda user: user.is_learner)
def start(request: SignedInRequest) -> HttpResponse:
    run = runs.start(request.user)
    if run is None:
        return redirect("practice:words")
    return redirect("practice:run_step", run.pk, runs.next_step(run))


@require_safe
def step(request: SignedInRequest, run_id: UUID, number: int) -> HttpResponse:
    run = get_object_or_404(request.user.runs, pk=run_id)
    words, matched = runs.words_of(run), runs.matched_in(run)
    if not 1 <= number <= len(words):
        return redirect("practice:words")
    is_last = number == len(words)
    return practice_page(
        request,
        words[number - 1],
        run=run,
        number=number,
        steps=[word.pk in matched for word in words],
        is_last=is_last,
        onward=reverse("practice:run_end", args=[run.pk])
        if is_last
        else reverse("practice:run_step", args=[run.pk, number + 1]),
    )


def end(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(request.user.runs, pk=run_id)
    if request.method == "POST":
        runs.finish(run)
        return redirect("practice:run_end", run.pk)
    context = {
        "entries": progress.starred(request.user, runs.words_of(run)),
        "matched": runs.matched_in(run),
        "week": progress.week(request.user),
    }
    return render(request, "practice/run_end.html", context)
