"""The words that a lone learner chooses to practise."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction

from tutor.accounts.models import User
from tutor.curriculum.models import Assignment, Word


@transaction.atomic
def choose(learner: User, words: Iterable[Word], *, among: Iterable[Word]) -> None:
    """Assign `words` to the learner, and none of the rest of `among`."""
    chosen, offered = set(words), defaultdict(set)
    for word in among:
        offered[word.lesson_id].add(word)
    for lesson_id, its_words in offered.items():
        if not its_words & chosen:
            Assignment.objects.filter(learner=learner, lesson=lesson_id).delete()
            continue
        assignment, _ = Assignment.objects.get_or_create(
            learner=learner, lesson_id=lesson_id, defaults={"assigned_by": learner}
        )
        # A whole lesson is kept as such, so that words added to it later come too.
        assignment.words.set([] if its_words <= chosen else its_words & chosen)
