"""Saying one of a pair: choosing the questions, and telling which word a take was."""

import random
from collections import Counter
from dataclasses import dataclass

from tutor.accounts.models import Counts
from tutor.curriculum.models import Activity, Word
from tutor.practice.exercises.material import Two
from tutor.practice.models import Answer, Outcome, Question, Result, Round

Mark = Answer.Mark
Senses = Answer.Senses

PAIRS_A_ROUND = 3  # each is asked both ways; a guess at what a child will finish


def ask(round_: Round, pairs: list[Two]) -> list[Question]:
    """Unsaved questions on the pairs that the learner has got right least often."""
    chance = random.Random(str(round_.pk))
    right = Answer.objects.filter(
        question__round__learner=round_.learner_id,
        question__round__kind=Activity.PAIR,
        mark=Mark.RIGHT,
    )
    times = Counter(frozenset(ids) for ids in right.values_list("question__offered", flat=True))
    ranked = sorted(chance.sample(pairs, len(pairs)), key=lambda two: times[frozenset(_ids(two))])
    chosen = ranked[:PAIRS_A_ROUND]
    turns = 2 if len(chosen) == 1 else 1
    asked = [(word, two) for two in chosen for word in chance.sample(two * turns, 2 * turns)]
    return [
        Question(round=round_, number=number, word=word, offered=_ids(two))
        for number, (word, two) in enumerate(asked, 1)
    ]


def _ids(two: Two) -> list[str]:
    return [str(word.pk) for word in two]


@dataclass(frozen=True)
class Contrast:
    """The word that was not asked for."""

    question: Question
    other: Word
    lips_tell: bool


@dataclass(frozen=True)
class Told:
    result: Result  # the attempt's
    mark: Mark
    is_other: bool = False  # the word that was not asked for was said
    senses: str = ""


def tell(
    asked: Result, other: Result, *, lips: tuple[str, str], counts: str, lips_tell: bool
) -> Told:
    """Which word it was, from the take's result and lips' verdict as each of the two.

    A word responds only if it matched and the other did not, by a check that can part them.
    """
    is_heard = counts == Counts.SOUND
    can_tell = is_heard or lips_tell

    def senses(own_lips: str) -> str:
        if not is_heard:
            return Senses.LIPS
        was_seen = lips_tell and own_lips == Outcome.MATCH and lips.count(Outcome.MATCH) == 1
        return Senses.BOTH if was_seen else Senses.SOUND

    if asked == Result.MATCH:
        if can_tell and other != Result.MATCH:
            return Told(asked, Mark.RIGHT, senses=senses(lips[0]))
        return Told(Result.UNSURE, Mark.UNSURE)
    is_miss = asked.counts_as == Outcome.NO_MATCH
    if can_tell and other == Result.MATCH and asked != Result.SOMEONE_ELSE:
        miss = Result.HALF_WAY if asked == Result.LIPS_ONLY else Result.NO_MATCH
        return Told(asked if is_miss else miss, Mark.WRONG, is_other=True, senses=senses(lips[1]))
    return Told(asked, Mark.WRONG if is_miss else Mark.UNSURE)
