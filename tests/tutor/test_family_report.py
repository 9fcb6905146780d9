"""The report for a family: its words, and its comments."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from tests.school import class_of
from tutor.curriculum import authoring
from tutor.practice.review import rulings
from tutor.reports.models import Comment
from tutor.reports.periods import Period


def until(days_ago):
    return Period.latest(until=timezone.localdate() - timedelta(days=days_ago))


@pytest.fixture
def read(client, instructor, learner):
    client.force_login(instructor)
    address = reverse("reports:printable", args=[learner.pk])
    return lambda period=None: client.get(f"{address}?{(period or until(0)).query}")


@pytest.fixture
def write(client, read, learner):
    address = reverse("reports:comment", args=[learner.pk])

    def write(text, period=None, seen=""):
        query = (period or until(0)).query
        return client.post(f"{address}?{query}", {"text": text, "seen": seen}).status_code

    return write


def printed(page):
    return re.search(r"data-mirror>(.*?)</p>", page.text, re.DOTALL)[1]


def test_nothing_is_cut_off_and_no_word_is_the_codes(read, make_attempt, lesson, instructor):
    texts = [f"a phrase that is far longer than twenty letters, number {n}" for n in range(15)]
    for text in texts:
        attempt = make_attempt(word=lesson.words.create(text=text), counts="sound", sound="match")
        rulings.rule(attempt, "right", instructor=instructor)
    shown = strip_tags(read().text.split("<main")[1].split("<template")[0])
    assert all(text in shown for text in texts) and "…" not in shown
    assert not re.findall(r"(?i)verdict|ruling|judge|attempt|\btakes?\b|reference|model", shown)


def test_comments_are_still_there_tomorrow_and_a_past_report_keeps_its_own(read, write):
    assert write("<b>Draft", until(5)) == write("<b>Autumn", until(5)) == 204
    assert printed(read()) == "&lt;b&gt;Autumn" and printed(read(until(6))) == ""
    write("Winter")
    assert [printed(read(until(days))) for days in (5, 0)] == ["&lt;b&gt;Autumn", "Winter"]
    write("")
    assert printed(read()) == "" and Comment.objects.count() == 2


def test_comments_on_a_term_that_has_not_ended_are_on_todays_report(read, write):
    write("So far, so good", until(-20))
    assert printed(read()) == printed(read(until(-20))) == "So far, so good"


def test_a_colleagues_comments_are_not_replaced_unread(client, read, write, instructor, outsider):
    class_of(instructor).instructors.add(outsider)
    write("Hers")
    client.force_login(outsider)
    assert write("His") == 409 and printed(read()) == "Hers"
    seen = read().context["comment_form"]["seen"].value()
    assert write("Hers, and", seen=seen) == write("Hers, and his", seen=seen) == 204
    client.force_login(instructor)
    assert write("Hers again") == 409 and printed(read()) == "Hers, and his"


def test_too_much_text_or_bad_dates_save_nothing(write):
    backwards = Period(until(0).last, until(0).first)
    assert write("x" * 4001) == write("Fine", backwards) == 400
    assert not Comment.objects.exists()


def test_homework_stands_as_it_did_then_though_its_lesson_is_archived(read, make_attempt, lesson):
    lesson.assignments.update(days=3, starts_on=until(6).last, due_on=until(2).last)
    for days in (5, 4, 3):
        make_attempt(created_at=timezone.now() - timedelta(days=days))
    authoring.set_archived(lesson, True)
    assert "done on 3 of 3 days" in read().text and "done on 2 of 3 days" in read(until(4)).text
    assert "Homework:" not in read(until(7)).text + read(until(-40)).text
