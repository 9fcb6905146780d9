"""Which of a learner's approved takes serve a lesson."""

from uuid import UUID

from tutor.accounts.models import User
from tutor.curriculum.models import Lesson, Word
from tutor.curriculum.models.words import same_key
from tutor.practice.models import ApprovedTake


def words_by_attempt(learner: User, lesson: Lesson) -> dict[UUID, Word]:
    """The attempts that are in use as approved takes, each with its word in this lesson.

    One from another lesson serves the same word, unless that was given other sounds there.
    """
    in_use = ApprovedTake.objects.in_use().filter(ruling__learner=learner)
    facts = ("text", "lesson__language", "given_sounds")
    rows = list(
        in_use.values_list("ruling__attempt", *(f"ruling__attempt__word__{f}" for f in facts))
    )
    words = lesson.words.filter(retired_at=None) if rows else []
    own = {(word.same_key, word.given_sounds): word for word in words}
    return {
        attempt: word
        for attempt, text, language, sounds in rows
        if (word := own.get((same_key(text, language), sounds)))
    }
