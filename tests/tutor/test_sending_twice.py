"""A form that is sent twice does its work once."""

import io
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tutor.accounts.models import Class, SentForm
from tutor.curriculum import authoring
from tutor.curriculum.models import Lesson
from tutor.server import sending_twice
from tutor.upkeep import tasks

CLASSES = reverse("accounts:classes")


@pytest.fixture
def browser(instructor):
    client = Client(enforce_csrf_checks=True)
    client.force_login(instructor)
    return client


def form_of(browser, **values):
    """As a newly opened page sends it."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get(CLASSES).text)[1]
    return {"csrfmiddlewaretoken": token, **values}


def new_class(browser, name="Owls"):
    return form_of(browser, name=name, counts="lips")


def test_a_double_press_makes_one_class_and_both_lead_to_it(browser):
    form = new_class(browser)
    first, second = browser.post(CLASSES, form), browser.post(CLASSES, form)
    assert str(Class.objects.get().pk) in first.url
    assert second.url == first.url


def test_a_double_press_makes_one_copy_and_one_import(browser, lesson):
    form, copy = form_of(browser), reverse("curriculum:copy", args=[lesson.pk])
    assert browser.post(copy, form).url == browser.post(copy, form).url
    assert Lesson.objects.count() == 2
    file = b'{"format": "lip-tutor-lesson", "version": 2, "title": "T", "words": []}'
    for _ in range(2):
        upload = SimpleUploadedFile("a.liplesson", zipped(file))
        browser.post(reverse("curriculum:import"), form | {"file": upload})
    assert Lesson.objects.count() == 3


def zipped(described):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("lesson.json", described)
    return file.getvalue()


def test_a_second_removal_is_not_answered_with_not_found(browser, lesson):
    remove = reverse("curriculum:unassign", args=[lesson.assignments.get().pk])
    form = form_of(browser)
    assert [browser.post(remove, form).status_code for _ in range(2)] == [302, 302]


def test_a_new_page_new_values_or_a_new_key_is_a_new_form(browser, lesson):
    copy, form = reverse("curriculum:copy", args=[lesson.pk]), form_of(browser)
    for sent in (form, form_of(browser), form | {"key": "1"}, form | {"key": "2"}):
        browser.post(copy, sent)
    assert Lesson.objects.count() == 5


def test_a_button_works_again_after_another_has_undone_it(browser, lesson):
    archive, form = reverse("curriculum:archive", args=[lesson.pk]), form_of(browser)
    for sent in (form, form | {"restore": ""}, form):
        browser.post(archive, sent)
    assert not Lesson.objects.active().exists()


def test_a_refused_form_can_be_sent_again_once_the_cause_is_gone(browser, lesson):
    mama, papa = authoring.add_words(lesson, ["mama", "papa"])
    page, form = reverse("curriculum:word", args=[mama.pk]), form_of(browser, text="papa", place=1)
    assert "has that word already" in browser.post(page, form).text
    authoring.retire_word(papa)
    assert browser.post(page, form).status_code == 302


def test_a_repeat_that_comes_while_the_first_is_at_work_waits_for_it(
    transactional_db, browser, monkeypatch
):
    form, both_came = new_class(browser), threading.Barrier(2, timeout=60)
    alone = sending_twice._alone

    def arrive(digest):
        both_came.wait()
        return alone(digest)

    def send(_):
        client = Client(enforce_csrf_checks=True)
        client.cookies = browser.cookies
        try:
            return client.post(CLASSES, form).url
        finally:
            connection.close()

    monkeypatch.setattr(sending_twice, "_alone", arrive)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(send, range(2))
    assert first == second
    assert Class.objects.count() == 1


def test_what_was_sent_is_soon_forgotten_and_names_no_one(browser, instructor):
    browser.post(CLASSES, new_class(browser))
    assert not {"Owls", str(instructor.pk)} & set(map(str, SentForm.objects.values_list().get()))
    SentForm.objects.update(sent_at=timezone.now() - timedelta(minutes=11))
    tasks.tidy.call_local()
    assert not SentForm.objects.exists()
