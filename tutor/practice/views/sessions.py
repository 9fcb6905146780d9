"""A session side by side: the learner's own page, with the instructor's scoring strip."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import keeping
from tutor.accounts.access import SignedInRequest
from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.practice.attempts.refusals import REFUSALS
from tutor.practice.models import Decision, Ruling, Session
from tutor.practice.review import approvals, rulings, sessions
from tutor.practice.review.forms import CorrectionForm, NotesForm, ScoreForm
from tutor.practice.schedule import runs
from tutor.practice.views.words import practice_page

NO_WORDS = _("This learner has no words yet. Assign a lesson first.")
RULED_MEANWHILE = _("A colleague has ruled on that try, so your ruling was not saved.")


def _own(request: SignedInRequest, session_id: UUID) -> Session:
    own = Session.objects.taught_by(request.user).filter(instructor=request.user)
    return get_object_or_404(own.select_related("learner"), pk=session_id)


@require_POST
def start(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = get_object_or_404(User.objects.active().taught_by(request.user), pk=learner_id)
    if not keeping.allowed(learner).practice:
        return redirect("reports:learner", learner.pk)
    if not sessions.words_of(learner):
        messages.error(request, NO_WORDS)
        return redirect("reports:learner", learner.pk)
    session = sessions.start(learner, instructor=request.user, uses_camera="camera" in request.POST)
    return _to_word(session, sessions.first_word(session))


@require_safe
def step(request: SignedInRequest, session_id: UUID, word_id: UUID) -> HttpResponse:
    """It shows nothing of any other learner, since this one sits in front of it."""
    session = _own(request, session_id)
    learner = session.learner
    if not (session.is_open and keeping.allowed(learner).practice):
        return redirect("practice:session", session.pk)
    word = runs.ready_words(learner).filter(pk=word_id).first()
    if word is None:  # retired or taken away meanwhile
        return _to_word(session, sessions.first_word(session))
    words = sessions.words_of(learner) or [word]
    after = words[(words.index(word) + 1) % len(words)] if word in words else words[0]
    approved = approvals.counts(learner)
    context = {
        "session": session,
        "is_new": False,
        "onward": reverse("practice:session_step", args=[session.pk, after.pk]),
        "choices": [(each, approved[each.same_key]) for each in words],
        "decisions": Decision.choices,
        "helps": list(zip(Ruling.Help.choices, "QWER", strict=True)),
        "notes": NotesForm(instance=session),
    }
    context |= _tally(session, word)
    return practice_page(
        request, word, learner=learner, template="review/session_step.html", **context
    )


@require_POST
def camera(request: SignedInRequest, session_id: UUID, word_id: UUID) -> HttpResponse:
    session = _own(request, session_id)
    session.uses_camera = "camera" in request.POST
    session.save(update_fields=["uses_camera"])
    return redirect("practice:session_step", session.pk, word_id)


@require_POST
def score(request: SignedInRequest, session_id: UUID, word_id: UUID) -> HttpResponse:
    """Make a ruling, or take back the one named by `undo`. Answers with the new tally."""
    session = _own(request, session_id)
    words = Word.objects.visible_to(session.learner) | Word.objects.visible_to(request.user)
    word = get_object_or_404(words, pk=word_id)
    form = ScoreForm(session, request.POST)
    if not form.is_valid():
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)
    if not keeping.allowed(session.learner).practice:
        return JsonResponse({"error": REFUSALS["no_consent"]}, status=403)
    given = form.cleaned_data
    if undone := given.pop("undo"):
        for ruling in sessions.rulings_in(session).filter(pk=undone, instructor=request.user):
            sessions.take_back(ruling, instructor=request.user)
    else:
        try:
            sessions.score(session, word, instructor=request.user, **given)
        except rulings.RuledMeanwhile:
            return JsonResponse({"error": RULED_MEANWHILE}, status=409)
    return render(request, "review/_tally.html", _tally(session, word) | {"word": word})


@require_POST
def notes(request: SignedInRequest, session_id: UUID) -> HttpResponse:
    """Saved as they are typed."""
    form = NotesForm(request.POST, instance=_own(request, session_id))
    if not form.is_valid():
        return JsonResponse({"error": form.errors["notes"][0]}, status=400)
    form.save(commit=False).save(update_fields=["notes"])
    return HttpResponse(status=204)


@require_POST
def end(request: SignedInRequest, session_id: UUID) -> HttpResponse:
    sessions.end(_own(request, session_id))
    return redirect("practice:session", session_id)


def summary(request: SignedInRequest, session_id: UUID) -> HttpResponse:
    """For all who teach the learner. Any of them may correct a score."""
    taught = Session.objects.taught_by(request.user).select_related("learner", "instructor")
    session = get_object_or_404(taught, pk=session_id)
    form = CorrectionForm(session, request.POST or None)
    if form.is_valid():
        try:
            rulings.rule(**form.cleaned_data, instructor=request.user, in_person=True)
            messages.success(request, _("The score is changed."))
        except rulings.RuledMeanwhile:
            messages.error(request, RULED_MEANWHILE)
        return redirect("practice:session", session.pk)
    made = list(sessions.rulings_in(session))
    context = {
        "session": session,
        "learner": session.learner,
        "form": form,
        "made": made,
        "total": sessions.Score.of(made),
        "by_word": sessions.by_word(made),
        "unruled": session.attempts.usable().filter(decision="").count(),
        "decisions": Decision.choices,
        "notes": NotesForm(instance=session),
    }
    return render(request, "review/session.html", context)


def _to_word(session: Session, word: Word | None) -> HttpResponse:
    if word is None:
        return redirect("practice:session", session.pk)
    return redirect("practice:session_step", session.pk, word.pk)


def _tally(session: Session, word: Word) -> dict[str, Any]:
    made = list(sessions.rulings_in(session))
    return {
        "total": sessions.Score.of(made),
        "of_word": sessions.by_word(made).get(word, sessions.Score()),
        "last": max(made, key=lambda ruling: ruling.created_at, default=None),
    }
