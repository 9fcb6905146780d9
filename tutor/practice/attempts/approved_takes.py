"""Which of a learner's approved takes serve a lesson."""

from uuid import UUID

from tutor.accounts.models import User
from tutor.curriculum.models import Lesson, Word
from tutor.curriculum.models.words import key_fields, same_key
from tutor.practice.models import ApprovedTake


def words_by_attempt(learner: User, lesson: Lesson) -> dict[UUID, Word]:
    """The attempts that are in use as approved takes, each with the same word in this lesson."""
    in_use = ApprovedTake.objects.in_use().filter(ruling__learner=learner)
    rows = list(in_use.values_list("ruling__attempt", *key_fields("ruling__attempt__word__")))
    words = lesson.words.filter(retired_at=None) if rows else []
    own = {word.same_key: word for word in words}
    return {attempt: word for attempt, *named in rows if (word := own.get(same_key(*named)))}
