import json
from pathlib import Path

import pytest
from django.conf import settings
from django.urls import reverse

from tutor.curriculum import starters
from tutor.curriculum.models import Lesson, Reference, Take, Word
from tutor.practice.attempts import replays
from tutor.practice.schedule import runs

FIXTURES = Path(settings.FIXTURE_DIRS[0])


@pytest.fixture
def colours(tmp_path):
    """One starter lesson to change, and a function that loads it."""
    index = json.loads((FIXTURES / "starters.json").read_text())
    index["lessons"] = [lesson for lesson in index["lessons"] if lesson["key"] == "colours"]
    (tmp_path / "starters").symlink_to(FIXTURES / "starters")

    def load():
        (tmp_path / "starters.json").write_text(json.dumps(index))
        starters.load(tmp_path)

    return index["lessons"], load


def test_a_first_start_has_the_most_visible_words_ready(client, learner):
    starters.load()
    planned = runs.plan(learner)
    every = sorted(Word.objects.values_list("visibility", flat=True), reverse=True)
    assert [word.visibility for word in planned] == every[: runs.WORDS_A_RUN]
    (reference,) = replays.watchable(planned[0])
    assert reference.is_imagined
    numbers = Lesson.objects.get(starter_key="numbers").words.values_list("text", flat=True)
    assert " ".join(numbers) == "zero one two three four five six seven eight nine"

    client.force_login(learner)
    page = client.get(reverse("practice:words"))
    assert "British English" in page.text
    mouth = client.get(reverse("practice:mouth", args=[reference.pk])).json()
    openings = [shape["inner"][15][1] - shape["inner"][5][1] for shape in mouth["shapes"]]
    assert mouth["video"] is None and max(openings) > 0.05 > openings[0]


def test_changed_fixtures_replace_references_and_keep_attempts(colours, make_attempt):
    (lesson,), load = colours
    load()
    loaded = set(Reference.objects.values_list("pk", "retired_at"))
    load()
    assert set(Reference.objects.values_list("pk", "retired_at")) == loaded

    changed, dropped = lesson["words"][0], lesson["words"].pop()
    word = Word.objects.get(text=changed["text"])
    attempt = make_attempt(word=word, reference=word.references.first())
    changed["takes"][0]["end"] -= 0.04
    load()
    attempt.reference.refresh_from_db()
    assert attempt.reference.retired_at
    assert Take.objects.in_use().filter(reference__word=word).count() == len(changed["takes"])
    assert replays.shown_take(word.references.active().first()).end == changed["takes"][0]["end"]
    assert Word.objects.get(text=dropped["text"]).retired_at


def test_a_lesson_that_no_longer_ships_is_archived(colours, db):
    lessons, load = colours
    load()
    lessons.clear()
    load()
    assert Lesson.objects.starters().get().archived_at
