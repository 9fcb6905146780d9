"""A served school for the practice tests: one class, one lesson, and learners to spare."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.server import serve

LEARNERS = 60


@dataclass
class School:
    url: str
    data: Path
    sessions: list

    def sign_in(self, page):
        """As a learner who has not been used yet. Returns their id, as the database has it."""
        learner, session = self.sessions.pop()
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": self.url}])
        page.goto(self.url)
        return learner

    def rows(self, query, *values):
        with closing(sqlite3.connect(self.data / "tutor.sqlite3", timeout=60)) as database:
            return database.execute(query, values).fetchall()

    def wait_for(self, query, *values):
        """The first row, once there is one."""
        for _ in range(1200):
            if rows := self.rows(query, *values):
                return rows[0]
            time.sleep(0.1)
        raise AssertionError(f"Nothing came of: {query}")

    def outcomes(self, learner):
        query = "SELECT outcome FROM practice_attempt WHERE learner_id = ? ORDER BY created_at"
        return [outcome for (outcome,) in self.rows(query, learner)]

    def do(self, name, *arguments):
        return _in_the_app(self.data, name, *arguments)


@contextmanager
def running(folder, footage):
    data = folder / "data"
    sessions = _in_the_app(data, "found", footage("a.mp4"), footage("b.mp4"))
    with serve(data) as server:
        school = School(server.url, data, sessions)
        pending = "SELECT 1 FROM curriculum_reference WHERE status = 'pending'"
        school.wait_for(f"SELECT 1 WHERE NOT EXISTS ({pending})")
        yield school


def _in_the_app(data, name, *arguments):
    """Call one of the functions below in a process that has the server's database."""
    done = subprocess.run(
        [sys.executable, "-m", __name__, name, *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"LIPTUTOR_DATA": str(data), "DJANGO_SETTINGS_MODULE": "tutor.settings"},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def found(mama, who):
    from django.core.files.base import ContentFile
    from django.core.management import call_command
    from django.test import Client

    from tests.school import agree
    from tutor.accounts.models import Class, Role, User
    from tutor.curriculum.models import Lesson, Speaker

    call_command("migrate", verbosity=0)
    instructor = User.objects.create(name="Tess", username="tess", role=Role.INSTRUCTOR)
    school_class = Class.objects.create(name="Robins")
    school_class.instructors.add(instructor)
    lesson = Lesson.objects.create(title="Family", language="en", owner=instructor)
    lesson.assignments.create(school_class=school_class)
    for position, (text, video, speakers) in enumerate(
        [("mama", mama, ["Tess", "Omar"]), ("who", who, ["Tess"])]
    ):
        word = lesson.words.create(text=text, position=position)
        for name in speakers:
            speaker, _ = Speaker.objects.get_or_create(owner=instructor, name=name)
            upload = ContentFile(Path(video).read_bytes(), name="upload")
            word.references.create(speaker=speaker, upload=upload)
    word.sign_clip.save("sign.mp4", ContentFile(Path(who).read_bytes()))
    sessions = []
    for number in range(LEARNERS):
        learner = school_class.learners.create(name="Ana", username=number, role=Role.LEARNER)
        agree(learner)
        client = Client()
        client.force_login(learner)
        sessions.append((learner.pk.hex, client.session.session_key))
    return sessions


def reply(learner, text, video):
    """Rule on what the learner sent."""
    from django.core.files.base import ContentFile

    from tutor.accounts.models import User
    from tutor.practice.models import Attempt

    attempt = Attempt.objects.get(learner=learner, sent_for_review_at__isnull=False)
    attempt.rulings.create(
        instructor=User.objects.get(username="tess"),
        decision="closer",
        reply=text,
        reply_video=ContentFile(Path(video).read_bytes(), name="reply.mp4"),
    )


def use_microphone(learner, video):
    """Move the learner to a class with the microphone on. Returns its instructor's session."""
    from django.core.files.base import ContentFile
    from django.test import Client

    from tutor.accounts.models import Class, User
    from tutor.curriculum import authoring

    instructor = User.objects.get(username="tess")
    school_class = Class.objects.create(name="Larks", counts="voice")
    school_class.instructors.add(instructor)
    User.objects.get(pk=learner).classes.set([school_class])
    lesson = authoring.create_lesson("Voices", owner=instructor, classes=[school_class])
    upload = ContentFile(Path(video).read_bytes(), name="upload")
    authoring.add_reference(
        lesson, text="papa", video=upload, speaker_name="Tess", author=instructor
    )
    client = Client()
    client.force_login(instructor)
    return client.session.session_key


def count_sound(learner, *texts_and_videos):
    """Move the learner to a class where lips and sound count, with these English words."""
    from django.core.files.base import ContentFile

    from tutor.accounts.models import Class, User
    from tutor.curriculum import authoring

    instructor = User.objects.get(username="tess")
    school_class = Class.objects.create(name="Wrens", counts="sound")
    school_class.instructors.add(instructor)
    User.objects.get(pk=learner).classes.set([school_class])
    lesson = authoring.create_lesson(
        "Sounds", owner=instructor, language="en", classes=[school_class]
    )
    for text, video in zip(texts_and_videos[::2], texts_and_videos[1::2], strict=True):
        upload = ContentFile(Path(video).read_bytes(), name="upload")
        authoring.add_reference(
            lesson, text=text, video=upload, speaker_name="Tess", author=instructor
        )


def review_together(learner):
    """Sessions of two instructors of the learner, whose attempts may now be pinned."""
    from datetime import date, timedelta

    from django.test import Client

    from tutor.accounts.models import Consent, Role, User

    learner = User.objects.get(pk=learner)
    omar, _ = User.objects.get_or_create(name="Omar", username="omar", role=Role.INSTRUCTOR)
    learner.classes.get().instructors.add(omar)
    term = {"purpose": Consent.Purpose.KEEP_FOR_TERM, "ends_on": date.today() + timedelta(days=60)}
    Consent.objects.create(learner=learner, **term)
    sessions = []
    for instructor in (User.objects.get(username="tess"), omar):
        client = Client()
        client.force_login(instructor)
        sessions.append(client.session.session_key)
    return sessions


def assign_numbers(learner):
    """With the class's two words, enough for a run of six."""
    from tutor.curriculum.models import Lesson

    Lesson.objects.starters().get(words__text="five").assignments.create(learner_id=learner)


def make_alike(text, other):
    from tutor.curriculum.models import Word

    Word.objects.get(text=text).look_alikes.add(Word.objects.get(text=other))


if __name__ == "__main__":
    import django

    django.setup()
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
