"""How many approved takes a learner has of each word."""

from collections import Counter

from tutor.accounts.models import User
from tutor.curriculum.models.words import SameKey, key_fields, same_key
from tutor.practice.models import ApprovedTake

WANTED = 3  # approved takes of each word, the number that the model card measures
# A drill may have dozens of right tries, and the judge compares with every approved take. A guess.
MOST_FROM_SESSIONS = 6


def counts(learner: User) -> Counter[SameKey]:
    """Those in use, by `Word.same_key`."""
    in_use = ApprovedTake.objects.in_use().filter(ruling__learner=learner)
    rows = in_use.values_list(*key_fields("ruling__attempt__word__"))
    return Counter(same_key(*row) for row in rows)
