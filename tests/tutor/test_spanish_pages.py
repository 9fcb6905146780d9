"""Who gets which language, and that no page for a learner or a family falls back to English."""

# ruff: noqa: F811 (fixtures that are imported)
import re
import zipfile

import pytest
from django.urls import resolve, reverse
from django.utils import translation
from django.utils.translation.trans_real import DjangoTranslation

from tests.school import class_of
from tests.tutor.test_every_route import addresses, people, replies  # noqa: F401
from tests.tutor.test_privacy import downloaded
from tutor.accounts import cards
from tutor.goals import setting

SPANISH = {"Accept-Language": "es-MX,es;q=0.9,en;q=0.5"}
NOTE = "Traducido por un modelo de IA"
FOR_FAMILIES = {"reports:printable", "practice:homework_sheet", "privacy:notice"}


@pytest.fixture
def fell_back(monkeypatch):
    """The strings that were asked for in Spanish, and that no catalogue has."""
    missing = set()

    def watch(name, key):
        real = getattr(DjangoTranslation, name)

        def watched(self, message, *more):
            if self.language() == "es" and key(message) not in self._catalog:
                missing.add(message)
            return real(self, message, *more)

        monkeypatch.setattr(DjangoTranslation, name, watched)

    watch("gettext", lambda message: message)
    watch("ngettext", lambda message: (message, 0))
    return missing


@pytest.fixture
def spanish_learner(learner):
    learner.language = "es"
    learner.save()
    return learner


def language(reply):
    found = re.search(r'<html lang="(\w+)"', reply.text)
    return found and found[1]


def pages(client, every_address):
    """The name of each route with each whole page that it gives, errors included."""
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = SPANISH["Accept-Language"]
    for address in every_address:
        for reply in replies(client, address):
            if "text/html" in reply["Content-Type"] and language(reply):
                yield resolve(address).view_name, reply


def test_a_string_with_no_translation_is_noticed(fell_back):
    with translation.override("es"):
        translation.gettext("My turn")
        translation.gettext("Sign-in cards")
    assert fell_back == {"Sign-in cards"}


@pytest.mark.parametrize("who", ["learner", "lone", "stranger"])
def test_a_learners_pages_are_wholly_in_spanish(client, people, addresses, fell_back, who):
    if people[who]:
        client.force_login(people[who])
    in_english = set()
    for name, reply in pages(client, addresses):
        assert (NOTE in reply.text) == (language(reply) == "es"), name
        if language(reply) != "es":
            in_english.add(name)
    assert fell_back == set()
    if who == "lone":
        assert "curriculum:lessons" in in_english
        assert not {name for name in in_english if re.match("practice:|privacy:notice", name)}
    else:
        assert in_english == {"accounts:join"}


def test_an_instructor_gets_spanish_only_for_a_family(
    client,
    instructor,
    spanish_learner,
    addresses,
    fell_back,
):
    client.force_login(instructor)
    shown = list(pages(client, addresses))
    assert {name for name, reply in shown if language(reply) == "es"} == {"reports:printable"}
    for address in addresses:
        if resolve(address).view_name in FOR_FAMILIES:
            for code in ("en", "es"):
                assert language(client.get(address, {"language": code})) == code
    export = client.get(reverse("privacy:export", args=[spanish_learner.pk]))
    archive = zipfile.ZipFile(downloaded(export))
    assert NOTE in archive.read("index.html").decode()
    assert fell_back == set()


def test_a_choice_outranks_the_browser(client, learner):
    client.force_login(learner)
    home, choose = reverse("practice:words"), reverse("practice:language")
    assert "Español</button>" in client.get(home).text
    client.post(choose, {"language": "es"})
    client.post(choose, {"language": "xx"})
    assert language(client.get(home)) == "es"
    assert "No se encontró la página" in client.get("/nowhere/").text
    client.post(choose, {"language": "en"})
    assert language(client.get(home, headers=SPANISH)) == "en"


def test_an_instructor_chooses_for_a_learner(client, instructor, learner):
    client.force_login(instructor)
    manage = reverse("accounts:learner", args=[class_of(instructor).pk, learner.pk])
    for code in ("es", ""):
        client.post(manage, {"name": learner.name, "language": code})
        learner.refresh_from_db()
        assert learner.language == code


def test_each_card_is_in_its_learners_language(client, instructor, spanish_learner, classmate):
    client.force_login(instructor)
    sheet = reverse("accounts:cards", args=[class_of(instructor).pk])
    assert client.get(sheet, headers=SPANISH).text.count("Escanea") == 1
    switched = client.get(sheet, {"language": "es"})
    assert (language(switched), switched.text.count("Escanea")) == ("en", 2)


def test_a_card_greets_in_its_learners_language(client, spanish_learner):
    code = cards.codes([spanish_learner])[spanish_learner]
    assert "Hola, " in client.get(reverse("accounts:card", args=[code]), follow=True).text


def test_numbers_and_date_fields_stay_readable_by_browsers(
    client, instructor, spanish_learner, make_attempt
):
    make_attempt()
    client.force_login(instructor)
    report = client.get(reverse("reports:printable", args=[spanish_learner.pk])).text
    assert re.search(r'type="date"[^>]* value="\d{4}-\d\d-\d\d"', report)
    assert re.search(r' c?[xy]\d?="\d+\.\d+"', report)
    assert not re.search(r'="\d+,\d+"', report)


def test_a_goals_lesson_is_named_for_its_learner(instructor, learner):
    with translation.override("es"):
        assert setting.create(learner, by=instructor, sound="F").lesson.title == "f in words"
    learner.language = "es"
    assert setting.create(learner, by=instructor, sound="M").lesson.title == "m en palabras"
