"""Starting a probe, going through its pictures, and correcting its scores."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Prefetch
from django.forms import Form
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest, instructors_only
from tutor.accounts.models import User
from tutor.accounts.pages import form_page
from tutor.goals import grid, probing, scores
from tutor.goals.forms import SCORES, CorrectionForm, ProbeForm, ScoreForm, TakeForm
from tutor.goals.models import Probe, ProbeItem
from tutor.goals.views.goals import taught_goal, taught_learner
from tutor.media import files, uploads
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.models import Ruling
from tutor.practice.review.rulings import RuledMeanwhile

STOPPED = gettext_lazy("Consent to record this learner's attempts was withdrawn.")
SCORED_MEANWHILE = gettext_lazy("A colleague has just scored “%s”. Their score is kept.")


def _probe(request: SignedInRequest, probe_id: UUID) -> Probe:
    probes = Probe.objects.taught_by(request.user).select_related("learner", "goal")
    return get_object_or_404(probes, pk=probe_id)


def _begin(learner: User, make: Callable[[], Probe]) -> HttpResponse:
    if not keeping.allowed(learner).practice:
        raise ValidationError(STOPPED)
    return redirect("goals:picture", make().pk, 1)


def _begin_or_say_why(
    request: SignedInRequest, learner: User, make: Callable[[], Probe]
) -> HttpResponse:
    try:
        return _begin(learner, make)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("goals:learner", learner.pk)


@instructors_only
def new(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner, form = taught_learner(request, learner_id), ProbeForm(request.POST or None)
    if form.is_valid():
        try:
            return _begin(learner, partial(probing.start, learner, form.cleaned_data["cells"]))
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "goals/new_probe.html", {"learner": learner, "form": form})


@require_POST
@instructors_only
def for_goal(request: SignedInRequest, goal_id: UUID) -> HttpResponse:
    goal = taught_goal(request, goal_id)
    return _begin_or_say_why(request, goal.learner, partial(probing.start_for, goal))


@require_POST
@instructors_only
def repeat(request: SignedInRequest, probe_id: UUID) -> HttpResponse:
    probe = _probe(request, probe_id)
    return _begin_or_say_why(request, probe.learner, partial(probing.repeat, probe))


@instructors_only
def picture(request: SignedInRequest, probe_id: UUID, number: int) -> HttpResponse:
    """The learner is watching, so this page never shows a score."""
    probe = _probe(request, probe_id)
    item = get_object_or_404(probe.items.select_related("word__lesson"), number=number)
    allowed, size = keeping.allowed(probe.learner), probe.items.count()
    if not allowed.practice:
        return redirect("goals:probe", probe_id)
    form = ScoreForm(request.POST or None)
    if form.is_valid():
        if decision := form.cleaned_data["decision"]:
            _score(request, item, decision, seen=form.cleaned_data["seen"])
        if number == size:
            return redirect("goals:probe", probe_id)
        return redirect("goals:picture", probe_id, number + 1)
    context = {
        "probe": probe,
        "item": item,
        "word": item.word,
        "size": size,
        "seen": Ruling.objects.standing().filter(attempt=item.attempt_id).first(),
        "scores": SCORES,
        "offers_voice": allowed.microphone,
        "judges_sound": allowed.judges_sound,
    }
    return render(request, "goals/picture.html", context)


@require_POST
@instructors_only
@uploads.limit(lambda: settings.MAX_ATTEMPT_BYTES)
def take(request: SignedInRequest, probe_id: UUID, number: int) -> HttpResponse:
    """The reply holds no verdict, only whether the take could be used."""
    items = _probe(request, probe_id).items.select_related("word__lesson")
    item, form = get_object_or_404(items, number=number), TakeForm(request.POST, request.FILES)
    if not form.is_valid():
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)
    try:
        with files.on_disk(form.cleaned_data["video"]) as video:
            attempt = probing.film(item, video, key=form.cleaned_data["key"])
    except Refusal:
        return JsonResponse({"error": STOPPED}, status=403)
    if attempt.problem:
        return JsonResponse({"error": attempt.advice}, status=422)
    return JsonResponse({})


def _score(
    request: SignedInRequest,
    item: ProbeItem,
    decision: str,
    *,
    seen: UUID | None,
    said_instead: str | None = None,
) -> None:
    try:
        probing.score(item, decision, instructor=request.user, seen=seen, said_instead=said_instead)
    except RuledMeanwhile:
        messages.error(request, SCORED_MEANWHILE % item.word.text)


@instructors_only
def results(request: SignedInRequest, probe_id: UUID) -> HttpResponse:
    probe = _probe(request, probe_id)
    may_log = keeping.allowed(probe.learner).practice
    if request.method == "POST":
        _correct(request, probe, may_log=may_log)
        return redirect("goals:probe", probe_id)
    standing = Prefetch("attempt__rulings", Ruling.objects.standing(), to_attr="standing")
    items = probe.items.select_related("word__lesson", "attempt").prefetch_related(standing)
    answers = scores.answers_to(items)
    filmed = [a.item for a in answers if a.item.attempt and not a.item.attempt.problem]
    context = {
        "probe": probe,
        "learner": probe.learner,
        "summary": grid.Summary(probe, answers),
        "grid": grid.of(answers),
        "scores": SCORES,
        "may_log": may_log,
        "unasked": next((a.item for a in answers if not a.said), None),
        "shown": next((i for i in filmed if str(i.number) == request.GET.get("show")), None),
    }
    return render(request, "goals/probe.html", context)


def _correct(request: SignedInRequest, probe: Probe, *, may_log: bool) -> None:
    for item in probe.items.select_related("word"):
        form = CorrectionForm(request.POST, prefix=str(item.number))
        if not form.is_valid():
            messages.error(request, _("The score for “%s” could not be read.") % item.word.text)
        elif form.is_changed and not (may_log or item.attempt_id):
            messages.error(request, STOPPED)
        elif form.is_changed:
            given = form.cleaned_data
            # Whoever notes what was said instead has heard it wrong.
            is_noted = given["said_instead"] and not given["was"]
            decision = given["decision"] or (Ruling.Decision.NOT_YET if is_noted else "")
            _score(request, item, decision, seen=given["seen"], said_instead=given["said_instead"])
    if not messages.get_messages(request):
        messages.success(request, _("Saved."))


@instructors_only
def delete(request: SignedInRequest, probe_id: UUID) -> HttpResponse:
    probe = _probe(request, probe_id)
    if request.method == "POST":
        probing.delete(probe)
        return redirect("goals:learner", probe.learner_id)
    return form_page(
        request,
        Form(),
        title=_("Delete this probe?"),
        intro=_("Its videos will go, and its scores will leave the goals and every report."),
        submit=_("Delete this probe"),
        back=reverse("goals:probe", args=[probe_id]),
    )
