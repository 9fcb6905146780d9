"""Writes a learner's tries at a goal into the log."""

import uuid
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from tutor.bank.sounds import places_in
from tutor.practice.models import Attempt


def day(ago):
    return timezone.localdate() - timedelta(days=ago)


def said(learner, word, *, ago=0, wrong=(), unsure=(), **fields):
    """An attempt whose sound was heard. `wrong` and `unsure` are indices of its sounds."""
    sound = "no_match" if wrong else "unsure" if unsure else "match"
    usual = {"outcome": "match", "probability": 0.9, "counts": "sound", "sound": sound}
    attempt = Attempt(
        key=uuid.uuid4(),
        learner=learner,
        word=word,
        created_at=timezone.now() - timedelta(days=ago),
        **usual | fields,
    )
    symbols = [each.symbol for each in word.sounds] if attempt.sound != "not_checked" else []
    with transaction.atomic():
        attempt.save()
        for index, (symbol, place) in enumerate(zip(symbols, places_in(symbols), strict=True)):
            outcome = "no_match" if index in wrong else "unsure" if index in unsure else "match"
            attempt.sounds.create(
                index=index, symbol=symbol, place=place, outcome=outcome, score=0.5, time=0
            )
    return attempt


def practise(goal, ago, right, tries=5):
    """The misses go wrong in the word's first sound."""
    words = list(goal.lesson.words.select_related("lesson"))
    return [
        said(goal.learner, words[n % len(words)], ago=ago, wrong=[] if n < right else [0])
        for n in range(tries)
    ]
