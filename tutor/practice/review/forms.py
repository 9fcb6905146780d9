from django import forms
from django.utils.translation import gettext_lazy as _

from tutor.media.fields import VideoField
from tutor.practice.models import Ruling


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


class CollectedForm(forms.Form):
    key = forms.UUIDField()
    reference = forms.UUIDField()
    video = VideoField(short=True)
