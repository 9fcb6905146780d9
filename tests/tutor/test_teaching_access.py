"""Every route of the instructor's pages, tried by everyone who should not reach it."""

import pytest
from django.urls import get_resolver, reverse

from tests.school import class_of
from tutor.practice.review import rulings

VIEWS = (
    *("accounts.views.classes", "accounts.views.learners", "accounts.views.colleagues"),
    *("accounts.views.cards", "curriculum.views.lessons", "curriculum.views.words"),
    *("curriculum.views.references", "curriculum.views.sharing", "practice.views.review"),
    *("practice.views.approved", "reports.views.dashboards"),
)


@pytest.fixture
def addresses(instructor, learner, reference, make_attempt):
    """Those that name something of the instructor's."""
    ruling = rulings.rule(make_attempt(), "right", instructor=instructor)
    subjects = {
        "class_id": class_of(instructor),
        "learner_id": learner,
        "user_id": instructor,
        "lesson_id": reference.word.lesson,
        "assignment_id": reference.word.lesson.assignments.get(),
        "word_id": reference.word,
        "reference_id": reference,
        "attempt_id": ruling.attempt,
        "ruling_id": ruling,
    }
    found = []
    for app, take in [
        ("accounts", None),
        ("curriculum", reference.takes.get()),
        ("practice", ruling.approved_take),
        ("reports", None),
    ]:
        for route in get_resolver().namespace_dict[app][1].url_patterns:
            names = set(route.pattern.converters) - {"code"}
            if names and route.callback.__module__.endswith(VIEWS):
                ids = {name: (subjects | {"take_id": take})[name].pk for name in names}
                found.append(reverse(f"{app}:{route.name}", kwargs=ids))
    assert len(found) > 40
    return found


@pytest.mark.parametrize("who", ["learner", "classmate", "outsider"])
def test_no_one_else_reads_or_changes_what_is_the_instructors(request, client, addresses, who):
    client.force_login(request.getfixturevalue(who))
    for address in addresses:
        assert {client.get(address).status_code, client.post(address).status_code} <= {
            403,
            404,
            405,
        }, address


def test_a_stranger_is_sent_to_sign_in(client, addresses):
    for address in addresses:
        assert client.post(address).url.startswith(reverse("accounts:sign_in")), address


def test_the_instructor_opens_every_page_and_an_empty_form_breaks_none(
    client, instructor, addresses
):
    client.force_login(instructor)
    for address in addresses:
        assert client.get(address).status_code in (200, 405), address
    for address in addresses:
        assert client.post(address).status_code < 500, address
