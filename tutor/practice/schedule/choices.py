"""The words that a lone learner chooses to practise."""

from collections import defaultdict
from collections.abc import Container, Iterable

from django.db import transaction

from tutor.accounts.models import User
from tutor.curriculum.models import EXERCISES, Activity, Assignment, Word
from tutor.practice.schedule.exercises import key_of


@transaction.atomic
def choose(
    learner: User, words: Iterable[Word], *, among: Iterable[Word], exercises: Container[str] = ()
) -> None:
    """Assign `words` to the learner, and none of the rest of `among`.

    `exercises` holds the keys of those that are wanted. Each is on all of its lesson's words.
    """
    chosen, offered = set(words), defaultdict(set)
    for word in among:
        offered[word.lesson_id].add(word)
    for lesson_id, its_words in offered.items():
        activities = [Activity.SAY.value] if its_words & chosen else []
        activities += [kind.value for kind in EXERCISES if key_of(kind, lesson_id) in exercises]
        if not activities:
            Assignment.objects.filter(learner=learner, lesson=lesson_id).delete()
            continue
        assignment, _ = Assignment.objects.get_or_create(
            learner=learner, lesson_id=lesson_id, defaults={"assigned_by": learner}
        )
        assignment.activities = [] if activities == assignment.lesson.activities else activities
        assignment.save(update_fields=["activities"])
        # A whole lesson is kept as such, so that words added to it later come too.
        assignment.words.set([] if its_words <= chosen else its_words & chosen)
