"""Making a lesson from the word bank."""

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from tests.school import class_of
from tutor.bank import words as bank
from tutor.curriculum import authoring, bank_forms
from tutor.curriculum.models import Lesson

WORDS, PAIRS = reverse("curriculum:bank"), reverse("curriculum:bank_pairs")


@pytest.fixture(autouse=True)
def signed_in(client, instructor):
    client.force_login(instructor)


def as_it_stands(page):
    """What the form of words would send."""
    form = BeautifulSoup(page.text, "html.parser").select_one("#found")
    values = {"title": form.select_one("[name=title]").get("value", "")}
    for box in form.select(":checked[name]"):
        values.setdefault(box["name"], []).append(box["value"])
    return values


def test_every_topic_has_a_name():
    assert {entry.topic for entry in bank.entries()} == set(bank_forms.TOPICS)


def test_ten_words_that_start_with_f_need_nothing_typed(client, instructor):
    school_class, address = class_of(instructor), f"{WORDS}?sound=F"
    client.post(address, as_it_stands(client.get(address)))
    lesson = Lesson.objects.get(assignments__school_class=school_class)
    assert lesson.title == "Words that start with f"
    words = lesson.words.all()
    assert [word.sounds[0].symbol for word in words] == ["F"] * 10
    assert len({word.emoji for word in words} - {""}) == 10


def test_pairs_become_a_lesson_with_the_pair_exercise(client):
    address = f"{PAIRS}?one=S&other=TH&place=end"
    client.post(address, as_it_stands(client.get(address)))
    lesson = Lesson.objects.get()
    assert [word.text for word in lesson.words.all()][:2] == ["mouse", "mouth"]
    assert lesson.activities == ["say", "pair"]


def test_words_are_added_only_to_a_lesson_of_her_own(client, instructor, outsider):
    hers, his = (
        authoring.create_lesson("A", owner=owner, language="en-GB")
        for owner in (instructor, outsider)
    )
    for lesson in (hers, his):
        page = client.post(f"{WORDS}?sound=F", {"picks": ["fox"], "lesson": lesson.pk, "add": ""})
    assert (hers.words.count(), his.words.count(), Lesson.objects.count()) == (1, 0, 2)
    assert "no longer change" in page.text
    assert as_it_stands(page)["picks"] == ["fox"]


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ({"title": "T"}, "Tick at least one"),
        ({"picks": ["fox"], "title": " "}, "Give the lesson a title"),
        ({"picks": ["fox|zzz"], "title": "T"}, "not in the bank"),
        ({"picks": ["fox"], "add": ""}, "Choose the lesson"),
        ({"picks": [e.text for e in bank.entries()], "title": "T"}, "at most 500"),
    ],
)
def test_a_bad_choice_is_explained_and_makes_nothing(client, sent, said):
    assert said in client.post(f"{WORDS}?sound=F", sent).text
    assert not Lesson.objects.exists()


@pytest.mark.parametrize("query", ["sound=NG", "sound=Q", "syllables=x", ""])
def test_a_search_that_finds_nothing_says_so(client, query):
    assert 'class="empty"' in client.get(f"{WORDS}?{query}").text
