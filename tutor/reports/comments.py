"""The comments on a report. A later report starts from them, and leaves them as they were."""

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tutor.accounts.models import User
from tutor.reports.models import Comment
from tutor.reports.periods import Period


class ChangedMeanwhile(Exception):
    """A colleague has saved comments that this instructor has not seen."""


class CommentForm(forms.ModelForm):
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Comment
        fields = ["text"]
        widgets = {"text": forms.Textarea(attrs={"rows": 5, "dir": "auto"})}


def on(learner: User, period: Period) -> Comment | None:
    """The latest from these days. So the last 30 days still have yesterday's."""
    within = learner.comments.filter(last__range=(period.first, period.last))
    return within.select_related("author").order_by("last").last()


def written(learner: User) -> QuerySet[Comment]:
    return learner.comments.exclude(text="").select_related("author").order_by("-last")


@transaction.atomic
def save(learner: User, period: Period, *, author: User, text: str, seen: str) -> Comment:
    """`seen` is the version that the author's page began with."""
    User.objects.lock(learner.pk)
    shown = on(learner, period)
    if shown and shown.author != author and shown.version != seen:
        raise ChangedMeanwhile
    last = max(period.first, min(period.last, timezone.localdate()))
    fields = {"first": period.first, "author": author, "text": text, "saved_at": timezone.now()}
    return learner.comments.update_or_create(last=last, defaults=fields)[0]
