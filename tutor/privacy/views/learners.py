"""One learner's consent and data, and the page for parents."""

import logging
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import keeping, languages
from tutor.accounts.access import SignedInRequest
from tutor.accounts.models import Consent, Role, User
from tutor.accounts.pages import form_page
from tutor.media import downloads, files
from tutor.practice.attempts import retention
from tutor.practice.models import Attempt
from tutor.privacy import consents, decisions, erasure, exports, set_aside
from tutor.privacy.forms import ConsentForm, EraseForm
from tutor.privacy.views.asking import decide

logger = logging.getLogger("tutor.audit")

# What it means for a learner to be without each consent.
WITHOUT = {
    Consent.Purpose.RECORDING.value: gettext_lazy("%s will not be able to practise."),
    Consent.Purpose.MICROPHONE.value: gettext_lazy("%s will practise without the microphone."),
    Consent.Purpose.KEEP_FOR_TERM.value: gettext_lazy("Videos of %s will last the usual time."),
}


def _in_their_care(request: SignedInRequest, learner_id: UUID) -> User:
    """An instructor's learner, or a lone learner themselves. A reviewer only reviews."""
    theirs = Q(classes__instructors=request.user) | Q(pk=request.user.pk, role=Role.LONE_LEARNER)
    return get_object_or_404(User.objects.filter(theirs).distinct(), pk=learner_id)


@require_safe
@login_not_required
def notice(request: HttpRequest) -> HttpResponse:
    translation.activate(languages.for_family(request))
    days = {"video": settings.VIDEO_RETENTION_DAYS, "record": settings.RECORD_RETENTION_DAYS}
    return render(request, "privacy/notice.html", {"days": days})


def learner(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = _in_their_care(request, learner_id)
    term = learner.classes.aggregate(ends_on=Max("term_ends_on"))
    form = ConsentForm(request.POST or None, initial=term)
    if form.is_valid():
        return decide(
            request,
            lambda: consents.record(learner, by=request.user, **form.cleaned_data),
            [learner],
            question=_("Replace the consent that stands?"),
            back=request.path,
            done=_("Saved."),
        )
    context = {
        "learner": learner,
        "allowed": keeping.allowed(learner),
        "unanswered": consents.unanswered(learner),
        "form": form,
        "consents": learner.consents.select_related("recorded_by").order_by("-given_at"),
        "attempts": learner.attempts.count(),
        "videos": retention.current().filter(learner=learner).count(),
        "unprepared": exports.unprepared_videos(learner),
        "days": settings.VIDEO_RETENTION_DAYS,
        "term_end": retention.term_end(learner),
    }
    return render(request, "privacy/learner.html", context)


@require_POST
def keep_video(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = _in_their_care(request, learner_id)
    return decide(
        request,
        lambda: User.objects.filter(pk=learner_id).update(keeps_video="keep" in request.POST),
        [learner],
        question=_("Keep no video of %s?") % learner,
        back=reverse("privacy:learner", args=[learner_id]),
    )


@require_POST
def withdraw(request: SignedInRequest, learner_id: UUID, consent_id: int) -> HttpResponse:
    learner = _in_their_care(request, learner_id)
    consent = get_object_or_404(learner.consents, pk=consent_id)
    back = reverse("privacy:learner", args=[learner_id])
    if consent.withdrawn_at:
        messages.info(request, _("That record has ended already. This is what stands now."))
        return redirect(back)
    return decide(
        request,
        lambda: consents.withdraw(consent),
        [learner],
        question=_("Withdraw “%s”?") % consent,
        warning=WITHOUT[consent.purpose] % learner,
        back=back,
    )


@require_POST
def refuse(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    """A no, where there is no consent to withdraw."""
    learner = _in_their_care(request, learner_id)
    back = reverse("privacy:learner", args=[learner_id])
    purpose = request.POST.get("purpose", "")
    if purpose not in consents.unanswered(learner):
        return redirect(back)
    return decide(
        request,
        lambda: consents.refuse(learner, purpose=purpose, by=request.user),
        [learner],
        question=_("Say no to “%s”?") % Consent.Purpose(purpose).label,
        warning=WITHOUT[purpose] % learner,
        back=back,
    )


@require_safe
def export(request: SignedInRequest, learner_id: UUID) -> HttpResponseBase:
    learner, file = _in_their_care(request, learner_id), files.scratch_file()
    with translation.override(languages.for_family(request, learner)):
        exports.write(learner, file)
    logger.info("%s exported learner %s", request.user.pk, learner.pk)
    return downloads.attachment(file, title=str(learner), suffix=".zip", kind="application/zip")


def erase(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    learner = _in_their_care(request, learner_id)
    form = EraseForm(request.POST or None, learner=learner)
    if form.is_valid():
        if learner == request.user:
            logout(request)
        if erasure.erase(learner):
            messages.success(request, _("Everything was erased."))
        else:
            note = _("The account was erased. A file is stuck, and will be tried again each hour.")
            messages.warning(request, note)
        return redirect("home")
    intro = _("This deletes the account, attempts, videos and progress. It cannot be undone.")
    if set_aside.folders():
        intro += " " + _(
            "They also go from the data that a restore replaced. If it is damaged, it all goes."
        )
    return form_page(
        request,
        form,
        title=_("Erase %s") % learner,
        intro=intro,
        submit=_("Erase for good"),
        back=reverse("privacy:learner", args=[learner_id]),
    )


@require_POST
def pin(request: SignedInRequest, attempt_id: UUID) -> HttpResponse:
    attempts = Attempt.objects.counted().usable().taught_by(request.user)
    attempt = get_object_or_404(attempts, pk=attempt_id)
    review, pinned = reverse("practice:review", args=[attempt_id]), "unpin" not in request.POST
    if not pinned and retention.is_kept_by_its_pin(attempt) and "confirmed" not in request.POST:
        return redirect(f"{review}?unpin")  # that page asks, so that a typed reply stays on it
    decisions.make(lambda: retention.set_pinned(attempt, pinned), [attempt.learner])
    return redirect(review)
