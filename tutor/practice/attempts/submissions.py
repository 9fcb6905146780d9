"""Who is trying which word. It is settled before a take is looked at, and never changes."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from tutor.accounts import keeping
from tutor.accounts.models import User
from tutor.curriculum.models import Reference, Word
from tutor.practice.attempts.refusals import Refusal
from tutor.practice.exercises import rounds
from tutor.practice.exercises.pairs import Contrast
from tutor.practice.models import Run, Session


@dataclass(frozen=True)
class Submission:
    key: UUID  # chosen by the browser, so that a take that is sent again counts once
    learner: User
    word: Word
    reference: Reference | None  # the one that the learner watched, if the word has any
    run: Run | None
    allowed: keeping.Allowed
    created_at: datetime = field(default_factory=timezone.now)
    session: Session | None = None
    contrast: Contrast | None = None  # if the word is asked as one of a pair
    is_probe: bool = False

    @property
    def is_trial(self) -> bool:
        """It is not practice: it answers a probe, or an instructor is trying the word out."""
        return self.is_probe or not self.learner.is_learner


def accept(
    learner: User,
    *,
    key: UUID,
    reference_id: UUID,
    run_id: UUID | None = None,
    session_id: UUID | None = None,
) -> Submission:
    """Raises Refusal unless the learner may practise the word and may be recorded.

    For a word with no example, `reference_id` is the word's own id.
    In a session, the one who is signed in is its instructor, and the take is its learner's.
    """
    session = None
    if session_id:
        held = Session.objects.taught_by(learner).filter(instructor=learner, pk=session_id)
        if (session := held.select_related("learner").first()) is None:
            raise Refusal("unknown_word")
        learner = session.learner
    reference = Reference.objects.filter(pk=reference_id).defer("track", "voice", "opening").first()
    words = Word.objects.practisable_by(learner).select_related("lesson")
    word = words.filter(pk=reference.word_id if reference else reference_id).first()
    if word is None:
        raise Refusal("unknown_word")
    allowed = keeping.allowed(learner)
    if not allowed.practice:
        raise Refusal("no_consent")
    run = Run.objects.filter(learner=learner, pk=run_id).first() if run_id else None
    return Submission(key, learner, word, reference, run, allowed, session=session)


def at_pair(submission: Submission, question_id: UUID) -> Submission:
    """Raises Refusal unless that is the learner's question on this word, and still has two."""
    contrast = rounds.contrast_for(submission.learner, question_id, submission.word)
    if contrast is None:
        raise Refusal("unknown_word")
    return replace(submission, contrast=contrast)
