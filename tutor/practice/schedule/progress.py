"""A learner's own view of how far they have come."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.db.models import Case, Count, Max, Q, QuerySet, When
from django.utils import formats, timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.curriculum.models.words import SameKey
from tutor.practice.models import Attempt, Outcome, Result, Ruling, Voice, counted_as
from tutor.practice.models.schedules import MASTERY_DAYS
from tutor.practice.schedule import scheduling


@dataclass(frozen=True)
class Starred:
    """A word, and a star for each day of success up to mastery."""

    word: Word
    days: int
    voice: Voice | None = None

    @property
    def stars(self) -> list[bool]:
        return [star < self.days for star in range(MASTERY_DAYS)]

    @property
    def is_learned(self) -> bool:
        return self.days >= MASTERY_DAYS


def starred(learner: User, words: Iterable[Word]) -> list[Starred]:
    stars = {key: schedule.stars for key, schedule in scheduling.of(learner).items()}
    return [Starred(word, stars.get(word.same_key, 0)) for word in words]


def _attempts(learner: User) -> QuerySet[Attempt]:
    return Attempt.objects.counted().usable().filter(learner=learner)


def practised_words(learner: User) -> list[Starred]:
    """Most stars first. A word that is in two lessons comes once, as it was last tried."""
    tried = Attempt.objects.tried().filter(learner=learner)
    last = dict(tried.values_list("word").annotate(Max("created_at")))
    words = list(Word.objects.filter(pk__in=tried.values("word")).select_related("lesson"))
    latest = {w.same_key: w for w in sorted(words, key=lambda w: last.get(w.pk, w.created_at))}
    entries = starred(learner, (word for word in words if latest[word.same_key] == word))
    days = _days_by_voice(learner, words)
    voiced = [replace(e, voice=_voice_behind(e.days, days[e.word.same_key])) for e in entries]
    return sorted(voiced, key=lambda entry: -entry.days)


Days = defaultdict[str, set[date]]


def _days_by_voice(learner: User, words: list[Word]) -> defaultdict[SameKey, Days]:
    """For each word, the days with a success or a silent match, by what the microphone found."""
    keys = {word.pk: word.same_key for word in words}
    matched = counted_as(Outcome.MATCH) | Q(result=Result.NO_VOICE, decision="")
    matches = Attempt.objects.counted().filter(matched, learner=learner, word__in=keys)
    days: defaultdict[SameKey, Days] = defaultdict(lambda: defaultdict(set))
    for word, found, time in matches.values_list("word", "voice", "created_at"):
        days[keys[word]][found].add(timezone.localdate(time))
    return days


def _voice_behind(stars: int, days: Days) -> Voice | None:
    """For a word with a star or a match: whether a voice was heard for all of its stars."""
    if stars:
        return Voice.HEARD if len(days[Voice.HEARD]) >= stars else Voice.NOT_CHECKED
    return Voice.SILENT if days[Voice.SILENT] else None


def week(learner: User) -> list[tuple[date, bool]]:
    """Each day of this week, and whether they practised on it."""
    today = timezone.localdate()
    first_weekday = int(formats.get_format("FIRST_DAY_OF_WEEK"))  # 0 is Sunday
    first = today - timedelta(days=(today.isoweekday() - first_weekday) % 7)
    recent = Attempt.objects.tried().filter(
        learner=learner, created_at__gte=scheduling.midnight(first)
    )
    practised = {moment.date() for moment in recent.datetimes("created_at", "day")}
    return [(day, day in practised) for day in (first + timedelta(days=n) for n in range(7))]


def tries(learner: User) -> QuerySet[Attempt]:
    """Those that can be opened again: first any that await a reply, and then the newest."""
    waits = Case(When(sent_for_review_at__isnull=False, decision="", then=0), default=1)
    return _attempts(learner).select_related("word__lesson").order_by(waits, "-created_at")


def repeated_words(learner: User) -> list[Word]:
    """The words with a first and a latest attempt to compare."""
    counts = dict(_attempts(learner).values_list("word").annotate(Count("pk")))
    same: defaultdict[SameKey, list[Word]] = defaultdict(list)
    for word in Word.objects.filter(pk__in=counts).select_related("lesson"):
        same[word.same_key].append(word)
    return [words[0] for words in same.values() if sum(counts[word.pk] for word in words) > 1]


def first_and_latest(learner: User, words: list[Word]) -> tuple[Attempt, Attempt] | None:
    """The first and latest attempts at whichever of `words` was practised last."""
    attempts = _attempts(learner).order_by("created_at")
    latest = attempts.filter(word__in=scheduling.same_words(learner, *words)).last()
    if latest is None:
        return None
    return attempts.filter(word__in=scheduling.same_words(learner, latest.word))[0], latest


def replies(learner: User) -> QuerySet[Ruling]:
    """Rulings on their attempts, newest first."""
    rulings = Ruling.objects.standing().filter(learner=learner, attempt__is_trial=False)
    rulings = rulings.filter(attempt__problem="")  # or there is nothing to open
    rulings = rulings.exclude(attempt__session__isnull=False, reply="", reply_video="")
    return rulings.select_related("attempt__word__lesson", "instructor").order_by("-created_at")
