"""A learner's approved takes: seeing, retiring and collecting them."""

from uuid import UUID

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest
from tutor.accounts.models import User
from tutor.curriculum.models import Take
from tutor.media import files, uploads
from tutor.practice.attempts import judging, matched_takes, submissions
from tutor.practice.attempts.refusals import REFUSALS, Refusal
from tutor.practice.attempts.takes import FileTake
from tutor.practice.models import ApprovedTake, Attempt, MatchedTake
from tutor.practice.review import approvals, rulings
from tutor.practice.review.forms import CollectedForm, RulingForm
from tutor.practice.views.review import just_ruled


def _learner(request: SignedInRequest, learner_id: UUID) -> User:
    return get_object_or_404(User.objects.taught_by(request.user), pk=learner_id)


@require_safe
def takes(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = _learner(request, learner_id)
    approved = (
        ApprovedTake.objects.filter(ruling__learner=learner, ruling__undone_at=None)
        .select_related("ruling__attempt__word__lesson")
        .order_by("ruling__attempt__word__text", "created_at")
    )
    page = Paginator(approved, 20).get_page(request.GET.get("page"))
    context = {"learner": learner, "page": page, "wanted": approvals.WANTED}
    return render(request, "review/approved.html", context)


@require_POST
def retire(request: SignedInRequest, take_id: UUID) -> HttpResponse:
    take = get_object_or_404(ApprovedTake.objects.taught_by(request.user), pk=take_id)
    rulings.set_retired(take, "restore" not in request.POST)
    learner_id = take.ruling.attempt.learner_id
    return redirect(reverse("practice:approved", args=[learner_id], query=request.GET))


@require_safe
def matched(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = _learner(request, learner_id)
    theirs = (
        MatchedTake.objects.unruled()
        .filter(attempt__learner=learner)
        .select_related("attempt__word__lesson")
        .order_by("attempt__word__text", "attempt__created_at")
    )
    page = Paginator(theirs, 20).get_page(request.GET.get("page"))
    return render(request, "review/matched.html", {"learner": learner, "page": page})


@require_POST
def retire_matched(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    attempt = get_object_or_404(Attempt.objects.taught_by(request.user), pk=attempt_id)
    matched_takes.set_retired(attempt, "restore" not in request.POST)
    return redirect(reverse("practice:matched", args=[attempt.learner_id], query=request.GET))


@require_safe
def collect(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = _learner(request, learner_id)
    approved = approvals.counts(learner) if keeping.allowed(learner).practice else {}
    asked = next((word for word in approved if str(word.pk) == request.GET.get("word")), None)
    word = asked or approvals.next_word(approved, start=request.GET.get("after", ""))
    context = {
        "learner": learner,
        "approved": approved,
        "wanted": approvals.WANTED,
        "offers_voice": keeping.allowed(learner).microphone,
        "word": word,
        "take": word and Take.objects.in_use().filter(reference__word=word).first(),
        "just_ruled": just_ruled(request, beside=learner),
    }
    return render(request, "review/collect.html", context)


@require_POST
@uploads.limit(lambda: settings.MAX_ATTEMPT_BYTES)
def collected(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    """Log a take made at the instructor's camera as the learner's attempt, ready for a ruling."""
    learner = _learner(request, learner_id)
    form = CollectedForm(request.POST, request.FILES)
    if not form.is_valid():
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)
    given = form.cleaned_data
    try:
        submission = submissions.accept(learner, key=given["key"], reference_id=given["reference"])
    except Refusal as refusal:
        status = 403 if refusal.code == "no_consent" else 404
        return JsonResponse({"error": REFUSALS[refusal.code]}, status=status)
    with files.on_disk(given["video"]) as video:
        attempt = judging.logged_attempt(submission, FileTake(video))
    if attempt.problem:
        return JsonResponse({"error": attempt.advice}, status=422)
    context = {"attempt": attempt, "form": RulingForm(), "then": "collect"}
    return render(request, "review/_collected.html", context)
