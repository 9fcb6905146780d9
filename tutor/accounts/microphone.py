"""The choice of what counts, which also turns the microphone on or off."""

from django import forms
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import Counts, User

CHOICES = [
    (Counts.SOUND, _("Lips and sound: the word must sound right")),
    (Counts.VOICE, _("Lips with voice: the lips must match, with the voice on")),
    (Counts.LIPS, _("Lips only: no microphone")),
]


def counts_field(*, can_follow_class: bool = False) -> forms.TypedChoiceField:
    """The form offers lips and sound, but an answer that chooses nothing turns nothing on."""
    return forms.TypedChoiceField(
        label=_("What counts for a star"),
        label_suffix="",
        help_text=_(
            "Sound and voice use the microphone. With consent, the sound is kept with the video, "
            "and is deleted with it."
        ),
        choices=[("", _("The same as the class")), *CHOICES] if can_follow_class else CHOICES,
        initial=Counts.SOUND,
        required=False,
        empty_value="" if can_follow_class else Counts.LIPS,
        widget=forms.RadioSelect,
    )


class MicrophoneForm(forms.ModelForm):
    counts = counts_field()

    class Meta:
        model = User
        fields = ["counts"]
