"""What the next person at a school's computer can get into."""

from contextlib import contextmanager
from datetime import timedelta
from unittest import mock

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tutor.accounts import cards, throttle
from tutor.practice.review import rulings, sessions


def link(learner):
    return reverse("accounts:card", args=[cards.codes([learner])[learner]])


def start(browser, learner):
    browser.post(reverse("accounts:hello"), {"learner": learner.pk})
    return browser.session.get("_auth_user_id") == str(learner.pk)


@contextmanager
def later(**time):
    then = timezone.now() + timedelta(**time)
    with mock.patch.object(timezone, "now", lambda: then), mock.patch("time.time", then.timestamp):
        yield


def is_signed_in(browser):
    return browser.get(reverse("practice:words")).status_code == 200


@pytest.mark.parametrize("guesses", [0, 15])
def test_no_page_is_shown_at_a_cards_address_or_holds_its_code(client, learner, guesses):
    for _ in range(guesses):
        client.post(reverse("accounts:card"), {"code": "WRONG"})
    page = client.get(link(learner), follow=True)
    assert ("Too many" if guesses else "Ana") in page.text
    assert page.redirect_chain
    assert cards.codes([learner])[learner] not in page.text + str(page.redirect_chain)


def test_a_greeting_signs_in_once(client, learner):
    client.get(link(learner))
    assert start(client, learner)
    client.post(reverse("accounts:sign_out"))
    assert "Ana" not in client.get(reverse("accounts:hello"), follow=True).text
    assert not start(client, learner)


def test_a_greeting_ends_with_time_a_reset_or_the_next_card(client, learner, classmate):
    client.get(link(learner))
    with later(minutes=6):
        assert not start(client, learner)
    client.get(link(learner))
    cards.reset_access(learner)
    assert not start(client, learner)
    client.get(link(learner))
    client.get(link(classmate))
    assert not start(client, learner) and "_auth_user_id" not in client.session


def test_a_second_press_of_start_still_signs_in(client, learner):
    client.get(link(learner))
    impatient = Client()
    impatient.cookies.update(client.cookies)
    assert start(client, learner) and start(impatient, learner)


def test_the_sessions_cookie_ends_with_the_browser(client, instructor):
    instructor.set_password("right")
    instructor.save()
    reply = client.post(reverse("accounts:sign_in"), {"username": "tess", "password": "right"})
    assert (reply.cookies["sessionid"]["max-age"], reply.cookies["sessionid"]["expires"]) == (
        "",
        "",
    )
    assert reply.cookies[throttle.COOKIE]["max-age"]


def test_a_browser_that_keeps_its_cookies_is_signed_out_soon_after_it_closes(client, instructor):
    client.force_login(instructor)
    client.get(reverse("accounts:still_open"))
    with later(minutes=29):
        assert is_signed_in(client)
    with later(minutes=31):
        assert not is_signed_in(client)


def test_an_open_page_keeps_its_session_for_twelve_hours_and_no_longer(client, instructor):
    client.force_login(instructor)
    for minutes in range(0, 12 * 60, 25):
        with later(minutes=minutes):
            assert client.get(reverse("accounts:still_open")).status_code == 204
    with later(hours=12, minutes=1):
        assert not is_signed_in(client)


def test_a_child_at_the_instructors_camera_sees_no_ruling_on_another(
    client, instructor, learner, classmate, make_attempt
):
    session = sessions.start(classmate, instructor=instructor, uses_camera=True)
    his = make_attempt(learner=classmate, session=session)
    hers = rulings.rule(make_attempt(), "right", instructor=instructor)
    client.force_login(instructor)
    assert str(hers.pk) in client.get(reverse("practice:queue")).text
    for address in (
        reverse("practice:session_step", args=[session.pk, his.word_id]),
        reverse("practice:session", args=[session.pk]),
        reverse("practice:review", args=[his.pk]),
    ):
        page = client.get(address).text
        assert "Ben" in page and "Ana" not in page and str(hers.pk) not in page
