"""Wrote first-release/ with the code of commit c5d0961. Those files must never be made again
by later code. For another release, copy this script and give it a folder of its own.

    git worktree add ../released c5d0961
    PYTHONPATH=../released .venv/bin/python tests/upgrade/make_first_release.py FOLDER

Every name is made up, and every face is the tests' drawn one.
"""

import io
import json
import os
import shutil
import sys
import tempfile
import uuid
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import django
from django.utils import timezone

LAST_DAY = datetime(2026, 11, 20, 9, tzinfo=UTC)
PASSWORD = "purple-walrus-42"


def go_back(days):
    global shift
    shift = LAST_DAY - timedelta(days=days) - datetime.now(UTC)


def main(out, scratch):
    data = scratch / "data"
    os.environ |= {"LIPTUTOR_DATA": str(data), "DJANGO_SETTINGS_MODULE": "tutor.settings"}
    timezone.now = lambda: datetime.now(UTC) + shift
    go_back(45)
    django.setup()

    import cv2
    import numpy as np
    from django.conf import settings
    from django.core.files.base import ContentFile
    from django.core.management import call_command
    from django.db import connections
    from django.test import Client
    from huey.contrib.djhuey import HUEY

    import lipmodel
    from lipmodel import voice
    from tests import faces, voices
    from tests.tutor.test_socket import part, take
    from tests.tutor.test_voice import replies
    from tutor import analysis
    from tutor.accounts import cards, enrolment, invitations
    from tutor.accounts.models import Class, Role, User
    from tutor.curriculum import authoring, pictures, starters, takes, tasks
    from tutor.curriculum.models import Reference
    from tutor.curriculum.sharing import archives
    from tutor.practice import protocol, retention, rulings, runs
    from tutor.practice.models import Attempt
    from tutor.privacy import consents

    HUEY.immediate = True
    call_command("migrate", verbosity=0)

    # Two takes of one starter word stand for them all, which would add 2 MB.
    shipped = Path(settings.FIXTURE_DIRS[0])
    index = json.loads((shipped / "starters.json").read_text())
    del index["lessons"][1:], index["lessons"][0]["words"][1:]
    del index["lessons"][0]["words"][0]["takes"][2:]
    (scratch / "starters.json").write_text(json.dumps(index))
    (scratch / "starters").symlink_to(shipped / "starters")
    starters.load(scratch)

    def film(name, frames, sound=None):
        path = scratch / f"{name}.mp4"
        faces._QUALITY["libx264"] = {"crf": "26"}
        faces.write(path, [frame[30:318, 96:384] for frame in frames])
        if sound is not None:
            voice.dub(path, sound)
        return path.read_bytes()

    def file(content):
        return ContentFile(content, name="upload")

    mama = film("mama", faces.talking("a"), voices.mama(100, 130))
    mama_thrice = film("thrice", faces.talking("a") * 3)
    child = film("child", faces.talking("a"), voices.mama(300, 390))
    mouthed = film("mouthed", faces.talking("a"), voices.room(2.56))
    who = film("who", faces.talking("b"))
    sign = film("sign", faces.talking("b")[20:32])
    open_lips = ((0, 0, 0), (0.6, 0.2, 0.02), (1.3, 0.16, 0.02), (2, 0.22, 0.02), (2.9, 0, 0))
    slow = film("slow", faces.moving(open_lips))

    def join(token, name):
        user = User(name=name, username=name.lower())
        user.set_password(PASSWORD)
        return invitations.accept(token, user)

    tess = join(invitations.invite_first_account(), "Tess")
    term = date(2026, 12, 18)
    robins, wrens, larks = (
        enrolment.create_class(school_class, instructor=tess)
        for school_class in (
            Class(name="Robins", uses_microphone=True, term_ends_on=term),
            Class(name="Wrens", keeps_video=False),
            Class(name="Larks"),
        )
    )
    enrolment.set_archived(larks, True)
    omar = join(invitations.invite(Role.INSTRUCTOR, by=tess, school_class=robins), "Omar")
    join(invitations.invite(Role.INSTRUCTOR, by=tess), "Otto")
    ana, ben, zoe, dev, eli = enrolment.add_names(robins, ["Ana", "Ben", "Zoë 李", "Dev", "Eli"])
    (finn,) = enrolment.add_names(wrens, ["Finn"])
    ana.set_password(PASSWORD)
    ana.save()
    lone = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    join(invitations.invite(Role.REVIEWER, by=lone), "Rae")
    revoked = cards.codes([ben])[ben]
    cards.reset_access(ben)
    codes = cards.codes([ana, ben, zoe, dev, eli, finn])

    # Ana's family agreed to everything. Ben's and Dev's withdraw. Zoë has nothing on record.
    everything = ["recording", "microphone", "keep_for_term"]
    consents.record(ana, purposes=everything, given_by="Ana's mother", by=tess, ends_on=term)
    consents.record(ben, purposes=everything[:1], given_by="Ben's father", by=omar)
    consents.record(dev, purposes=everything[:2], given_by="Dev's aunt", by=tess)

    family = authoring.create_lesson("Family", owner=tess, language="en", classes=[wrens])
    authoring.assign(family, robins, by=tess, due_on=date(2026, 11, 27))

    def teach(lesson, text, video, speaker="Tess", **more):
        return authoring.add_reference(
            lesson, text=text, video=file(video), speaker_name=speaker, author=tess, **more
        )

    first = teach(family, "mama", mama)
    edited = teach(family, "mama", mama_thrice, "Omar")
    _, trimmed, dropped = edited.takes.all()
    takes.keep(trimmed, trimmed.start + 0.04, trimmed.end - 0.04)
    takes.drop(dropped)
    replaced = teach(family, "who", who)
    (papa,) = authoring.add_words(family, ["papa"])  # a look-alike, with a track and no video
    track = bytes(Reference.objects.get(pk=first.pk).track)
    tasks.process_reference(papa.references.create(speaker=first.speaker, track=track).pk)
    picture = io.BytesIO(cv2.imencode(".png", faces.empty_room(0.1)[0][::4, ::4])[1].tobytes())
    authoring.update_word(
        first.word,
        text="mama",
        tip="Close your lips <twice>.",
        place=1,
        picture=pictures.shrunk(picture),
        sign_clip=file(sign),
    )
    greetings = authoring.create_lesson("Приветствия", owner=tess, language="ru")
    authoring.assign(greetings, zoe, by=omar)
    teach(greetings, "привет", b"not a video")
    authoring.retire_word(authoring.add_words(greetings, ["пока"])[0])
    starter = Reference.objects.filter(word__lesson__owner=None).first()
    authoring.assign(starter.word.lesson, lone, by=lone)
    lone.assignments.get().words.add(starter.word)

    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    def send(learner, messages):
        return Attempt.objects.get(pk=replies(signed_in(learner), messages)["verdict"]["attempt"])

    def attempt(learner, reference, video):
        return send(learner, take(reference, video))

    go_back(40)
    attempt(ana, first, child)  # her first at the word, so it is kept for the term
    retention.set_pinned(attempt(ana, first, slow), True)
    rulings.rule(attempt(ana, first, child), "right", instructor=tess)  # its video expires
    go_back(9)
    retention.delete_due()
    retired = rulings.rule(attempt(ana, first, child), "right", instructor=omar, in_person=True)
    rulings.set_retired(retired.approved_take, True)
    attempt(ana, replaced, who)
    teach(family, "who", who, replaces=replaced.pk)
    attempt(ben, first, child)
    consents.withdraw(ben.consents.get())
    attempt(dev, first, child)
    consents.withdraw(dev.consents.get(purpose="microphone"))
    attempt(eli, first, who)
    enrolment.set_archived(eli, True)
    go_back(2)
    asked = attempt(ana, first, who)
    rulings.undo(rulings.rule(asked, "not_yet", instructor=tess))
    reply = {"reply": "Nearly! Close <b>twice</b>.", "reply_video": file(sign)}
    rulings.rule(asked, "closer", instructor=tess, **reply)
    waiting = attempt(zoe, first, mouthed)
    Attempt.objects.filter(pk__in=[asked.pk, waiting.pk]).update(sent_for_review_at=timezone.now())
    attempt(zoe, first, film("still", faces.still(1)))
    rulings.rule(attempt(finn, first, child), "sound_wrong", instructor=tess)
    attempt(lone, starter, who)
    attempt(tess, first, child)  # a trial

    go_back(0)
    with (out / "family.liplesson").open("wb") as stream:
        archives.write(family, stream)
    recording = lipmodel.analyse(scratch / "mama.mp4")
    (out / "mama.track").write_bytes(recording.to_bytes())
    curves = voice.measure(voice.read(scratch / "mama.mp4"))
    (out / "mama-voice.json").write_text(json.dumps(curves.to_json()) + "\n")

    # The server stops with two jobs in its queue: an upload, and the replay of a live take.
    HUEY.immediate = False
    teach(greetings, "мама", mama)
    begin = {"type": "begin", "key": str(uuid.uuid4()), "reference": str(first.pk), "live": True}
    quality = [cv2.IMWRITE_JPEG_QUALITY, 40]
    parts = [
        part(
            protocol.Kind.PICTURE, number / faces.FPS, cv2.imencode(".jpg", small, quality)[1].data
        )
        for number, frame in enumerate(faces.talking("a") + faces.still(0.4))
        for small in [
            cv2.resize(frame[30:318, 96:384, ::-1], (208, 208), interpolation=cv2.INTER_AREA)
        ]
    ]
    sound = np.concatenate([voices.mama(300, 390), voices.room(0.4)])
    parts += [part(protocol.Kind.SOUND, time, piece) for time, piece in voices.pieces(sound)]
    parts.sort(key=lambda message: protocol.parse(message).time)
    send(ana, [json.dumps(begin | {"run": str(runs.start(ana).pk)}), *parts])
    assert HUEY.pending_count() == 2

    secrets = {
        "password": PASSWORD,
        "cards": {learner.name: code for learner, code in codes.items()},
        "revoked_card": revoked,
        "invitation": invitations.invite(Role.INSTRUCTOR, by=tess, school_class=wrens),
        "omars_session": signed_in(omar).session.session_key,
    }
    (out / "ways-in.json").write_text(json.dumps(secrets, indent=1, ensure_ascii=False) + "\n")
    call_command("backup", out / "school.backup")
    analysis.live_pool().stop()
    analysis.background_pool().stop()
    connections.close_all()
    HUEY.storage.close()
    shutil.make_archive(str(out / "data-folder"), "zip", data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
