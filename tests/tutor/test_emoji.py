"""A word's emoji, which it has from the bank unless its author says otherwise."""

import json
import re

import pytest
from django.urls import reverse

from tests.tutor.exercising import play, with_clips
from tutor.bank import emoji
from tutor.bank import words as bank
from tutor.curriculum import authoring
from tutor.curriculum.sharing import manifest
from tutor.practice.exercises import material


@pytest.fixture
def english(lesson):
    lesson.language = "en"
    lesson.save()
    return lesson


def save(client, word, **changes):
    fields = {"text": word.text, "place": 1, "given_emoji": word.emoji} | changes
    reply = client.post(reverse("curriculum:word", args=[word.pk]), fields)
    word.refresh_from_db()
    return reply


def test_a_typed_word_has_the_banks_picture_unasked(client, instructor, english):
    client.force_login(instructor)
    address = reverse("curriculum:add_words", args=[english.pk])
    page = client.post(address, {"words": "Fish\nbecause"}, follow=True)
    assert [word.emoji for word in english.words.all()] == ["🐟", ""]
    assert page.text.count("🐟") == 1


def test_a_word_of_another_language_has_none(english):
    english.language = "es"
    assert authoring.add_words(english, ["pie"])[0].emoji == ""


def test_a_homograph_is_said_as_its_picture_shows(english):
    wind, fish = authoring.add_words(english, ["wind", "fish"])
    assert [sound.symbol for sound in wind.sounds] == ["W", "IH", "N", "D"]
    assert fish.given_sounds == ""


def test_the_emoji_follows_the_text_until_it_is_changed(client, instructor, english):
    client.force_login(instructor)
    [word] = authoring.add_words(english, ["cat"])
    save(client, word, text="bat")
    assert word.emoji == "🦇"
    save(client, word, given_emoji=" 🏏 ")
    save(client, word, text="cat")
    assert word.emoji == "🏏"
    assert "one emoji" in save(client, word, given_emoji="a bat").text
    save(client, word, given_emoji="")
    assert word.emoji == ""


def test_each_of_the_banks_pictures_may_be_given():
    assert all(re.match(emoji.PATTERN, entry.emoji) for entry in bank.entries())


@pytest.mark.parametrize("given", ["cat", "7", "🐟🐟", "🐟\n", "<b>"])
def test_a_file_with_text_for_an_emoji_is_refused(given):
    words = [{"text": "f", "given_emoji": given}]
    described = {"format": manifest.FORMAT, "version": 2, "title": "T", "words": words}
    with pytest.raises(manifest.BadLesson, match="given_emoji"):
        manifest.parse(json.dumps(described).encode())


def test_no_exercise_sets_two_words_with_one_picture_side_by_side(client, learner, lesson):
    with_clips(lesson, "dog", "puppy", "sock", "socks", "moon", "fish")
    client.force_login(learner)
    for question in play(client, lesson) + play(client, lesson):
        pictures = [word.emoji for word in lesson.words.filter(pk__in=question.offered)]
        assert len(set(pictures)) == len(pictures) > 1
    pairs = material.of(learner, lesson).pairs
    assert [(one.text, other.text) for one, other in pairs] == [("moon", "fish")]
