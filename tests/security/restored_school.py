"""A school in a data folder. `python -m tests.security.restored_school STEP` acts on it."""

import json
import os
import sys
import uuid
from datetime import timedelta

import django

NAMES = ["Anastasia", "Benedict", "Cyprian", "Dorothea", "Eliezer", "Fiorella", "Guinevere"]


def found():
    from django.core.files.base import ContentFile
    from django.core.management import call_command
    from django.utils import timezone

    from tests.school import agree, class_of
    from tutor.accounts import cards, enrolment, invitations
    from tutor.accounts.models import Role, User
    from tutor.curriculum import authoring

    call_command("migrate", verbosity=0)
    tess, otto = (
        User.objects.create(name=name, username=name.lower(), role=Role.INSTRUCTOR)
        for name in ("Tess", "Otto")
    )
    class_of(tess).instructors.add(otto)
    invitations.invite(Role.INSTRUCTOR, by=otto, school_class=class_of(tess))
    [word] = authoring.add_words(authoring.create_lesson("Family", owner=tess), ["mama"])
    for learner in enrolment.add_names(class_of(tess), NAMES):
        agree(learner)
        cards.codes([learner])
        learner.attempts.create(
            **{"key": uuid.uuid4(), "word": word, "outcome": "match", "probability": 0.9},
            voice="heard",
            video=ContentFile(f"video of {learner}".encode(), name="video.mp4"),
            video_expires_at=timezone.now() + timedelta(days=30),
        )


def decide():
    """One decision of each kind. Guinevere is left as she was."""
    from tutor.accounts import cards, enrolment
    from tutor.accounts.models import Class, User
    from tutor.privacy import consents, decisions

    _, ben, cy, di, eli, fio = (User.objects.get(name=name) for name in NAMES[:6])
    tess, otto = (User.objects.get(name=name) for name in ("Tess", "Otto"))
    robins = Class.objects.get()
    erase()
    withdraw(ben.name)
    cards.reset_access(cy)
    cards.codes([cy])
    for keeps in (False, True):
        turn = User.objects.filter(pk=di.pk).update
        decisions.make(lambda turn=turn, keeps=keeps: turn(keeps_video=keeps), [di])
    decisions.make(lambda: consents.withdraw(eli.consents.get(purpose="microphone")), [eli])
    owls = enrolment.create_class(Class(name="Owls", keeps_video=False), instructor=otto)
    decisions.make(lambda: enrolment.move(fio, source=robins, target=owls), [fio])
    enrolment.remove_instructor(robins, otto)
    tess.set_password("a new one")
    tess.save()


def erase(name=NAMES[0]):
    from tutor.accounts.models import User
    from tutor.privacy import erasure

    erasure.erase(User.objects.get(name=name))


def erase_as_the_first_release_did():
    from tutor.accounts.models import Erasure

    erase()
    Erasure.objects.all().delete()


def withdraw(name):
    from tutor.accounts.models import User
    from tutor.privacy import consents, decisions

    learner = User.objects.get(name=name)
    record = learner.consents.get(purpose="recording")
    decisions.make(lambda: consents.withdraw(record), [learner])


def go_on():
    """A new learner, a new co-instructor and a new password."""
    from tutor.accounts import enrolment
    from tutor.accounts.models import Class, User

    enrolment.add_names(Class.objects.get(), ["Hyacinth"])
    Class.objects.get().instructors.create(name="Kim", username="kim", role="instructor")
    User.objects.filter(name="Tess").update(password="later")


def describe():
    from tutor.accounts import keeping
    from tutor.accounts.models import Invitation, User
    from tutor.practice.attempts import retention

    people = {
        user.name: {
            "password": user.password,
            "allowed": str(keeping.allowed(user)),
            "classes": [each.name for each in [*user.classes.all(), *user.taught_classes.all()]],
            "cards": sorted(card.token_digest for card in user.cards.working()),
            "served": sum(map(retention.may_serve, user.attempts.all())),
        }
        for user in User.objects.all()
    }
    print(json.dumps(people | {"invitations": Invitation.objects.count()}))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tutor.settings"
    django.setup()
    for step in sys.argv[1:]:
        name, *arguments = step.split(":")
        globals()[name](*arguments)
