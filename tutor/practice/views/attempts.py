"""A learner's own attempts."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest, only
from tutor.media import responses
from tutor.practice.attempts import feedback
from tutor.practice.models import Attempt, Ruling, Session
from tutor.practice.schedule import progress, runs

TRIES_A_PAGE = 8


def _own(request: SignedInRequest, attempt_id: UUID) -> Attempt:
    attempts = Attempt.objects.usable().filter(learner=request.user)
    return get_object_or_404(attempts.select_related("word__lesson"), pk=attempt_id)


@require_safe
@never_cache
def result(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    """The part of the practice page that follows a verdict."""
    in_session = Q(session__in=Session.objects.taught_by(request.user))
    attempts = Attempt.objects.usable().filter(Q(learner=request.user) | in_session)
    attempt = get_object_or_404(attempts.select_related("word__lesson"), pk=attempt_id)
    context = feedback.about_attempt(attempt)
    context["can_send"] &= attempt.learner_id == request.user.pk
    context["entry"] = progress.starred(attempt.learner, [attempt.word])[0]
    return render(request, "practice/_result.html", context)


@require_safe
@never_cache
def attempt(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    attempt = _own(request, attempt_id)
    feedback.mark_reply_seen(attempt)
    can_practise = runs.ready_words(request.user).filter(pk=attempt.word_id).exists()
    context = feedback.about_attempt(attempt) | {"can_practise": can_practise}
    return render(request, "practice/attempt.html", context)


@require_POST
def send(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    attempt = _own(request, attempt_id)
    if not feedback.can_send(attempt):
        raise PermissionDenied
    feedback.send_for_review(attempt)
    return redirect("practice:own_attempt", attempt.pk)


@require_safe
def reply(request: SignedInRequest, attempt_id: UUID) -> HttpResponseBase:
    ruling = get_object_or_404(Ruling.objects.standing(), attempt=_own(request, attempt_id))
    return responses.send(request, ruling.reply_video)


@require_safe
@only(lambda user: user.is_learner)
def own_progress(request: SignedInRequest) -> HttpResponse:
    learner = request.user
    entries, week = progress.practised_words(learner), progress.week(learner)
    repeated = progress.repeated_words(learner)
    asked = [word for word in repeated if str(word.pk) == request.GET.get("word")]
    context = {
        "entries": entries,
        "learned": sum(entry.is_learned for entry in entries),
        "judges_sound": keeping.allowed(learner).judges_sound,
        "week": week,
        "days": sum(practised for _, practised in week),
        "tries": Paginator(progress.tries(learner), TRIES_A_PAGE).get_page(request.GET.get("page")),
        "repeated": repeated,
        "pair": progress.first_and_latest(learner, asked or repeated),
        "replies": progress.replies(learner)[:10],
    }
    return render(request, "practice/progress.html", context)
