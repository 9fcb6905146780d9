"""A session side by side: its words, its scores and its tally."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Word
from tutor.practice.models import Attempt, Decision, Ruling, Session
from tutor.practice.review import approvals, rulings
from tutor.practice.schedule import runs


@dataclass(frozen=True)
class Score:
    """The instructor's rulings on some tries."""

    right: int = 0
    tries: int = 0
    unhelped: int = 0  # of those that were right

    @classmethod
    def of(cls, made: list[Ruling]) -> "Score":
        right = [ruling for ruling in made if ruling.decision == Decision.RIGHT]
        return cls(len(right), len(made), sum(r.help_given == Ruling.Help.NONE for r in right))


@transaction.atomic
def start(learner: User, *, instructor: User, uses_camera: bool) -> Session:
    """Their open session with this learner, or a new one."""
    User.objects.lock(learner.pk)
    latest = learner.sessions.filter(instructor=instructor).order_by("started_at").last()
    session = latest if latest and latest.is_open else Session(learner=learner)
    session.instructor, session.uses_camera = instructor, uses_camera
    session.save()
    return session


def end(session: Session) -> None:
    Session.objects.filter(pk=session.pk, ended_at=None).update(ended_at=timezone.now())


def words_of(learner: User) -> list[Word]:
    """What is assigned, or else today's run. A word that is in two lessons comes once."""
    words = runs.assigned_words(learner) or runs.plan(learner)
    first = {word.same_key: word for word in reversed(words)}
    return [word for word in words if first[word.same_key] == word]


def first_word(session: Session) -> Word | None:
    """The one last tried in it, so that a session goes on where it stopped."""
    words = words_of(session.learner)
    last = session.attempts.filter(word__in=words).order_by("created_at").last()
    return last.word if last else next(iter(words), None)


@transaction.atomic
def score(
    session: Session,
    word: Word,
    decision: str,
    *,
    instructor: User,
    key: UUID,
    attempt: Attempt | None,
    help_given: str,
    said_instead: str,
) -> Ruling:
    """Rule on the take that was just filmed, or else on a try that only the instructor saw."""
    attempt = attempt or rulings.log_unfilmed(session.learner, word, key=key, session=session)
    has_room = (
        approvals.counts(session.learner)[attempt.word.same_key] < approvals.MOST_FROM_SESSIONS
    )
    return rulings.rule(
        attempt,
        decision,
        instructor=instructor,
        in_person=True,
        help_given=help_given,
        said_instead=said_instead,
        approves=has_room,
    )


@transaction.atomic
def take_back(ruling: Ruling, *, instructor: User) -> None:
    """A try that no camera saw was only its score, so it leaves the log with it."""
    rulings.undo(ruling, instructor=instructor)
    if not ruling.attempt.is_filmed:
        Attempt.objects.filter(pk=ruling.attempt_id).delete()


def rulings_in(session: Session) -> QuerySet[Ruling]:
    """Those that stand, in the order of their attempts."""
    standing = Ruling.objects.standing().filter(attempt__session=session)
    return standing.select_related("attempt__word__lesson").order_by("attempt__created_at")


def by_word(made: list[Ruling]) -> dict[Word, Score]:
    words = dict.fromkeys(ruling.attempt.word for ruling in made)
    return {word: Score.of([r for r in made if r.attempt.word == word]) for word in words}


def scores(sessions: list[Session]) -> dict[Session, Score]:
    """Of several sessions, in one query."""
    made = defaultdict(list)
    standing = Ruling.objects.standing().filter(attempt__session__in=sessions)
    needed = standing.select_related("attempt").only("decision", "help_given", "attempt__session")
    for ruling in needed:
        made[ruling.attempt.session_id].append(ruling)
    return {session: Score.of(made[session.pk]) for session in sessions}
