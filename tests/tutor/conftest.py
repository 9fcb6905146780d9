"""A small school: an instructor with two learners and one word, and an outsider."""

import uuid
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from tests.school import agree, class_of
from tutor.accounts import enrolment
from tutor.accounts.models import Role, User
from tutor.curriculum import authoring
from tutor.curriculum.models import Reference, Speaker
from tutor.practice.models import Attempt


@pytest.fixture
def instructor(db):
    return User.objects.create(name="Tess", username="tess", role=Role.INSTRUCTOR)


@pytest.fixture
def outsider(db):
    """Another class's instructor."""
    return User.objects.create(name="Otto", username="otto", role=Role.INSTRUCTOR)


def _enrol(name, instructor):
    learner = User(name=name, username=name.lower())
    enrolment.enrol(learner, class_of(instructor))
    agree(learner)
    return learner


@pytest.fixture
def learner(instructor):
    return _enrol("Ana", instructor)


@pytest.fixture
def classmate(instructor):
    return _enrol("Ben", instructor)


@pytest.fixture
def lesson(instructor):
    return authoring.create_lesson("Family", owner=instructor, classes=[class_of(instructor)])


@pytest.fixture
def reference(lesson):
    """Ready, with placeholder bytes for a video and no track: for pages, not for judging."""
    reference = Reference.objects.create(
        word=lesson.words.create(text="mama"),
        speaker=Speaker.objects.create(name="Tess", owner=lesson.owner),
        status=Reference.Status.READY,
        video=ContentFile(b"0123456789", name="video.mp4"),
    )
    reference.takes.create(start=0.5, end=1.5)
    return reference


@pytest.fixture
def make_attempt(learner, reference):
    def make(**fields):
        usual = {"learner": learner, "word": reference.word, "outcome": "match", "probability": 0.9}
        return Attempt.objects.create(key=uuid.uuid4(), **usual | fields)

    return make


@pytest.fixture
def filmed(make_attempt):
    """`filmed(age)` is an attempt with a video, made that many days ago."""

    def make(age, content=b"video", **fields):
        video, made = ContentFile(content, name="video.mp4"), timezone.now() - timedelta(days=age)
        return make_attempt(
            video=video, created_at=made, video_expires_at=made + timedelta(days=30), **fields
        )

    return make
