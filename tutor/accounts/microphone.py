"""The offer of the microphone, to a class or to a lone learner. It is off until it is chosen."""

from django import forms
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User


def microphone_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Use the microphone"),
        label_suffix="",
        help_text=_(
            "Shows whether the voice is on, how strong and how high. A star then needs a voice. "
            "With consent, the sound is kept inside the video, and is deleted with it."
        ),
        required=False,
    )


class MicrophoneForm(forms.ModelForm):
    uses_microphone = microphone_field()

    class Meta:
        model = User
        fields = ["uses_microphone"]
