"""The report for a family or an education plan."""

from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from tutor.accounts import languages
from tutor.accounts.access import SignedInRequest
from tutor.accounts.models import User
from tutor.reports import comments
from tutor.reports.periods import PeriodForm
from tutor.reports.views.dashboards import learner_context

CHANGED_MEANWHILE = _(
    "Not saved: a colleague changed these comments while you had them open. "
    "Copy yours, then reload the page to read theirs."
)


def _for_family(request: SignedInRequest, learner_id: UUID) -> User:
    """The learner, in whose language the rest of the request is answered."""
    learner = get_object_or_404(User.objects.taught_by(request.user), pk=learner_id)
    translation.activate(languages.for_family(request, learner))
    return learner


@require_safe
def report(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    _for_family(request, learner_id)
    context = learner_context(request, learner_id)
    comment = comments.on(context["learner"], context["period"])
    seen = {"seen": comment.version if comment else ""}
    context |= {
        "language_asked": languages.known(request.GET.get("language")),
        "comment": comment,
        "comment_form": comments.CommentForm(instance=comment, initial=seen),
    }
    return render(request, "reports/printable.html", context)


@require_POST
def comment(request: SignedInRequest, learner_id: UUID) -> HttpResponse:
    """Saved as it is typed."""
    learner = _for_family(request, learner_id)
    days, form = PeriodForm(request.GET), comments.CommentForm(request.POST)
    for errors in (*days.errors.values(), *form.errors.values()):
        return JsonResponse({"error": errors[0]}, status=400)
    try:
        comments.save(learner, days.period, author=request.user, **form.cleaned_data)
    except comments.ChangedMeanwhile:
        return JsonResponse({"error": CHANGED_MEANWHILE}, status=409)
    return HttpResponse(status=204)
