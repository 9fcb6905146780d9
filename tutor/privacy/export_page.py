"""The page at the top of a learner's export, which says what each video is."""

from collections.abc import Container

from django.template.loader import render_to_string
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Reference, Word
from tutor.practice.models import Answer, Ruling


def render(learner: User, *, stored: Container[str], waiting: int) -> str:
    """It needs no server, script or network. `stored` has the names of the files beside it."""
    attempts = learner.attempts.select_related("word__lesson").order_by("-created_at")
    rulings = Ruling.objects.filter(learner=learner).select_related("attempt__word__lesson")
    replies = rulings.exclude(reply="", reply_video="").order_by("-created_at")
    own = Reference.objects.filter(word__lesson__owner=learner).select_related("word__lesson")
    signed = Word.objects.filter(lesson__owner=learner).select_related("lesson")
    answers = Answer.objects.filter(question__round__learner=learner, attempt=None).reverse()
    context = {
        "learner": learner,
        "today": timezone.localdate(),
        "stored": stored,
        "waiting": waiting,
        "attempts": attempts,
        "filmed": [attempt for attempt in attempts if attempt.video.name in stored],
        "replies": [each for each in replies if not each.undone_at or each.reply_video],
        "examples": [each for each in own.defer("track") if each.video.name in stored],
        "signs": [word for word in signed if word.sign_clip.name in stored],
        "answers": answers.select_related("question__word"),
        "sessions": learner.sessions.exclude(notes="").order_by("-started_at"),
        "comments": learner.comments.exclude(text="").order_by("-last"),
        "consents": learner.consents.order_by("-given_at"),
    }
    return render_to_string("privacy/export.html", context)
