"""Signing in by typing the code on a card."""

from django import forms
from django.utils.translation import gettext_lazy as _

from tutor.accounts import cards
from tutor.accounts.models import SignInCard


class CardForm(forms.Form):
    code = forms.CharField(
        label=_("Code on your card"),
        max_length=40,
        widget=forms.TextInput(attrs={"autocapitalize": "characters", "autocomplete": "off"}),
    )

    def clean_code(self) -> SignInCard:
        card = cards.find(self.cleaned_data["code"])
        if card is None:
            raise forms.ValidationError(
                _("This code does not work. Check it, or ask for a new card.")
            )
        return card
