"""The page at the top of a learner's export, which says what each video is."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice
from uuid import uuid4

from django.template.loader import render_to_string
from django.utils import timezone

from tutor.accounts.models import User
from tutor.curriculum.models import Reference, Word
from tutor.practice.models import Answer, Ruling

ROWS_AT_ONCE = 200


def render(learner: User, *, stored: Container[str], waiting: int) -> Iterator[str]:
    """In pieces. It needs no server, script or network. `stored` names the files beside it."""
    attempts = learner.attempts.select_related("word__lesson").order_by("-created_at")
    rulings = Ruling.objects.filter(learner=learner).select_related("attempt__word__lesson")
    replies = rulings.exclude(reply="", reply_video="").order_by("-created_at")
    own = Reference.objects.filter(word__lesson__owner=learner).select_related("word__lesson")
    signed = Word.objects.filter(lesson__owner=learner).select_related("lesson")
    answers = Answer.objects.filter(question__round__learner=learner, attempt=None).reverse()
    videos = attempts.exclude(video="")
    filmed = (each for each in videos.iterator(ROWS_AT_ONCE) if each.video.name in stored)
    long_lists: dict[str, Iterable[object]] = {
        "videos": filmed,
        "attempts": attempts.iterator(ROWS_AT_ONCE),
        "answers": answers.select_related("question__word").iterator(ROWS_AT_ONCE),
    }
    gap = uuid4().hex  # stands either side of a long list's name, where its rows go
    context = {
        "gap": gap,
        "learner": learner,
        "today": timezone.localdate(),
        "stored": stored,
        "waiting": waiting,
        "attempts": attempts.count(),
        "has_videos": any(name in stored for name in videos.values_list("video", flat=True)),
        "replies": [each for each in replies if not each.undone_at or each.reply_video],
        "examples": [each for each in own.defer("track") if each.video.name in stored],
        "signs": [word for word in signed if word.sign_clip.name in stored],
        "answers": answers.count(),
        "sessions": learner.sessions.exclude(notes="").order_by("-started_at"),
        "comments": learner.comments.exclude(text="").order_by("-last"),
        "consents": learner.consents.order_by("-given_at"),
    }
    for piece in render_to_string("privacy/export.html", context).split(gap):
        yield from _rows(piece, iter(long_lists[piece])) if piece in long_lists else [piece]


def _rows(name: str, rows: Iterator[object]) -> Iterator[str]:
    is_first = True
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        yield render_to_string(
            f"privacy/export/_{name}.html", {"rows": batch, "is_first": is_first}
        )
        is_first = False
