"""Two learners of one name can be told apart wherever an instructor meets them."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tests.tutor.test_dashboards import table
from tutor.accounts import enrolment
from tutor.accounts.models import Class, User

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def shown():
    return [str(each) for each in User.objects.filter(role="learner").order_by("created_at")]


def enrol(name, school_class):
    learner = User(name=name, username=f"u{User.objects.count()}")
    enrolment.enrol(learner, school_class)
    return learner


def test_only_those_who_share_an_instructor_are_marked(learner, classmate, instructor, outsider):
    enrol("Ana", class_of(outsider))
    assert shown() == ["Ana", "Ben", "Ana"]
    class_of(outsider).instructors.add(instructor)
    assert shown() == ["Ana (1)", "Ben", "Ana (2)"]
    enrol("ANÁ", enrolment.create_class(Class(name="Wrens"), instructor=instructor))
    classmate.name = "Ana"
    classmate.save(update_fields=["name"])
    assert shown() == ["Ana (1)", "Ana (4)", "Ana (2)", "ANÁ (3)"]


def test_an_instructor_may_choose_the_mark_but_never_the_same_one(client, learner, instructor):
    robins = class_of(instructor)
    other = enrol("Ana", robins)
    client.force_login(instructor)
    for each in (learner, other):
        address = reverse("accounts:learner", args=[robins.pk, each.pk])
        client.post(address, {"name": "Ana", "mark": "Year 2"})
    assert shown() == ["Ana (Year 2)", "Ana (Year 2 2)"]


def test_no_page_of_an_instructors_names_either_without_the_mark(
    client, learner, instructor, make_attempt, lesson
):
    robins = class_of(instructor)
    other = enrol("Ana", robins)
    attempt = make_attempt(learner=other, sent_for_review_at=timezone.now(), voice="silent")
    session = other.sessions.create(instructor=instructor)
    client.force_login(instructor)
    pages = {
        (): "accounts:learners practice:queue",
        (robins.pk,): "accounts:class accounts:cards reports:class privacy:class",
        (robins.pk, other.pk): "accounts:learner accounts:set_password",
        (other.pk,): """reports:learner reports:printable privacy:learner privacy:erase
            practice:approved practice:matched""",
        (other.pk, attempt.word_id): "reports:attempts",
        (attempt.pk,): "practice:review",
        (session.pk,): "practice:session",
        (session.pk, attempt.word_id): "practice:session_step",
        (lesson.pk,): "curriculum:assign",
    }
    for args, names in pages.items():
        for name in names.split():
            page = client.get(reverse(name, args=args)).text
            assert "Ana (2)" in page and not re.search(r'(?<!value=")\bAna\b(?! \()', page), name
    for name in ("class_log", "class_summary"):
        rows = table(client.get(reverse(f"reports:{name}", args=[robins.pk])))
        assert [row["Learner"] for row in rows] == ["Ana (2)"]


def test_erasing_one_takes_the_mark_too(client, learner, instructor):
    other = enrol("Ana", class_of(instructor))
    client.force_login(instructor)
    for typed, left in [("Ana", 2), ("Ana (1)", 2), ("ana (2)", 1)]:
        client.post(reverse("privacy:erase", args=[other.pk]), {"name": typed})
        assert len(shown()) == left


def test_an_upgrade_marks_those_who_were_there_before(learner, classmate, instructor, outsider):
    enrol("Ana", class_of(outsider))
    enrol("ana", class_of(instructor))
    User.objects.update(mark="")
    migration = import_module("tutor.accounts.migrations.0010_mark_namesakes")
    migration.mark_namesakes(apps, connection.schema_editor())
    assert shown() == ["Ana (1)", "Ben", "Ana", "ana (2)"]
