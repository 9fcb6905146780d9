"""How many approved takes a learner has of each word."""

from collections import Counter
from uuid import UUID

from django.db.models import Count

from tutor.accounts.models import User
from tutor.practice.models import ApprovedTake

WANTED = 3  # approved takes of each word, the number that the model card measures
# A drill may have dozens of right tries, and the judge compares with every approved take. A guess.
MOST_FROM_SESSIONS = 6


def counts(learner: User) -> Counter[UUID]:
    """Those in use, by word."""
    in_use = ApprovedTake.objects.in_use().filter(ruling__learner=learner)
    return Counter(dict(in_use.values_list("ruling__attempt__word").annotate(Count("pk"))))
