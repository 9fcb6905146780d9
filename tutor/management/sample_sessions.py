"""A made-up session, and comments on the report, for some of the sample class."""

import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.practice.models import Decision, Ruling
from tutor.practice.review import rulings
from tutor.reports import comments
from tutor.reports.periods import Period

Help = Ruling.Help
# The tries at each word, as the help fades.
TRIES = [
    (Decision.NOT_YET, Help.NONE),
    (Decision.CLOSER, Help.MODEL),
    (Decision.RIGHT, Help.MODEL),
    (Decision.RIGHT, Help.CUE),
    (Decision.RIGHT, Help.NONE),
]
NOTES = "Sample notes. Leaves off the first sound when tired. The mirror helped."
COMMENTS = (
    "Sample comments. Practice at home is making a difference, and the first sound of a word is "
    "much clearer than it was a month ago.\n"
    "Next: use the same words at meals, with no picture to look at."
)


def create(learners: Sequence[User], words: Sequence[Word], instructor: User) -> None:
    for learner in learners:
        time = timezone.now() - timedelta(days=4)
        session = learner.sessions.create(
            instructor=instructor,
            started_at=time,
            ended_at=time + timedelta(minutes=15),
            uses_camera=False,
            notes=NOTES,
        )
        for word in words:
            for decision, help_given in TRIES:
                time += timedelta(seconds=40)
                attempt = rulings.log_unfilmed(
                    learner, word, key=uuid.uuid4(), session=session, created_at=time
                )
                ruling = rulings.rule(
                    attempt,
                    decision,
                    instructor=instructor,
                    in_person=True,
                    help_given=help_given,
                    said_instead=word.text[1:] if decision == Decision.NOT_YET else "",
                )
                Ruling.objects.filter(pk=ruling.pk).update(created_at=time)
        comments.save(learner, Period.latest(), author=instructor, text=COMMENTS, seen="")
