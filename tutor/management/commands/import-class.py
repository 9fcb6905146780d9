"""`liptutor import-class`: enrols the learners of a class list."""

import re
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import transaction

from tutor.accounts import enrolment
from tutor.accounts.class_lists import reading, sources, tables
from tutor.accounts.class_lists.names import Order
from tutor.accounts.class_lists.reading import Choices, Reading
from tutor.accounts.enrolment import IfArchived
from tutor.accounts.models import Class, Role, User
from tutor.accounts.text import one_line

AMBIGUOUS = 2


class Command(BaseCommand):
    help = "Enrol a class list. If it is ambiguous, say what to choose and exit with 2."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help="xlsx, xls, ods, CSV or plain text")
        add("--dry-run", action="store_true", help="print the names, and enrol no one")
        add("--class", dest="name", default="", help="made if it is new (default: the file's name)")
        add("--owner", default="", help="an instructor's username (default: the first account)")
        add("--encoding", default="", help="of a text that is not UTF-8, such as windows-1252")
        add("--sheet", default="", help="a sheet's name or number")
        add("--columns", default="", help="letters or headings, given name first: C,B")
        add("--order", choices=Order.values, help="of a name that fills one cell")
        add("--rows", default="", help="the rows to enrol: 2-20,22")
        add("--if-archived", choices=IfArchived.values, default=IfArchived.LEAVE.value)

    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as stream:
                source = sources.from_file(stream.read(tables.MOST_BYTES + 1))
            read = _read(source, options)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except tables.BadList as error:
            raise CommandError(error) from None
        if dry_run:
            self.stdout.write("\n".join(read.names))
            return
        call_command("migrate", verbosity=0)
        with transaction.atomic():
            school_class = _class(one_line(options["name"] or file.stem)[:150], options["owner"])
            outcome = enrolment.add_list(
                school_class, read.names, IfArchived(options["if_archived"])
            )
        self.stdout.write(f'Learners added to "{school_class}": {len(outcome.added)}.')
        for label, learners in [
            ("Restored", outcome.restored),
            ("In the class already", outcome.present),
            ("Archived, and not added without --if-archived restore or add", outcome.archived),
        ]:
            if learners:
                self.stdout.write(f"{label}: {', '.join(map(str, learners))}.")


def _read(source: sources.Source, options: dict[str, Any]) -> Reading:
    choices = Choices(options["encoding"], order=options["order"] and Order(options["order"]))
    try:
        read = reading.read(source, choices)
    except reading.WhichEncoding as which:
        ways = (f"  --encoding {code:13} {'; '.join(names)}" for code, names in which.ways.items())
        raise CommandError("\n".join([str(which), *ways]), returncode=AMBIGUOUS) from None
    if wanted := options["sheet"]:
        titles = [[sheet.name, str(at + 1)] for at, sheet in enumerate(read.sheets)]
        choices = replace(choices, sheet=_find(wanted, titles, "sheet"))
        read = reading.read(source, choices)
    if wanted := options["columns"]:
        titles = [[title, tables.letter(at)] for at, title in enumerate(read.layout.titles)]
        columns = tuple(_find(each, titles, "column") for each in wanted.split(","))
        read = reading.read(source, replace(choices, columns=columns))
    if options["rows"]:
        _tick(read, options["rows"])
    if read.questions:
        topic, question = next(iter(read.questions.items()))
        raise CommandError("\n".join([question, *_answers(read, topic)]), returncode=AMBIGUOUS)
    return read


def _find(wanted: str, labels: list[list[str]], what: str) -> int:
    """By name if one has it, and otherwise by number or letter."""
    for kind in zip(*labels, strict=True):
        folded = [label.casefold() for label in kind]
        if one_line(wanted).casefold() in folded:
            return folded.index(one_line(wanted).casefold())
    raise CommandError(f'The list has no {what} "{wanted}".')


def _tick(read: Reading, rows: str) -> None:
    if not re.fullmatch(r"\d{1,5}(-\d{1,5})?(,\d{1,5}(-\d{1,5})?)*", rows):
        raise CommandError("--rows takes numbers and ranges, such as 2-20,22.")
    spans = [[int(number) for number in span.split("-")] for span in rows.split(",")]
    for line in read.lines:
        line.is_ticked = bool(line.name) and any(s[0] <= line.number <= s[-1] for s in spans)
    read.questions.pop("rows", None)
    if not read.questions and not 0 < len(read.names) <= tables.MOST_NAMES:
        raise CommandError(f"--rows must give between 1 and {tables.MOST_NAMES} names.")


def _answers(read: Reading, topic: str) -> list[str]:
    if topic == "sheet":
        return [f"  --sheet {at + 1}  {sheet.name}" for at, sheet in enumerate(read.sheets)]
    if topic == "columns":
        listed = [f"  {read.describe(at)}" for at in range(read.layout.width)]
        guess = ",".join(map(tables.letter, read.choices.columns)) or "A"
        return [*listed, f"Choose with --columns, given name first, such as --columns {guess}"]
    if topic == "order":
        return [f"  --order {value:13} {label}" for value, label in Order.choices]
    asked = [line for line in read.lines if not line.is_sure]
    listed = [f'  Row {line.number}, "{line.name}": {line.note}' for line in asked[:20]]
    guess = _spans([line.number for line in read.lines if line.is_ticked]) or "2-30"
    return [*listed, f"Choose the rows to enrol, such as --rows {guess}"]


def _spans(numbers: list[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def _class(name: str, username: str) -> Class:
    instructors = User.objects.active().filter(role=Role.INSTRUCTOR).order_by("created_at")
    if username:
        instructors = instructors.filter(username=User.normalize_username(username))
    if not (instructor := instructors.first()):
        raise CommandError(
            f"No instructor has the username {username}."
            if username
            else "A class needs an instructor. Run `liptutor serve` and create the first account."
        )
    theirs = Class.objects.active().taught_by(instructor)
    found = [each for each in theirs if each.name.casefold() == name.casefold()]
    if len(found) > 1:
        message = f'{instructor} has {len(found)} classes named "{name}". Rename one.'
        raise CommandError(message, returncode=AMBIGUOUS)
    return found[0] if found else enrolment.create_class(Class(name=name), instructor=instructor)
