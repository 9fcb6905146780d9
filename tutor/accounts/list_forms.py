"""Forms that take a class list, and then the choices that are made about it."""

from itertools import product
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_forms import ConsentTick
from tutor.accounts.class_lists import sources, tables
from tutor.accounts.class_lists.names import Order
from tutor.accounts.class_lists.reading import Choices, Reading
from tutor.accounts.enrolment import IfArchived
from tutor.accounts.models import Class

COLUMNS = {
    "first": _("Given or whole name"),
    "second": _("Family name"),
    "third": _("More of the name"),
}


class NamesForm(forms.Form):
    names = forms.CharField(
        label=_("Names"),
        help_text=_("One on each line, or rows from a spreadsheet. Learners need no password."),
        strip=False,
        widget=forms.Textarea(attrs={"rows": 6, "dir": "auto"}),
    )

    def source(self) -> sources.Source:
        return sources.from_text(self.cleaned_data["names"])


class RosterForm(forms.Form):
    roster = forms.FileField(
        label=_("Class list"),
        help_text=_("An Excel, OpenDocument or CSV file. Only the names that you choose are kept."),
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xlsb,.xls,.ods"}),
    )

    def source(self) -> sources.Source:
        return sources.from_file(self.cleaned_data["roster"].read(tables.MOST_BYTES + 1))


class HowToRead(forms.Form):
    """The choices above the table, set as they were made or guessed."""

    use_required_attribute = False

    def __init__(self, reading: Reading) -> None:
        made = reading.choices
        initial = {"sheet": made.sheet, "order": made.order}
        super().__init__(initial=initial | dict(zip(COLUMNS, made.columns, strict=False)))
        if len(reading.sheets) > 1:
            sheets = list(enumerate(sheet.name for sheet in reading.sheets))
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=sheets)
        columns = [(str(at), reading.describe(at)) for at in range(reading.layout.width)]
        for name in list(COLUMNS)[: min(len(columns), len(made.columns) + 1)]:
            choices = [("", str(_("No column"))), *columns]
            self.fields[name] = forms.ChoiceField(label=COLUMNS[name], choices=choices)
        if len(columns) == 1 and made.columns:
            del self.fields["first"]
        if len(made.columns) == 1:
            self.fields["order"] = forms.ChoiceField(
                label=_("How names are written"), choices=Order.choices
            )

    def shown(self) -> str:
        """What a browser sends if nothing is changed."""
        values = {name: self.initial.get(name) for name in self.fields}
        sent = QueryDict(mutable=True)
        sent.update({name: "" if value is None else str(value) for name, value in values.items()})
        return sent.urlencode()


def changed(sent: QueryDict) -> list[str]:
    """The choices that differ from those with which the table was drawn."""
    return [name for name, was in QueryDict(sent.get("shown", "")).items() if sent.get(name) != was]


def choices(sent: QueryDict) -> Choices:
    """Another sheet has other columns, and another column may be written in another order."""
    sheet = _number(sent.get("sheet", ""))
    encoding = sent.get("encoding", "")
    encoding = encoding if encoding in sources.ENCODINGS else ""
    if "sheet" in changed(sent):
        return Choices(encoding, sheet)
    moved = [name for name in changed(sent) if name in COLUMNS]
    picked = {name: sent.get(name, "") for name in COLUMNS}
    for name, other in product(moved, COLUMNS.keys() - moved):
        if picked[name] and picked[other] == picked[name]:  # so the two change places
            picked[other] = QueryDict(sent.get("shown", "")).get(name, "")
    columns = tuple(dict.fromkeys(at for at in map(_number, picked.values()) if at is not None))
    order = sent.get("order", "")
    return Choices(
        encoding, sheet, columns, Order(order) if order in Order.values and not moved else None
    )


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 5 else None


class EnrolForm(ConsentTick):
    """The choices below the table."""

    def __init__(self, *args: Any, school_class: Class, has_archived: bool, **kwargs: Any) -> None:
        super().__init__(*args, school_class=school_class, **kwargs)
        if has_archived:
            self.fields["if_archived"] = forms.ChoiceField(
                label=_("Where an archived learner of this class has the name"),
                choices=IfArchived.choices,
                initial=IfArchived.LEAVE,
                widget=forms.RadioSelect,
            )
            self.order_fields(["if_archived"])
