from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest, only
from tutor.practice.schedule import exercises, progress, runs
from tutor.practice.schedule.exercises import Exercise
from tutor.practice.views.exercises import introduction
from tutor.practice.views.onward import onward_in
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
    runs.catch_up(run)
    steps = runs.steps_of(run)
    if not 1 <= number <= len(steps):
        return redirect("practice:words")
    ticked = set(map(str, runs.matched_in(run))) | exercises.done_in(run.rounds.all())
    context = {
        "run": run,
        "number": number,
        "steps": [runs.key_of(each) in ticked for each in steps],
        **onward_in(run, steps, after=number),
    }
    if isinstance(shown := steps[number - 1], Exercise):
        return introduction(request, shown, **context)
    return practice_page(request, shown, **context)


def end(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(request.user.runs, pk=run_id)
    if request.method == "POST":
        runs.finish(run)
        return redirect("practice:run_end", run.pk)
    today = runs.today(request.user)
    run.refresh_from_db()  # new work may just have joined it
    words, its_exercises = runs.words_of(run), runs.exercises_of(run)
    left = runs.untried(run, [*words, *its_exercises])
    entries = [
        *progress.starred(request.user, words),
        *exercises.starred(request.user, its_exercises),
    ]
    context = {
        "run": run,
        "today": today,
        "entries": [(number, entry, number in left) for number, entry in enumerate(entries, 1)],
        "left": left,
        "has_news": runs.has_news(run),
        "is_done": not left and today.is_done,
        "matched": runs.matched_in(run),
        "week": progress.week(request.user),
    }
    return render(request, "practice/run_end.html", context)
