from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tutor.media.fields import VideoField
from tutor.practice.models import Attempt, Ruling, Session


class RulingForm(forms.Form):
    decision = forms.ChoiceField(choices=Ruling.Decision.choices)
    reply = forms.CharField(
        label=_("In writing"),
        required=False,
        max_length=1000,
        widget=forms.Textarea(attrs={"rows": 2, "dir": "auto"}),
    )
    reply_video = VideoField(label=_("As a signed video"), required=False, short=True)
    drop_reply = forms.BooleanField(label=_("Leave this reply out"), required=False)
    seen = forms.UUIDField(required=False)


class _OfSession(forms.Form):
    attempt = forms.ModelChoiceField(Attempt.objects.none())
    decision = forms.ChoiceField(choices=Ruling.Decision.choices)

    def __init__(self, session: Session, data: Any) -> None:
        super().__init__(data)
        self.fields["attempt"].queryset = session.attempts.all()  # type: ignore[attr-defined]


class ScoreForm(_OfSession):
    """A ruling from the scoring strip, or the `undo` of one."""

    key = forms.UUIDField()
    attempt = forms.ModelChoiceField(Attempt.objects.none(), required=False)
    help_given = forms.ChoiceField(choices=Ruling.Help.choices, required=False)
    said_instead = forms.CharField(max_length=100, required=False)
    undo = forms.UUIDField(required=False)

    def __init__(self, session: Session, data: Any) -> None:
        super().__init__(session, data)
        self.fields["decision"].required = not data.get("undo")


class CorrectionForm(_OfSession):
    seen = forms.UUIDField()


class NotesForm(forms.ModelForm):
    class Meta:
        model = Session
        fields = ["notes"]
        widgets = {"notes": forms.Textarea(attrs={"rows": 4, "dir": "auto"})}
