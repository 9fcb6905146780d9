import re

import pytest
from django.test import Client
from django.urls import reverse

from tests.school import class_of, paste_names
from tutor.accounts import cards, enrolment
from tutor.accounts.models import Class, Role, User

PASSWORDS = {"password1": "purple-walrus-42", "password2": "purple-walrus-42"}


@pytest.fixture
def robins(client, instructor):
    client.force_login(instructor)
    return class_of(instructor)


def post(client, name, *subjects, **data):
    url = reverse(
        name if ":" in name else f"accounts:{name}", args=[subject.pk for subject in subjects]
    )
    return client.post(url, data, follow=True)


def signs_in(code):
    visitor = Client()
    visitor.post(reverse("accounts:card"), {"code": code})
    return visitor if "_auth_user_id" in visitor.session else None


def join(page):
    link = re.search(r'value="(http[^"]+/join/[^"]+)"', page.text)[1]
    Client().post(link, {"name": "Kim", "username": "kim", **PASSWORDS})
    assert Client().get(link).status_code == 404
    return User.objects.get(username="kim")


def test_a_list_added_twice_adds_no_one_twice_but_keeps_namesakes(client, robins):
    paste_names(client, robins, "Sam\nSam\n王芳")
    page = paste_names(client, robins, "sam\nSam\n王芳\n../x")
    assert "3 names were in this class already" in page.text
    assert sorted(learner.name for learner in robins.learners.all()) == [
        "../x",
        "Sam",
        "Sam",
        "王芳",
    ]


def test_a_card_prints_the_same_again_and_works_however_it_is_typed(client, robins, learner):
    url = reverse("accounts:cards", args=[robins.pk])
    first, again = (re.search(r"<code.*>(.+)</code>", client.get(url).text)[1] for _ in range(2))
    assert first == again
    assert signs_in(first.lower().replace("0", "o"))
    assert not signs_in("0000 0000 0000")


def test_opening_a_card_link_signs_no_one_in(client, learner):
    page = client.get(reverse("accounts:card", args=[cards.codes([learner])[learner]]), follow=True)
    assert "Ana" in page.text
    assert "_auth_user_id" not in client.session


def test_a_reset_ends_the_old_card_and_its_sessions(client, robins, learner):
    old = cards.codes([learner])[learner]
    tablet = signs_in(old)
    post(client, "reset_access", robins, learner)
    assert tablet.get(reverse("practice:words")).status_code == 302
    assert not signs_in(old)
    assert signs_in(cards.codes([learner])[learner])


def test_an_archived_learner_is_shut_out_until_restored(client, robins, learner):
    code = cards.codes([learner])[learner]
    post(client, "archive_learner", robins, learner)
    assert not signs_in(code)
    post(client, "archive_learner", robins, learner, restore="")
    assert signs_in(code)


def test_a_learner_moves_only_to_a_class_of_the_same_instructor(
    client, robins, instructor, learner, outsider
):
    post(client, "privacy:move", robins, learner, target=class_of(outsider).pk)
    assert list(learner.classes.all()) == [robins]
    wrens = enrolment.create_class(Class(name="Wrens"), instructor=instructor)
    post(client, "privacy:move", robins, learner, target=wrens.pk)
    assert list(learner.classes.all()) == [wrens]


def test_only_an_invitation_to_a_class_shows_its_learners(client, robins, learner):
    colleague = join(post(client, "invite_instructor"))
    assert colleague.is_instructor
    assert not User.objects.taught_by(colleague)
    colleague.delete()
    assert list(User.objects.taught_by(join(post(client, "invite_instructor", robins)))) == [
        learner
    ]


def test_a_class_keeps_an_instructor_and_takes_no_learner_as_one(
    client, robins, instructor, learner, outsider
):
    assert "needs an instructor" in post(client, "remove_instructor", robins, instructor).text
    assert "No instructor has" in post(client, "add_instructor", robins, username="ana").text
    post(client, "add_instructor", robins, username="Otto")
    post(client, "remove_instructor", robins, instructor)
    assert list(robins.instructors.all()) == [outsider]


def test_a_lone_learner_invites_and_removes_a_reviewer(client, make_attempt):
    adult = User.objects.create(name="Lou", username="lou", role=Role.LONE_LEARNER)
    attempt = make_attempt(learner=adult, outcome="unsure")
    client.force_login(adult)
    reviewer = join(post(client, "invite_reviewer"))
    theirs = Client()
    theirs.force_login(reviewer)
    assert list(theirs.get("/", follow=True).context["attempts"]) == [attempt]
    post(client, "remove_reviewer", reviewer)
    assert theirs.get(reverse("practice:review", args=[attempt.pk])).status_code == 404
