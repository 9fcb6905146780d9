"""`liptutor serve` with its default settings, on a class that has been practising for a while."""

import os
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import django
import psutil

import lipmodel
from benchmarks.served import words
from tests.server import serve

TAKES_A_WORD, EARLIER_ATTEMPTS = 3, 10


@dataclass(frozen=True)
class Word:
    id: str
    reference: str


@dataclass
class School:
    folder: Path
    words: dict[Path, Word]
    learners: list[str]  # session keys
    instructor: str
    class_id: str
    lesson_id: str
    url: str = ""


@contextmanager
def founded(learners: int, *, microphone: bool = False) -> Iterator[School]:
    """Once in a process, since it sets Django up on the new data folder."""
    with tempfile.TemporaryDirectory(prefix="lip-tutor-bench-") as folder:
        for name in [name for name in os.environ if name.startswith("LIPTUTOR_")]:
            if name not in ("LIPTUTOR_CHROMIUM", "LIPTUTOR_MODELS"):
                del os.environ[name]
        os.environ |= {"LIPTUTOR_DATA": folder, "DJANGO_SETTINGS_MODULE": "tutor.settings"}
        django.setup()
        yield _fill(Path(folder), learners, microphone)


@contextmanager
def running(school: School, *options: str) -> Iterator[psutil.Process]:
    from django.conf import settings

    with serve(school.folder, options=options, WORKERS=settings.ANALYSIS_WORKERS) as server:
        school.url = server.url.replace("localhost", "127.0.0.1")
        yield psutil.Process(server.process.pid)


def end_of_word(attempt_id: str) -> float:
    """When the lips came to rest, in seconds of the attempt."""
    from tutor.practice.models import AttemptTrack

    return AttemptTrack.objects.get(attempt=attempt_id).end


def _fill(folder: Path, learners: int, microphone: bool) -> School:
    from django.core.management import call_command
    from django.db import transaction

    from tests.school import agree
    from tutor.accounts.models import Class, Role, User
    from tutor.curriculum import authoring

    call_command("migrate", verbosity=0)
    with transaction.atomic():
        instructor = User.objects.create(name="Tess", username="tess", role=Role.INSTRUCTOR)
        school_class = Class.objects.create(name="Robins", counts="voice" if microphone else "lips")
        school_class.instructors.add(instructor)
        lesson = authoring.create_lesson(
            "Fifty", owner=instructor, language="en", classes=[school_class]
        )
        references = {clip: _reference(lesson, clip) for clip in words.clips()}
        sessions = []
        for number in range(learners):
            learner = school_class.learners.create(name="Ana", username=number, role=Role.LEARNER)
            agree(learner)
            for reference in (list(references.values()) * 2)[number % 48 :][:EARLIER_ATTEMPTS]:
                _earlier_attempt(learner, reference)
            sessions.append(_session(learner))
    taught = {clip: Word(str(r.word_id), str(r.pk)) for clip, r in references.items()}
    ids = str(school_class.pk), str(lesson.pk)
    return School(folder, taught, sessions, _session(instructor), *ids)


def _reference(lesson: Any, clip: Path) -> Any:
    """The corpus says each word once, so its takes are that one with slightly different ends."""
    from django.core.files.base import ContentFile

    from tutor.curriculum import authoring

    recording = lipmodel.analyse(clip)
    said = recording.cut()
    [word] = authoring.add_words(lesson, [clip.stem])
    reference = word.references.create(
        speaker=authoring.speaker_named("Tess", owner=lesson.owner),
        status="ready",
        video=ContentFile(clip.read_bytes(), name="video.mp4"),
        track=recording.to_bytes(),
        duration=recording.duration,
        model_version=lipmodel.MODEL_VERSION,
    )
    for number in range(TAKES_A_WORD):
        reference.takes.create(start=said.start + 0.04 * number, end=said.end - 0.02 * number)
    return reference


def _earlier_attempt(learner: Any, reference: Any) -> None:
    from tutor.practice.models import AttemptTrack

    attempt = learner.attempts.create(
        key=uuid.uuid4(),
        word=reference.word,
        outcome="unsure",
        probability=0.5,
        model_version=reference.model_version,
    )
    take = reference.takes.first()
    AttemptTrack.objects.create(
        attempt=attempt, data=reference.track, start=take.start, end=take.end
    )


def _session(user: Any) -> str:
    from django.test import Client

    client = Client()
    client.force_login(user)
    return str(client.session.session_key)


def wait_until_idle(server: psutil.Process) -> None:
    """The job process is still loading when the server says that it runs."""
    for _ in range(120):
        before = cpu_seconds(server)
        time.sleep(0.5)
        if cpu_seconds(server) - before < 0.03:
            return


def seconds_until(is_so: Callable[[], bool], patience: float = 120) -> float:
    """Infinite if it takes longer than `patience`."""
    began = time.perf_counter()
    while not is_so():
        if time.perf_counter() - began > patience:
            return float("inf")
        time.sleep(0.1)
    return time.perf_counter() - began


def cpu_seconds(server: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in [server, *server.children(True)])


def megabytes(server: psutil.Process) -> float:
    """Resident memory, summed: libraries that the processes share are counted once in each."""
    return sum(process.memory_info().rss for process in [server, *server.children(True)]) / 2**20
