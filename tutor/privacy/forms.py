from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_forms import DayInput, LineField
from tutor.accounts.models import Consent, User
from tutor.accounts.text import one_line

LONGEST_TERM = timedelta(days=366)


class ConsentForm(forms.Form):
    purposes = forms.MultipleChoiceField(
        label=_("They agree to"),
        choices=Consent.Purpose.choices,
        widget=forms.CheckboxSelectMultiple,
    )
    given_by = LineField(
        label=_("Who agreed"),
        help_text=_("The name of a parent, a guardian or an adult learner."),
        max_length=150,
    )
    ends_on = forms.DateField(
        label=_("End of term"),
        help_text=_("First and pinned attempts are kept until this day."),
        required=False,
        widget=DayInput(),
    )

    def clean_ends_on(self) -> Any:
        day, today = self.cleaned_data["ends_on"], timezone.localdate()
        needed = Consent.Purpose.KEEP_FOR_TERM in self.cleaned_data.get("purposes", [])
        if needed and not (day and today <= day <= today + LONGEST_TERM):
            raise forms.ValidationError(_("Give a day within the next year."))
        return day


class EraseForm(forms.Form):
    name = LineField(label=_("Type the name to confirm"))

    def __init__(self, *args: Any, learner: User) -> None:
        super().__init__(*args)
        self.learner = learner
        self.fields["name"].widget.attrs["autocomplete"] = "off"

    def clean_name(self) -> str:
        typed: str = self.cleaned_data["name"]
        if typed.casefold() != one_line(str(self.learner)).casefold():
            raise forms.ValidationError(_("That is not this learner's name. Nothing was erased."))
        return typed
