"""A report's words: one row for a word, however many lessons it is in."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import TypeVar
from uuid import UUID

from django.db.models import Q

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.curriculum.models.words import SameKey, key_fields, same_key
from tutor.practice.models import Schedule, State
from tutor.reports.periods import Period
from tutor.reports.tallies import Tally

T = TypeVar("T")


class Words:
    """The current words of some lessons, and any others that were tried.

    The newest lesson is first. Goals' lessons are last, or they would crowd a class's own out.
    """

    def __init__(self, lessons: Iterable[object], tried: Iterable[UUID]) -> None:
        current = Q(lesson__in=lessons, retired_at=None)
        found = Word.objects.filter(current | Q(pk__in=list(tried))).select_related("lesson")
        words = list(
            found.annotate(is_current=current).order_by(
                "-lesson__created_at", "lesson_id", "position"
            )
        )
        # Of the same words, a current one stands for the rest, and then the oldest lesson's.
        self.by_key: dict[SameKey, Word] = {
            word.same_key: word for word in sorted(words, key=attrgetter("is_current"))
        }
        self.shown_for = {word.pk: self.by_key[word.same_key] for word in words}
        self.listed: list[Word] = [word for word in words if self.shown_for[word.pk] == word]

    def gather(self, by_word: dict[tuple[UUID, UUID], T]) -> dict[tuple[UUID, UUID], list[T]]:
        """Figures by learner and word, gathered under the word that is listed."""
        gathered = defaultdict(list)
        for (learner, word), figure in by_word.items():
            if shown := self.shown_for.get(word):
                gathered[learner, shown.pk].append(figure)
        return dict(gathered)

    def states(self, learners: list[User], period: Period) -> dict[tuple[UUID, UUID], State]:
        """By learner and listed word, at the end of the period."""
        rows = Schedule.objects.filter(learner__in=learners).values_list(
            "learner", "states", *key_fields("word__")
        )
        return {
            (learner, word.pk): State.on(period.last, states)
            for learner, states, *named in rows
            if (word := self.by_key.get(same_key(*named)))
        }


def state_shown(state: State | None, tally: Tally) -> State:
    """A word is being practised once it is tried, even if no attempt has counted yet."""
    if state and state != State.NOT_STARTED:
        return state
    return State.PRACTISING if tally.attempts else State.NOT_STARTED
