"""Adding learners from a file or from pasted text, by way of a table that the instructor checks."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_http_methods

from tutor.accounts import enrolment, list_forms
from tutor.accounts.access import SignedInRequest
from tutor.accounts.class_lists import reading, sources, tables
from tutor.accounts.class_lists.lines import Line
from tutor.accounts.class_lists.reading import Reading
from tutor.accounts.class_lists.tables import BadList
from tutor.accounts.enrolment import IfArchived
from tutor.accounts.list_forms import EnrolForm, HowToRead, NamesForm, RosterForm
from tutor.accounts.models import Class
from tutor.accounts.pages import form_page
from tutor.accounts.text import one_line
from tutor.accounts.views.classes import taught_class
from tutor.media import uploads

SHOWN_COLUMNS = 8
MOST_EDITABLE = 200  # with MOST_NAMES ticks, within Django's 1,000 fields to a form
CHECK_NAMES, READ_FILE = gettext_lazy("Check the names"), gettext_lazy("Read file")


def add_names(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    return _take(request, class_id, NamesForm(request.POST or None), CHECK_NAMES)


@uploads.limit(lambda: tables.MOST_BYTES)
def read_roster(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    form = RosterForm(request.POST or None, request.FILES or None)
    return _take(request, class_id, form, READ_FILE)


def _take(
    request: SignedInRequest, class_id: UUID, form: NamesForm | RosterForm, submit: Promise
) -> HttpResponse:
    school_class = taught_class(request, class_id)
    if form.is_valid():
        try:
            return _step(request, school_class, form.source(), QueryDict())
        except BadList as error:
            form.add_error(next(iter(form.fields)), str(error))
    back = reverse("accounts:class", args=[class_id])
    return form_page(request, form, title=_("Add learners"), submit=str(submit), back=back)


@require_http_methods(["GET", "POST"])
@uploads.limit(lambda: tables.MOST_BYTES)
def check_list(request: SignedInRequest, class_id: UUID) -> HttpResponse:
    school_class = taught_class(request, class_id)
    if "list" in request.POST:
        try:
            source = sources.unpacked(request.POST["list"])
            return _step(request, school_class, source, request.POST)
        except BadList as error:
            messages.error(request, str(error))
    return redirect("accounts:class", class_id)


def _step(
    request: SignedInRequest, school_class: Class, source: sources.Source, sent: QueryDict
) -> HttpResponse:
    """Ask for the encoding, show the table, or add those who are ticked in it."""
    context: dict[str, object] = {"class": school_class, "list": source.packed()}
    try:
        read = reading.read(source, list_forms.choices(sent))
    except reading.WhichEncoding as which:
        ways = [(code, sources.ENCODINGS[code], names) for code, names in which.ways.items()]
        return render(request, "accounts/list_encoding.html", context | {"ways": ways})
    changed, error = list_forms.changed(sent), ""
    editable = [line for line in read.lines if line.name and not line.is_sure][:MOST_EDITABLE]
    if "shown" in sent and not changed:  # so the ticks are for this very table
        _tick(read.lines, editable, sent)
    if "add" in sent and not changed:
        if 0 < len(read.names) <= tables.MOST_NAMES:
            _add(request, school_class, read.names, sent)
            return redirect("accounts:class", school_class.pk)
        error = _("Tick between 1 and %d rows.") % tables.MOST_NAMES
    context |= _table(read, school_class, editable, sent)
    context |= {"error": error, "focus": next(iter(changed), "")}
    return render(request, "accounts/list_table.html", context)


def _tick(lines: list[Line], editable: list[Line], sent: QueryDict) -> None:
    for line in editable:
        typed = one_line(sent.get(f"name-{line.number}", ""))
        line.name = typed[: tables.LONGEST_NAME] or line.name
    ticked = set(sent.getlist("row"))
    for line in lines:
        line.is_ticked = bool(line.name) and str(line.number) in ticked


def _table(
    read: Reading, school_class: Class, editable: list[Line], sent: QueryDict
) -> dict[str, object]:
    layout, chosen = read.layout, read.choices.columns
    telling = dict.fromkeys(
        [*chosen, *layout.role_columns, *layout.with_names, *range(layout.width)]
    )
    columns = sorted(list(telling)[:SHOWN_COLUMNS])
    members = enrolment.members(school_class, [line.name for line in read.lines if line.is_ticked])
    known = {member.name.casefold(): member for member in reversed(members) if member}
    numbers = {line.number for line in editable}
    rows = [
        {
            "line": line,
            "cells": [(line.cells[at], at in chosen) for at in columns],
            "member": known.get(line.name.casefold()) if line.is_ticked else None,
            "is_editable": line.number in numbers,
        }
        for line in read.lines
    ]
    form = EnrolForm(
        initial={name: sent[name] for name in ("has_consent", "if_archived") if name in sent},
        school_class=school_class,
        has_archived=any(member and member.archived_at for member in members),
    )
    return {
        "reading": read,
        "how": HowToRead(read),
        "form": form,
        "rows": rows,
        "columns": [(tables.letter(at), at in chosen) for at in columns],
        "more_columns": layout.width - len(columns),
        "most": tables.MOST_NAMES,
    }


def _add(request: SignedInRequest, school_class: Class, names: list[str], sent: QueryDict) -> None:
    form = EnrolForm(sent, school_class=school_class, has_archived=True)
    form.full_clean()
    if_archived = IfArchived(form.cleaned_data.get("if_archived", IfArchived.LEAVE))
    with transaction.atomic():
        outcome = enrolment.add_list(school_class, names, if_archived)
        if form.cleaned_data.get("has_consent"):
            enrolment.record_parents_consent(outcome.added + outcome.restored, by=request.user)
    if added := len(outcome.added):
        told = ngettext("%d learner added.", "%d learners added.", added)
        messages.success(request, told % added)
    if outcome.restored:
        messages.success(request, _("Restored: %s.") % ", ".join(map(str, outcome.restored)))
    if known := len(outcome.present):
        told = ngettext(
            "%d name was in this class already. For a namesake, add an initial.",
            "%d names were in this class already. For a namesake, add an initial.",
            known,
        )
        messages.info(request, told % known)
    if outcome.archived:
        told = _("Archived in this class, and so not added: %s. See “Archived learners” below.")
        messages.info(request, told % ", ".join(map(str, outcome.archived)))
