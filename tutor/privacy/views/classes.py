"""Consent and video for a whole class, and moving a learner between classes."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts import enrolment, keeping
from tutor.accounts.access import SignedInRequest
from tutor.accounts.class_forms import MoveForm
from tutor.accounts.models import Class
from tutor.accounts.pages import form_page
from tutor.accounts.views.classes import taught_class
from tutor.accounts.views.learners import member
from tutor.privacy import decisions
from tutor.privacy.views.asking import decide


def consent(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    learners = keeping.for_each(school_class.learners.active())
    if request.method == "POST":
        ticked = request.POST.getlist("learners")
        if chosen := [learner for learner in learners if str(learner.pk) in ticked]:
            enrolment.record_parents_consent(chosen, by=request.user)
            messages.success(request, _("Saved."))
        else:
            messages.error(request, _("Tick the learners whose parents have agreed."))
        return redirect("privacy:class", class_id)
    context = {
        "class": school_class,
        "to_ask": {learner: allowed for learner, allowed in learners.items() if allowed.to_ask},
        "settled": {each: allowed for each, allowed in learners.items() if not allowed.to_ask},
    }
    return render(request, "privacy/class.html", context)


@require_POST
def keep_video(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    return decide(
        request,
        lambda: Class.objects.filter(pk=class_id).update(keeps_video="keep" in request.POST),
        list(school_class.learners.all()),
        question=_("Keep no video in %s?") % school_class,
        back=reverse("privacy:class", args=[class_id]),
    )


@require_POST
def move(request: SignedInRequest, class_id: UUID, learner_id: UUID) -> HttpResponse:
    source, learner = member(request, class_id, learner_id)
    back = reverse("accounts:class", args=[class_id])
    form = MoveForm(request.POST, instructor=request.user, source=source)
    if not form.is_valid():
        return form_page(request, form, title=str(learner), submit=_("Move"), back=back)
    target = form.cleaned_data["target"]
    names = {"name": learner, "class": target}
    done = _("%(name)s is now in %(class)s.")
    if target.keeps_video and not source.keeps_video:
        done = _(
            "%(name)s is now in %(class)s, and still keeps no video. See Consent to change it."
        )

    def change() -> None:
        enrolment.move(learner, source=source, target=target)

    warning = ""
    if decisions.turns_microphone_on(change, learner):
        warning = _("That class uses the microphone, so %(name)s will too.") % names
    return decide(
        request,
        change,
        [learner],
        question=_("Move %(name)s to %(class)s?") % names
        if target.keeps_video
        else _("Move %(name)s to %(class)s, which keeps no video?") % names,
        warning=warning,
        back=back,
        done=done % names,
    )
