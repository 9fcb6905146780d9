"""CSV exports that a spreadsheet opens as they are, and never runs."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import IO, Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tutor.accounts.models import Counts, User
from tutor.media import files
from tutor.practice.models import (
    Attempt,
    AttemptSound,
    Outcome,
    Result,
    Ruling,
    Sound,
    SoundFlaw,
    State,
    Voice,
    counts_as,
)
from tutor.reports import sounds, tallies, words
from tutor.reports.class_figures import ClassFigures

Rows = Iterable[Sequence[object]]
FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")  # noqa: RUF001


def write(rows: Rows) -> IO[bytes]:
    """The byte-order mark tells Excel that this is UTF-8. Quotes keep a ; from splitting a cell."""
    text = io.TextIOWrapper(files.scratch_file(), encoding="utf-8-sig", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return text.detach()


def summary(figures: ClassFigures) -> Iterator[Sequence[object]]:
    """A row for each learner and word that was tried: its results, then lips and sound apart."""
    yield [
        *(_("Learner"), _("Lesson"), _("Word"), *_results(), _("Could not check")),
        *(_("Match rate (%)"), _("Learned")),
        *(_("Lips matched"), _("Lips not yet"), _("Sound matched"), _("Sound not yet")),
        *(_("State"), *_computers()),
    ]
    for learner in figures.learners:
        for word in figures.words:
            if tally := figures.tallies.get(key := (learner.pk, word.pk)):
                own = figures.parts_by_word.get(key, tallies.Parts())
                state = words.state_shown(figures.states.get(key), tally)
                yield [
                    *(str(learner), word.lesson.title, word.text),
                    *(tally.match, tally.no_match, tally.unsure, tally.unusable, tally.percent),
                    _("Yes") if state == State.LEARNED else _("No"),
                    *(own.lips.match, own.lips.no_match, own.sound.match, own.sound.no_match),
                    *(str(state.label), tally.ruled, tally.computer_percent),
                ]


def by_sound(learners: Iterable[User], attempts: QuerySet[Attempt]) -> Iterator[Sequence[object]]:
    """A row for each learner, sound and place in the word."""
    yield [
        *(_("Learner"), _("Sound"), _("ARPAbet"), _("Position"), *_results()),
        *(_("Match rate (%)"), _("Usual mistake"), *_computers()),
    ]
    found = sounds.by_learner(attempts)
    for learner in learners:
        own = found.get(learner.pk, {})
        for symbol, place in product(sorted({symbol for symbol, _place in own}), sounds.PLACES):
            if tally := own.get((symbol, place)):
                yield [
                    *(str(learner), sounds.name(symbol), symbol, str(sounds.PLACES[place])),
                    *(tally.match, tally.no_match, tally.unsure),
                    *(tally.percent, tally.usual_mistake, tally.ruled, tally.computer_percent),
                ]


def log(attempts: QuerySet[Attempt]) -> Iterator[Sequence[object]]:
    """A row for each attempt. Its verdicts, its result and its ruling have a column each."""
    yield [
        *(_("Time"), _("Learner"), _("Lesson"), _("Word"), _("Verdict"), _("Ruling"), _("Voice")),
        *(_("Approved takes that the judge had"), _("Model")),
        *(_("Sound"), _("Why the sound was not checked"), _("What counted"), _("Result")),
        *(_("Sounds that did not match"), _("Counts as"), _("Help given"), _("Said instead")),
    ]
    coded = {
        "outcome": Outcome,
        "decision": Ruling.Decision,
        "voice": Voice,
        "sound": Sound,
        "sound_flaw": SoundFlaw,
        "counts": Counts,
        "result": Result,
    }
    labels: dict[str, dict[Any, str]] = {
        name: {v: str(label) for v, label in kind.choices} for name, kind in coded.items()
    }
    names = (
        *("learner", "word__lesson__title", "word__text", "outcome", "decision", "voice"),
        *("approved_take_count", "model_version", "sound", "sound_flaw", "counts", "result"),
    )
    learners = User.objects.filter(pk__in=attempts.values("learner"))
    labels["learner"] = {learner.pk: str(learner) for learner in learners}
    rows = attempts.order_by("created_at")
    missed = _missed_sounds(attempts)
    counted = {Outcome.MATCH: _("Success"), Outcome.NO_MATCH: _("Miss")}
    noted = _noted(attempts)
    for row in rows.values("pk", "created_at", *names).iterator():
        yield [
            f"{timezone.localtime(row['created_at']):%Y-%m-%d %H:%M:%S}",
            *(labels[name].get(row[name]) if name in labels else row[name] for name in names),
            "; ".join(missed.get(row["pk"], ())),
            counted.get(counts_as(row["result"], row["decision"]), _("Nothing")),
            *noted.get(row["pk"], ("", "")),
        ]


def _results() -> list[str]:
    return [str(result.label) for result in (Result.MATCH, Result.NO_MATCH, Result.UNSURE)]


def _computers() -> list[str]:
    return [_("With a ruling"), _("Computer alone (%)")]


def _noted(attempts: QuerySet[Attempt]) -> dict[UUID, tuple[str, str]]:
    """For each attempt ruled in a session: the help given, and what was said instead."""
    labels = {value: str(label) for value, label in Ruling.Help.choices}
    rulings = Ruling.objects.standing().filter(attempt__in=attempts.exclude(decision=""))
    rows = rulings.values_list("attempt", "help_given", "said_instead")
    return {attempt: (labels.get(given, ""), said) for attempt, given, said in rows}


def _missed_sounds(attempts: QuerySet[Attempt]) -> dict[UUID, list[str]]:
    """For each attempt, texts such as "Start: p heard as b"."""

    @cache
    def text(place: str, symbol: str, heard_as: str | None) -> str:
        return f"{sounds.PLACES[place]}: {sounds.name(symbol)} {sounds.mistake(heard_as)}".strip()

    missed = AttemptSound.objects.filter(attempt__in=attempts, outcome=Sound.NO_MATCH)
    found = defaultdict(list)
    for attempt, *sound in missed.values_list("attempt", "place", "symbol", "heard_as").iterator():
        found[attempt].append(text(*sound))
    return found


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
