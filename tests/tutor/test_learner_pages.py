"""A learner's home page, their two looks, the one hint, and their past attempts."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from tests.school import class_of
from tutor.curriculum import starters
from tutor.curriculum.models import Lesson
from tutor.practice.review import rulings
from tutor.practice.schedule import garden, shelf


@pytest.fixture
def see(client, learner):
    def see(name, *args, **query):
        client.force_login(learner)
        page = client.get(reverse(f"practice:{name}", args=args), query)
        return BeautifulSoup(page.text, "html.parser")

    return see


def texts(page, selector):
    return [" ".join(found.text.split()) for found in page.select(selector)]


def test_home_shows_what_is_assigned_and_folds_the_rest(see, learner, reference):
    starters.load()
    numbers = Lesson.objects.starters().get(words__text="five")
    numbers.assignments.create(learner=learner).words.set(numbers.words.filter(text="five"))
    page = see("words")
    assert texts(page, "main > .words:not(.exercises) bdi") == ["five", "mama"]
    folded = texts(page, "details:not([open]) .words bdi")
    assert "six" in folded and "five" not in folded


def test_only_the_newest_assignments_are_in_view(learner, reference):
    starters.load()
    assigned = list(Lesson.objects.starters())
    for lesson in assigned:
        lesson.assignments.create(learner=learner)
    found = shelf.of(learner)
    assert [lesson for lesson, _ in found.in_view] == assigned[::-1]
    assert [lesson for lesson, _ in found.folded] == [reference.word.lesson]


def test_the_garden_grows_once_a_day_for_each_word_tried(learner, instructor, make_attempt):
    for days in range(7):
        when = timezone.now() - timedelta(days=days)
        make_attempt(outcome="no_match", created_at=when)
        latest = make_attempt(created_at=when)
    make_attempt(
        outcome="unusable", probability=None, problem="no_face", created_at=when - timedelta(days=9)
    )
    rulings.rule(latest, "not_yet", instructor=instructor)
    grown = garden.of(learner)
    assert (grown.flowers, grown.to_go) == (1, 5)
    assert {kind for kind, _, _ in grown.plants} == {"flower-0", "sprout"}


def test_every_plant_has_a_drawing_and_its_own_place_in_the_bed(settings):
    drawings = (settings.ASSETS_DIR / "static/img/garden.svg").read_text()
    for steps in range(400):
        plants = garden.Garden(steps).plants
        assert all(f'id="{kind}"' in drawings and 0 <= x <= 550 for kind, x, _ in plants)
        assert len({x for _, x, _ in plants}) == len(plants)


def test_the_look_is_the_learners_or_their_instructors_to_choose(see, client, learner, instructor):
    assert see("words").select("[data-look=playful] #garden")
    client.post(reverse("practice:look"), {"look": "plain", "skin": 6})
    assert "Choose a face" in client.post(reverse("practice:look"), {"skin": 7}).text
    learner.refresh_from_db()
    for page in (see("words"), see("progress")):
        assert page.select("html[data-look=plain][data-skin='6']") and not page.select("#garden")

    client.force_login(instructor)
    address = reverse("accounts:learner", args=[class_of(instructor).pk, learner.pk])
    client.post(address, {"name": "Ana", "look": "playful"})
    assert see("progress").select("#garden")


def test_a_result_has_one_hint_and_keeps_the_other_under_more(see, lesson, make_attempt):
    Lesson.objects.update(language="en")
    attempt = make_attempt(outcome="no_match")
    for rank, kind in enumerate(["close_lips", "open_wider"]):
        attempt.hints.create(kind=kind, rank=rank, start=0.5, end=0.6, sound_index=rank)
    page = see("result", attempt.pk)
    assert texts(page, ".result > .hint strong") == ["Close your lips"]
    assert page.select_one(".result > .hint a")["href"] == reverse("practice:sound", args=["M"])
    assert texts(page, "details .hint strong") == ["Open wider"]


def test_a_past_attempt_is_opened_from_progress_and_says_that_it_awaits_a_reply(
    see, client, instructor, make_attempt
):
    old = make_attempt(outcome="no_match", created_at=timezone.now() - timedelta(days=3))
    old.hints.create(kind="round_lips", start=0.5, end=0.6)
    for _ in range(8):
        make_attempt()
    address = reverse("practice:own_attempt", args=[old.pk])
    assert [link["href"] for link in see("progress", page=2).select(".tries a")] == [address]
    opened = see("own_attempt", old.pk)
    assert "Round your lips" in opened.text and "Ask my instructor" in opened.text

    client.post(reverse("practice:send", args=[old.pk]))
    assert texts(see("progress"), ".tries .status")[:2] == ["Waiting for a reply", "Matched"]
    assert "Waiting for a reply" in texts(see("own_attempt", old.pk), ".status:not([hidden])")[-1]
    rulings.rule(old, "right", instructor=instructor)
    for page in (see("progress"), see("progress", page=2), see("own_attempt", old.pk)):
        assert "Waiting for a reply" not in page.text
