"""A learner's approved takes: seeing and retiring them."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest
from tutor.accounts.models import User
from tutor.practice.attempts import matched_takes
from tutor.practice.models import ApprovedTake, Attempt, MatchedTake
from tutor.practice.review import approvals, rulings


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
