"""Everyone here comes from one address, as a class does."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from tutor.accounts import cards, throttle
from tutor.accounts.models import SignInFailure


@pytest.fixture(autouse=True)
def passwords(instructor, learner):
    for person in (instructor, learner):
        person.set_password("right")
        person.save()


def password(browser, username, guess):
    form = {"username": username, "password": guess}
    return browser.post(reverse("accounts:sign_in"), form).status_code


def card(browser, code):
    return browser.post(reverse("accounts:card"), {"code": code}).status_code


def test_guessing_stops_until_the_window_has_passed(client):
    assert [password(client, "tess", "wrong") for _ in range(6)] == [200] * 5 + [429]
    assert password(client, " TESS ", "right") == 429
    SignInFailure.objects.update(created_at=F("created_at") - throttle.WINDOW)
    assert password(client, "tess", "right") == 302


def test_one_child_locks_out_no_one_else(client, learner):
    for _ in range(40):
        password(client, "tess", "wrong")
        card(client, "WRONG")
    code = cards.codes([learner])[learner]
    assert card(client, code) == 429
    assert "Too many" in client.get(reverse("accounts:card", args=[code]), follow=True).text
    assert password(Client(), "tess", "right") == card(Client(), code) == 302


def test_dropping_cookies_gains_few_guesses_and_spares_the_owners_browser(client):
    assert password(client, "tess", "right") == 302
    childs = Client()
    assert password(childs, "ana", "right") == 302
    assert [password(Client(), "tess", "wrong") for _ in range(9)] == [200] * 8 + [429]
    assert password(childs, "tess", "wrong") == 429
    assert password(client, "tess", "right") == 302


def test_a_script_that_tries_codes_is_stopped_but_known_tablets_work(client, learner, monkeypatch):
    monkeypatch.setattr(throttle, "FOR_ADDRESS", 20)
    code = cards.codes([learner])[learner]
    assert card(client, code) == 302
    links = [reverse("accounts:card", args=[f"GUESS{number}"]) for number in range(21)]
    refused = ["Too many" in Client().get(link, follow=True).text for link in links]
    assert refused == [False] * 20 + [True]
    assert card(client, code) == 302


def test_right_guesses_are_not_counted(client):
    assert {password(client, "tess", "right") for _ in range(20)} == {302}


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
def test_guesses_sent_together_count_each_other(transactional_db):
    together = threading.Barrier(16)

    def guess(_):
        with closing(connection):
            connection.ensure_connection()
            together.wait(60)
            return password(Client(), "tess", "wrong")

    with ThreadPoolExecutor(together.parties) as threads:
        answers = list(threads.map(guess, range(together.parties)))
    assert answers.count(200) == throttle.FOR_ACCOUNT
