"""The review queue, and ruling on one attempt."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts.access import SignedInRequest, reviewers_only
from tutor.accounts.models import User
from tutor.analysis import Unusable, problems
from tutor.media import responses, uploads
from tutor.practice.attempts import feedback
from tutor.practice.models import Attempt, Ruling
from tutor.practice.review import agreement, review_queue, rulings
from tutor.practice.review.forms import RulingForm

RULED_MEANWHILE = _(
    "A colleague ruled on this while you had it open, so your ruling was not saved. "
    "Read theirs. To replace it, rule again."
)
# Both are guesses.
AGREEMENT_DAYS = 30
UNDO_OFFERED_FOR = timedelta(minutes=10)


@require_safe
@reviewers_only
def queue(request: SignedInRequest) -> HttpResponse:
    learners, now = review_queue.learners_of(request.user), timezone.now()
    recent = agreement.rulings_on(learners, now - timedelta(days=AGREEMENT_DAYS), now)
    context = {
        "attempts": review_queue.waiting(learners),
        "length": review_queue.MOST_WAITING,
        "expiring_before": now + timedelta(days=7),
        "agreement": agreement.Agreement.of(recent),
        "days": AGREEMENT_DAYS,
        "just_ruled": just_ruled(request),
        "changed": rulings.changed_by_colleagues(request.user)[: review_queue.MOST_WAITING],
    }
    return render(request, "review/queue.html", context)


@uploads.limit(lambda: settings.MAX_ATTEMPT_BYTES)
def attempt(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """`?then=next` goes on through the queue."""
    attempts = Attempt.objects.tried().taught_by(request.user)
    attempt = get_object_or_404(attempts.select_related("learner", "word__lesson"), pk=attempt_id)
    if attempt.problem:  # there is nothing to replay, so it is ruled on where it was scored
        if attempt.session_id:
            return redirect("practice:session", attempt.session_id)
        return redirect("reports:attempts", attempt.learner_id, attempt.word_id)
    form = RulingForm(request.POST or None, request.FILES or None)
    then = request.GET.get("then", "")
    if form.is_valid():
        try:
            rulings.rule(attempt, instructor=request.user, **form.cleaned_data)
            return redirect(_after(request, attempt))
        except Unusable as error:
            form.add_error("reply_video", problems.advice(error.code))
        except rulings.RuledMeanwhile:
            form.add_error(None, RULED_MEANWHILE)
    history = list(rulings.history(attempt))
    context = {
        "attempt": attempt,
        "ruling": next((ruling for ruling in history if not ruling.undone_at), None),
        "last": history[0] if history else None,
        "undone": [ruling for ruling in history if ruling.undone_at],
        "hints": feedback.lip_hints(attempt),
        "look_alikes": attempt.word.look_alikes.filter(retired_at=None),
        "form": form,
        "then": then,
        "just_ruled": just_ruled(request, beside=attempt.learner if attempt.session_id else None),
    }
    return render(request, "review/attempt.html", context)


def _ruling(request: SignedInRequest, ruling_id: UUID) -> Ruling:
    taught = Ruling.objects.filter(learner__in=User.objects.taught_by(request.user))
    return get_object_or_404(taught, pk=ruling_id)


@require_safe
def signed_reply(request: SignedInRequest, ruling_id: UUID) -> HttpResponseBase:
    return responses.send(request, _ruling(request, ruling_id).reply_video)


@require_POST
def undo(request: SignedInRequest, ruling_id: UUID) -> HttpResponse:
    ruling = _ruling(request, ruling_id)
    rulings.undo(ruling, instructor=request.user)
    then = {"then": request.GET["then"]} if request.GET.get("then") else None
    return redirect(reverse("practice:review", args=[ruling.attempt_id], query=then))


def just_ruled(request: SignedInRequest, *, beside: User | None = None) -> Ruling | None:
    """This person's latest ruling, for as long as it may have been a slip of the finger.

    A learner who sits `beside` them is shown no ruling on anyone else.
    """
    mine = Ruling.objects.visible_to(request.user).filter(
        attempt__problem="",  # or it has no page to come back to
        attempt__is_trial=False,
        instructor=request.user,
        created_at__gte=timezone.now() - UNDO_OFFERED_FOR,
    )
    if beside:
        mine = mine.filter(learner=beside)
    latest = mine.select_related("attempt__learner", "attempt__word").order_by("created_at").last()
    return latest if latest and latest.undone_at is None else None


def _after(request: SignedInRequest, attempt: Attempt) -> str:
    if request.GET.get("then") == "next":
        for following in review_queue.waiting(review_queue.learners_of(request.user)):
            return reverse("practice:review", args=[following.pk], query={"then": "next"})
        return reverse("practice:queue")
    return reverse("practice:review", args=[attempt.pk])
