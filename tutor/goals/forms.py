"""Forms for goals and probes."""

from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_forms import DayInput, LineField
from tutor.bank import sounds
from tutor.bank import words as bank
from tutor.bank.sounds import PLACES
from tutor.curriculum.bank_forms import place_field
from tutor.curriculum.forms import LessonForm, WordsForm
from tutor.goals import probing
from tutor.goals.models import Level
from tutor.media.fields import VideoField
from tutor.practice.models import Decision

SCORES = [(Decision.RIGHT.value, _("Right")), (Decision.NOT_YET.value, _("Not yet"))]


class CriterionForm(forms.Form):
    percent = forms.IntegerField(label=_("Per cent right"), min_value=1, max_value=100, initial=80)
    days = forms.IntegerField(label=_("On how many days"), min_value=1, max_value=30, initial=3)
    tries = forms.IntegerField(label=_("Fewest tries in a day"), min_value=1, max_value=100)
    due_on = forms.DateField(label=_("By (optional)"), required=False, widget=DayInput)
    opens_next = forms.BooleanField(
        label=_("Open the next level when it is met"), label_suffix="", required=False, initial=True
    )

    def clean_due_on(self) -> date | None:
        day: date | None = self.cleaned_data["due_on"]
        if day and day != self.initial.get("due_on") and day < timezone.localdate():
            raise forms.ValidationError(_("That date has passed."))
        return day


class _NewGoalForm(CriterionForm):
    tries = forms.IntegerField(
        label=_("Fewest tries in a day"),
        help_text=_("Left empty, it is five, or one for each word if there are fewer."),
        min_value=1,
        max_value=100,
        required=False,
    )


class SoundGoalForm(_NewGoalForm):
    field_order = ["sound", "place", "level"]

    sound = forms.ChoiceField(label=_("Sound"), choices=lambda: [("", "—"), *sounds.choices()])
    place = place_field()
    level = forms.ChoiceField(label=_("Level"), choices=Level.choices, initial=Level.WORD)

    def clean(self) -> None:
        sound, place = self.cleaned_data.get("sound"), self.cleaned_data.get("place")
        if sound and place and not bank.search(sound=sound, place=place):
            reason = _("The bank has no word with %s there. Choose another position.")
            if not sounds.occurs(sound, place):
                reason = _("English has no word with %s there. Choose another position.")
            self.add_error("place", reason % sounds.name(sound))


class ListGoalForm(_NewGoalForm, LessonForm, WordsForm):
    field_order = ["name", "words", "language", "level"]

    title = None  # type: ignore[assignment]
    name = LineField(label=_("Name of the list"), max_length=100)
    level = forms.ChoiceField(
        label=_("Level"),
        choices=[(Level.WORD, _("As typed")), (Level.PHRASE, _("Each in a short phrase"))],
    )

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("words") == []:
            self.add_error("words", _("Type at least one word."))
        if given.get("level") == Level.PHRASE and given.get("language") != "en":
            self.add_error("level", _("Phrases are made only in English. Type your own instead."))


class ProbeForm(forms.Form):
    sounds = forms.MultipleChoiceField(
        label=_("Sounds"),
        choices=sounds.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Tick at least one sound.")},
    )
    places = forms.MultipleChoiceField(
        label=_("Positions"),
        choices=list(PLACES.items()),
        initial=list(PLACES),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Tick at least one position.")},
    )

    def clean(self) -> None:
        if self.errors:
            return
        symbols, places = (list(dict.fromkeys(self.cleaned_data[f])) for f in ("sounds", "places"))
        cells = self.cleaned_data["cells"] = probing.cells_of(symbols, places)
        if not cells:
            raise forms.ValidationError(_("The bank has no word with those sounds there."))
        if len(cells) > probing.MOST_PICTURES:
            raise forms.ValidationError(
                _("That needs %(needed)d pictures, and a probe has at most %(most)d. Make it two.")
                % {"needed": len(cells), "most": probing.MOST_PICTURES}
            )


class ScoreForm(forms.Form):
    """One picture's score. `seen` is the ruling that the page showed."""

    decision = forms.ChoiceField(choices=SCORES, required=False)
    said_instead = LineField(max_length=100, required=False)
    seen = forms.UUIDField(required=False)


class CorrectionForm(ScoreForm):
    """`was` is what the page showed, so that only what was changed is saved."""

    was = forms.CharField(required=False)

    @property
    def is_changed(self) -> bool:
        given: dict[str, Any] = self.cleaned_data
        return bool(given["was"] != f"{given['decision']} {given['said_instead']}".strip())


class TakeForm(forms.Form):
    key = forms.UUIDField()
    video = VideoField(short=True)
