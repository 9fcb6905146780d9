"""Forms for searching the word bank, and for making a lesson of what was found."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_forms import LineField
from tutor.accounts.models import User
from tutor.bank import sounds
from tutor.bank import words as bank
from tutor.curriculum.forms import add_classes_field
from tutor.curriculum.models import Lesson

ANY = ("", _("Any"))
TOPICS = {
    "animals": _("Animals"),
    "food": _("Food and drink"),
    "body": _("The body"),
    "people": _("People"),
    "feelings": _("Feelings"),
    "actions": _("Actions"),
    "clothes": _("Clothes"),
    "home": _("At home"),
    "school": _("At school"),
    "play": _("Play"),
    "travel": _("Out and about"),
    "nature": _("Nature"),
    "colours": _("Colours and shapes"),
    "numbers": _("Numbers"),
}
SHOWS = {"well": _("Well"), "partly": _("Partly"), "little": _("Little")}
_TITLES = {
    "start": _("Words that start with %s"),
    "middle": _("Words with %s in the middle"),
    "end": _("Words that end with %s"),
    "": _("Words with %s"),
}


def place_field() -> forms.ChoiceField:
    choices = [*sounds.PLACES.items(), ("", _("Anywhere"))]
    return forms.ChoiceField(label=_("Position"), choices=choices, required=False)


class SearchForm(forms.Form):
    sound = forms.ChoiceField(
        choices=lambda: [ANY, *sounds.choices()], required=False, widget=forms.HiddenInput
    )
    place = place_field()
    syllables = forms.TypedChoiceField(
        label=_("Syllables"),
        choices=[ANY, *((count, str(count)) for count in range(1, 6))],
        coerce=int,
        empty_value=None,
        required=False,
    )
    shows = forms.ChoiceField(
        label=_("Shows on the lips"), choices=[ANY, *SHOWS.items()], required=False
    )
    topic = forms.ChoiceField(label=_("Topic"), choices=[ANY, *TOPICS.items()], required=False)

    @property
    def is_asked(self) -> bool:
        """A position alone asks for nothing."""
        return self.is_valid() and any(v for k, v in self.cleaned_data.items() if k != "place")

    @property
    def title(self) -> str:
        asked = self.cleaned_data
        if asked["sound"]:
            return _TITLES[asked["place"]] % sounds.name(asked["sound"])
        return str(TOPICS.get(asked["topic"], _("Words from the bank")))

    def found(self) -> list[tuple[bank.Entry, ...]]:
        return [(entry,) for entry in bank.search(**self.cleaned_data)]


class PairsForm(forms.Form):
    one = forms.ChoiceField(label=_("One sound"), choices=sounds.choices)
    other = forms.ChoiceField(label=_("The other"), choices=sounds.choices)
    place = place_field()

    @property
    def is_asked(self) -> bool:
        return self.is_valid()

    @property
    def title(self) -> str:
        names = {key: sounds.name(self.cleaned_data[key]) for key in ("one", "other")}
        return gettext("Pairs: %(one)s and %(other)s") % names

    def found(self) -> list[tuple[bank.Entry, ...]]:
        return list(bank.minimal_pairs(**self.cleaned_data))


class PicksForm(forms.Form):
    """Each pick is a word, or a pair with a bar between its words."""

    picks = forms.Field(
        widget=forms.MultipleHiddenInput,
        error_messages={"required": _("Tick at least one word.")},
    )
    title = LineField(label=_("Lesson title"), max_length=150, required=False)

    def __init__(self, *args: Any, author: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        add_classes_field(self, author)
        english = Lesson.objects.active().editable_by(author).filter(language__iregex="^en(-|$)")
        self.fields["lesson"] = forms.ModelChoiceField(
            english.filter(goal=None).order_by("-created_at"),
            label=_("Or add them to a lesson"),
            required=False,
            error_messages={"invalid_choice": _("You can no longer change that lesson.")},
        )

    def clean_picks(self) -> list[str]:
        texts = [text for pick in self.cleaned_data["picks"] for text in pick.split("|")]
        if not all(map(bank.find, texts)):
            raise forms.ValidationError(_("One of those words is not in the bank."))
        return texts

    def clean(self) -> None:
        if "add" not in self.data:
            self.cleaned_data["lesson"] = None
            if self.cleaned_data.get("title") == "":
                self.add_error("title", _("Give the lesson a title."))
        elif not self.errors and not self.cleaned_data["lesson"]:
            self.add_error("lesson", _("Choose the lesson to add them to."))
