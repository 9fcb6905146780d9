"""A made-up class with six weeks of made-up attempts, for looking round the dashboards."""

import random
import uuid
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from tutor.accounts import enrolment
from tutor.accounts.models import Class, Counts, Role, User
from tutor.curriculum import authoring
from tutor.curriculum.models import Lesson, Take, Word
from tutor.management import sample_exercises, sample_goals, sample_sessions
from tutor.practice.models import (
    ApprovedTake,
    Attempt,
    AttemptSound,
    AttemptTrack,
    Hint,
    Outcome,
    Ruling,
    Sound,
    SoundFlaw,
    Voice,
)
from tutor.practice.review import rulings
from tutor.practice.schedule import scheduling
from tutor.reports.hints import NAMES as HINT_NAMES

USERNAME = "sample"
DAYS = 42
SAMPLE_WORDS = 10
# Each learner's chance of a match at first, and how many days ago they last practised.
LEARNERS = [(0.7, 0), (0.55, 0), (0.1, 1), (0.6, 12), (0.45, 0), (0.0, 2), (0.65, 1), (0.5, None)]
PROBABILITIES = {Outcome.MATCH: 0.9, Outcome.UNSURE: 0.5, Outcome.NO_MATCH: 0.1}
# What is "heard" in place of a sound that goes wrong. Any other is left out.
MISTAKES = {"B": "M", "F": "P", "G": "K", "IY": "IH", "N": "D", "R": "W", "V": "F", "Z": "S"}


@transaction.atomic
def create(lesson: Lesson) -> User:
    """The sample instructor, whose class practises `lesson`."""
    instructor = User.objects.create(
        name="Sample instructor", username=USERNAME, role=Role.INSTRUCTOR
    )
    school_class = Class(name="Sample class", is_sample=True, counts=Counts.SOUND)
    enrolment.create_class(school_class, instructor=instructor)
    authoring.assign(lesson, school_class, by=instructor)
    # Older than the attempts, so that trends do not mark them as changed today.
    takes = Take.objects.filter(reference__word__lesson=lesson)
    takes.update(created_at=timezone.now() - timedelta(days=DAYS + 1))
    words = list(lesson.words.filter(retired_at=None)[:SAMPLE_WORDS])
    names = [f"Sample {letter}" for letter in "ABCDEFGH"]
    history = _History(words, instructor)
    learners = enrolment.add_names(school_class, names)
    for learner, (skill, idle) in zip(learners, LEARNERS, strict=True):
        if idle is not None:
            history.write(learner, skill, idle)
    together = school_class.learners.filter(name__in=["Sample A", "Sample C"])
    sample_sessions.create(list(together), words[:2], instructor)
    enrolment.record_parents_consent(school_class.learners.all(), by=instructor)
    sample_exercises.add(lesson, school_class, by=instructor)
    sample_goals.create(learners, instructor)
    return instructor


class _History:
    """Attempts replay a starter's drawn lips: the word's own for a match, or else another's."""

    def __init__(self, words: list[Word], instructor: User) -> None:
        self.words, self.instructor, self.random = words, instructor, random.Random(5)
        in_use = Take.objects.in_use().select_related("reference")
        self.takes = {word: list(in_use.filter(reference__word=word)) for word in words}
        self.difficulty = {word: self.random.uniform(-0.1, 0.3) for word in words}

    def write(self, learner: User, skill: float, idle_days: int) -> None:
        for ago in range(DAYS, idle_days - 1, -1):
            if ago != idle_days and self.random.random() < 0.55:
                continue
            time = timezone.now() - timedelta(days=ago, minutes=30)
            for word in self.random.sample(self.words, min(7, len(self.words))):
                time += timedelta(seconds=self.random.randint(30, 80))
                chance = skill + 0.4 * (1 - ago / DAYS) - self.difficulty[word]
                attempt = self._attempt(learner, word, time, chance)
                if ago > 2 and self.random.random() < (
                    0.8 if attempt.counts_as == "unsure" else 0.04
                ):
                    self._rule(attempt)
        if idle_days == 1:
            Attempt.objects.filter(pk=attempt.pk).update(sent_for_review_at=attempt.created_at)
        for word in self.words:
            scheduling.refresh(learner, word)

    def _attempt(self, learner: User, word: Word, time: datetime, chance: float) -> Attempt:
        outcome = Outcome.MATCH if self.random.random() < chance else Outcome.NO_MATCH
        if self.random.random() < 0.1:
            outcome = Outcome.UNSURE
        others = [other for other in self.words if other != word] or [word]
        said = self.random.choice(others) if outcome == Outcome.NO_MATCH else word
        take = self.random.choice(self.takes[said])
        is_right = self.random.random() < {"match": 0.85, "unsure": chance, "no_match": 0}[outcome]
        heard, sounds = self._hear(word, is_right, take)
        attempt = Attempt.objects.create(
            key=uuid.uuid4(),
            learner=learner,
            word=word,
            reference=self.takes[word][0].reference,
            created_at=time,
            duration=take.end - take.start,
            outcome=outcome,
            probability=PROBABILITIES[outcome],
            model_version="sample",
            counts=Counts.SOUND,
            **heard,
        )
        AttemptSound.objects.bulk_create(AttemptSound(attempt=attempt, **each) for each in sounds)
        track = bytes(take.reference.track)
        AttemptTrack.objects.create(attempt=attempt, data=track, start=take.start, end=take.end)
        if outcome == Outcome.NO_MATCH and self.random.random() < 0.6:
            kind = self.random.choices(list(HINT_NAMES), range(len(HINT_NAMES), 0, -1))[0]
            Hint.objects.create(attempt=attempt, kind=kind)
        return attempt

    def _hear(
        self, word: Word, is_right: bool, take: Take
    ) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """An attempt's fields on sound, and those of each single sound."""
        if self.random.random() < 0.04:
            return {"voice": Voice.TOO_NOISY, "sound_flaw": SoundFlaw.TOO_NOISY}, []
        symbols = [sound.symbol for sound in word.sounds]
        places = ["start", *["middle"] * (len(symbols) - 2), "end"]
        sounds = [
            {
                "index": index,
                "symbol": symbol,
                "place": places[index],
                "outcome": Sound.MATCH,
                "score": 0.9,
                "time": take.start + (take.end - take.start) * (index + 0.5) / len(symbols),
            }
            for index, symbol in enumerate(symbols)
        ]
        if not is_right:
            odds = [5 if symbol in MISTAKES else 1 for symbol in symbols]
            wrong = self.random.choices(sounds, odds)[0]
            wrong.update(
                outcome=Sound.NO_MATCH, score=0.1, heard_as=MISTAKES.get(wrong["symbol"], "")
            )
        outcome = Outcome.MATCH if is_right else Outcome.NO_MATCH
        heard = {
            "voice": Voice.HEARD,
            "sound": outcome,
            "sound_probability": PROBABILITIES[outcome],
        }
        return heard, sounds

    def _rule(self, attempt: Attempt) -> None:
        weights = {"match": (8, 1, 1, 0), "unsure": (3, 3, 1, 1), "no_match": (1, 3, 2, 4)}
        decision = self.random.choices(Ruling.Decision.values, weights[attempt.counts_as])[0]
        ruling = rulings.rule(attempt, decision, instructor=self.instructor)
        later = attempt.created_at + timedelta(hours=3)
        Ruling.objects.filter(pk=ruling.pk).update(created_at=later)
        ApprovedTake.objects.filter(ruling=ruling).update(created_at=later)
