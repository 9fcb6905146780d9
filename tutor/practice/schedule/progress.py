"""A learner's own view of how far they have come."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import formats, timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.practice.models import Attempt, Result, Ruling, Schedule, Voice
from tutor.practice.schedule import scheduling


@dataclass(frozen=True)
class Starred:
    """A word, and a star for each day of success up to mastery."""

    word: Word
    days: int
    voice: Voice | None = None

    @property
    def stars(self) -> list[bool]:
        return [star < self.days for star in range(scheduling.MASTERY_DAYS)]

    @property
    def is_learned(self) -> bool:
        return self.days >= scheduling.MASTERY_DAYS


def starred(learner: User, words: Iterable[Word]) -> list[Starred]:
    days = dict(Schedule.objects.filter(learner=learner).values_list("word", "success_days"))
    return [Starred(word, min(days.get(word.pk, 0), scheduling.MASTERY_DAYS)) for word in words]


def _attempts(learner: User) -> QuerySet[Attempt]:
    return Attempt.objects.counted().usable().filter(learner=learner)


def practised_words(learner: User) -> list[Starred]:
    words = Word.objects.filter(pk__in=_attempts(learner).values("word")).select_related("lesson")
    entries = sorted(starred(learner, words), key=lambda entry: -entry.days)
    behind = _voices_behind(learner, {entry.word.pk: entry.days for entry in entries})
    return [replace(entry, voice=behind.get(entry.word.pk)) for entry in entries]


def _voices_behind(learner: User, stars: dict[UUID, int]) -> dict[UUID, Voice]:
    """For each word with a star or a match: whether a voice was heard for all of its stars."""
    results = [Result.MATCH, Result.NO_VOICE]
    matches = Attempt.objects.counted().filter(learner=learner, result__in=results)
    days: defaultdict[UUID, defaultdict[str, set[date]]] = defaultdict(lambda: defaultdict(set))
    for word, found, time in matches.values_list("word", "voice", "created_at"):
        days[word][found].add(timezone.localdate(time))
    behind = {}
    for word, count in stars.items():
        if count:
            is_heard = len(days[word][Voice.HEARD]) >= count
            behind[word] = Voice.HEARD if is_heard else Voice.NOT_CHECKED
        elif days[word][Voice.SILENT]:
            behind[word] = Voice.SILENT
    return behind


def week(learner: User) -> list[tuple[date, bool]]:
    """Each day of this week, and whether they practised on it."""
    today = timezone.localdate()
    first_weekday = int(formats.get_format("FIRST_DAY_OF_WEEK"))  # 0 is Sunday
    first = today - timedelta(days=(today.isoweekday() - first_weekday) % 7)
    recent = _attempts(learner).filter(created_at__gte=scheduling.midnight(first))
    practised = {moment.date() for moment in recent.datetimes("created_at", "day")}
    return [(day, day in practised) for day in (first + timedelta(days=n) for n in range(7))]


def repeated_words(learner: User) -> list[Word]:
    """The words with a first and a latest attempt to compare."""
    counts = _attempts(learner).values("word").annotate(count=Count("pk")).filter(count__gt=1)
    return list(Word.objects.filter(pk__in=counts.values("word")).select_related("lesson"))


def first_and_latest(learner: User, words: list[Word]) -> tuple[Attempt, Attempt] | None:
    """The first and latest attempts at whichever of `words` was practised last."""
    attempts = _attempts(learner).filter(word__in=words).order_by("created_at")
    latest = attempts.last()
    return (attempts.filter(word=latest.word_id)[0], latest) if latest else None


def replies(learner: User) -> QuerySet[Ruling]:
    """Rulings on their attempts, newest first."""
    rulings = Ruling.objects.standing().filter(attempt__learner=learner, attempt__is_trial=False)
    return rulings.select_related("attempt__word__lesson", "instructor").order_by("-created_at")
