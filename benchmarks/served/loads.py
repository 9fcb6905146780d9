"""The large things that `neighbours` puts beside a class. Django must be set up first."""

import uuid
from pathlib import Path
from typing import Any

import lipmodel
from benchmarks.served.school import School, Word
from tests import long_tracks

SOUNDS_A_WORD = 4


def prepare_takes() -> None:
    """As the job process would, which is left off so that it takes no share of the cores."""
    from tutor.analysis import api
    from tutor.curriculum import clips

    clips.prepare(clips.unprepared())
    api.stop()


def long_reference(served: School, clip: Path, seconds: float, repetitions: int) -> None:
    """One more word in the school's lesson, with takes spread evenly over a long track."""
    from tutor.curriculum.models import Reference, Take

    once = lipmodel.analyse(clip)
    said, times = once.cut(), max(round(seconds / once.duration), repetitions)
    other = Reference.objects.get(pk=served.words[clip].reference)
    reference = Reference.objects.create(
        word=other.word.lesson.words.create(text="again and again"),
        speaker=other.speaker,
        status="ready",
        track=long_tracks.repeated(once, times).to_bytes(),
        model_version=lipmodel.MODEL_VERSION,
    )
    origins = [once.duration * (n * times // repetitions) for n in range(repetitions)]
    Take.objects.bulk_create(
        Take(reference=reference, start=at + said.start, end=at + said.end) for at in origins
    )
    prepare_takes()


def typed_lesson(served: School, count: int) -> Word:
    """The first word of a new lesson for the class."""
    from tutor.accounts.models import Class
    from tutor.bank import words as bank
    from tutor.curriculum import authoring

    its = Class.objects.get(pk=served.class_id)
    lesson = authoring.create_lesson(
        f"{count} typed", owner=its.instructors.get(), language="en", classes=[its]
    )
    texts = list(dict.fromkeys(entry.text for entry in bank.entries()))[:count]
    word = authoring.add_words(lesson, texts)[0]
    prepare_takes()
    return Word(str(word.pk), str(word.references.all()[0].pk))


def long_history(count: int) -> str:
    """The id of a learner who has that many more attempts, each with its track and sounds."""
    from tutor.practice.models import Attempt, AttemptSound, AttemptTrack

    model = AttemptTrack.objects.select_related("attempt").earliest("attempt__created_at")
    same: dict[str, Any] = {"learner": model.attempt.learner, "word": model.attempt.word}
    sound: dict[str, Any] = {"symbol": "M", "place": "start", "outcome": "match", "time": 0.5}
    for done in range(0, count, 500):
        attempts = Attempt.objects.bulk_create(
            Attempt(key=uuid.uuid4(), outcome="match", result="match", probability=0.9, **same)
            for _ in range(min(500, count - done))
        )
        AttemptTrack.objects.bulk_create(
            AttemptTrack(attempt=attempt, data=model.data, start=model.start, end=model.end)
            for attempt in attempts
        )
        AttemptSound.objects.bulk_create(
            AttemptSound(attempt=attempt, index=index, score=0.9, **sound)
            for attempt in attempts
            for index in range(SOUNDS_A_WORD)
        )
    return str(model.attempt.learner_id)
