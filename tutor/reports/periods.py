"""The days that a report covers."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, Self

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_forms import DayInput

USUAL_DAYS = 30
SHORTCUT_DAYS = (7, 30, 90)
MOST_DAYS = 3660


@dataclass(frozen=True)
class Period:
    """From the start of `first` to the end of `last`, in the school's time zone."""

    first: date
    last: date

    @classmethod
    def latest(cls, days: int = USUAL_DAYS, *, until: date | None = None) -> "Period":
        last = until or timezone.localdate()
        return cls(last - timedelta(days=days - 1), last)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def start(self) -> datetime:
        return timezone.make_aware(datetime.combine(self.first, time.min))

    @property
    def end(self) -> datetime:
        return timezone.make_aware(datetime.combine(self.last + timedelta(days=1), time.min))

    @property
    def query(self) -> str:
        return f"first={self.first}&last={self.last}"


class PeriodForm(forms.Form):
    first = forms.DateField(label=_("From"), required=False, widget=DayInput)
    last = forms.DateField(label=_("To"), required=False, widget=DayInput)

    def __init__(self, query: Any) -> None:
        usual = Period.latest()
        dates = {} if "first" in query or "last" in query else vars(usual)
        super().__init__(dates | query.dict())

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        """Chosen dates hold until others are chosen, or sign-out. No link need carry them."""
        query = request.GET.copy()
        if "first" not in query and "last" not in query:
            query.update(QueryDict(request.session.get("period", "")))
            return cls(query)
        form = cls(query)
        if form.is_valid() and request.session.get("period") != form.period.query:
            request.session["period"] = form.period.query
        return form

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if any(day and not 2000 <= day.year < 3000 for day in (first, last)):
            raise forms.ValidationError(_("Write the year in full, from 2000 on."))
        usual = Period.latest(until=last)
        period = self.cleaned_data["period"] = Period(first or usual.first, usual.last)
        if period.days < 1:
            raise forms.ValidationError(_("“From” must not be after “To”."))
        if period.days > MOST_DAYS:
            raise forms.ValidationError(_("Choose ten years or fewer."))

    @property
    def period(self) -> Period:
        """The usual one if the form has errors, which the page shows."""
        return self.cleaned_data["period"] if self.is_valid() else Period.latest()

    @property
    def shortcuts(self) -> list[Period]:
        return [Period.latest(days) for days in SHORTCUT_DAYS]
