"""The forms for what an assignment asks, and for a lesson's exercises."""

from datetime import date
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from tutor.accounts.class_forms import DayInput
from tutor.curriculum.models import Activity, Assignment, Lesson, Pair, Word

ARCHIVED = _("This lesson is archived, so no learner sees it. Restore it first.")
MOST_TRIES, MOST_DAYS, LONGEST_NOTE = 200, 60, 1000


def not_past(day: date | None) -> date | None:
    if day and day < timezone.localdate():
        raise forms.ValidationError(_("That day has passed. Choose today or later."))
    return _in_range(day)


def _in_range(day: date | None) -> date | None:
    if day and not 2000 <= day.year < 3000:
        raise forms.ValidationError(_("Write the year in full, from 2000 on."))
    return day


def _activities_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("What to do"),
        choices=Activity.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Tick at least one thing to do.")},
    )


class HomeworkForm(forms.Form):
    activities = _activities_field()
    tries = forms.IntegerField(
        label=_("Tries a day"),
        help_text=_("At any of the lesson’s words, whether or not they match."),  # noqa: RUF001
        required=False,
        min_value=1,
        max_value=MOST_TRIES,
    )
    days = forms.IntegerField(
        label=_("On how many days"), required=False, min_value=1, max_value=MOST_DAYS
    )
    starts_on = forms.DateField(label=_("First day"), required=False, widget=DayInput)
    due_on = forms.DateField(label=_("Due date"), required=False, widget=DayInput)
    note = forms.CharField(
        label=_("Note for the family"),
        help_text=_("It is shown as you write it, so use their language."),
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.Textarea(attrs={"rows": 3, "dir": "auto"}),
    )

    def __init__(self, data: Any, *, assignment: Assignment) -> None:
        initial = {name: getattr(assignment, name) for name in ("tries", "days", "due_on", "note")}
        starts_on = assignment.first_day if assignment.is_homework else timezone.localdate()
        initial |= {"activities": assignment.to_do, "starts_on": starts_on}
        super().__init__(data, initial=initial)
        self.assignment = assignment

    def clean_starts_on(self) -> date | None:
        return _in_range(self.cleaned_data["starts_on"])

    def clean_due_on(self) -> date | None:
        due_on: date | None = self.cleaned_data["due_on"]
        return due_on if due_on == self.assignment.due_on else not_past(due_on)

    def clean(self) -> None:
        if self.assignment.lesson.archived_at:
            raise forms.ValidationError(ARCHIVED)
        if self.errors:
            return
        given = self.cleaned_data
        if given["tries"] and not given["days"]:
            self.add_error("days", _("Say on how many days to make those tries."))
            return
        is_untouched = given["starts_on"] in (None, self.initial["starts_on"])
        if is_untouched and given["due_on"] != self.assignment.due_on:
            given["starts_on"] = self.assignment.start_of_new_homework
        given["starts_on"] = given["starts_on"] or self.initial["starts_on"]
        if given["due_on"]:
            self._check_room((given["due_on"] - given["starts_on"]).days + 1, given["days"] or 1)

    def _check_room(self, room: int, days: int) -> None:
        if room < 1:
            self.add_error("due_on", _("The due date must not be before the first day."))
        elif room < days:
            message = ngettext(
                "There is only %d day up to the due date.",
                "There are only %d days up to the due date.",
                room,
            )
            self.add_error("days", message % room)

    def save(self) -> None:
        given = dict(self.cleaned_data)
        given["activities"] = [kind for kind in Activity.values if kind in given["activities"]]
        if given["activities"] == self.assignment.lesson.activities:
            given["activities"] = []  # so that it follows later changes to the lesson
        self.assignment.change(**given)


class ActivitiesForm(forms.Form):
    activities = _activities_field()

    def save(self, lesson: Lesson) -> None:
        chosen = [kind for kind in Activity.values if kind in self.cleaned_data["activities"]]
        Lesson.objects.filter(pk=lesson.pk).update(activities=chosen)


class PairForm(forms.Form):
    first = forms.ModelChoiceField(Word.objects.none(), label=_("One word"))
    second = forms.ModelChoiceField(Word.objects.none(), label=_("The other word"))

    def __init__(self, data: Any, *, lesson: Lesson) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.queryset = lesson.words.filter(retired_at=None)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        one, other = self.cleaned_data["first"], self.cleaned_data["second"]
        if one == other:
            raise forms.ValidationError(_("Choose two different words."))
        if one.symbols and one.symbols == other.symbols:
            raise forms.ValidationError(_("These two sound the same, so nothing could part them."))

    @transaction.atomic
    def save(self) -> None:
        one, other = self.cleaned_data["first"], self.cleaned_data["second"]
        if not Pair.objects.filter(first=other, second=one).exists():
            Pair.objects.get_or_create(first=one, second=other)
