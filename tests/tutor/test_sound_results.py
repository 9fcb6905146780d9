"""What follows from a sound's verdict: tiles, hints, standards and the learner's own takes."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from lipmodel import sounds
from lipmodel.phonetics.symbols import SYMBOLS
from tutor.curriculum.models import Reference, TakeSpeech
from tutor.practice.attempts import matched_takes, sound_hints, standards
from tutor.practice.models import MatchedTake
from tutor.practice.review import rulings

FIRM = {"counts": "sound", "sound": "match", "sound_probability": 0.97, "voice": "heard"}


@pytest.mark.parametrize(
    ("symbol", "heard_as", "words"),
    [
        ("P", "B", "I heard b. Say p. A puff of air, no voice."),
        ("B", "M", "I heard m. Say b. Send the air out of your mouth, not your nose."),
        ("F", "P", "I heard p. Say f. Top teeth on your bottom lip, and blow. No voice."),
        ("M", "", "I did not hear m. Say m. Close your lips and hum through your nose."),
        ("DH", "TH", "Say th, as in this. Voice on. Feel your throat buzz."),
    ],
)
def test_a_hint_says_what_was_heard_and_what_to_do(symbol, heard_as, words):
    hint = sound_hints.for_sound(symbol, heard_as)
    assert f"{hint.what} {hint.how}" == words


def test_every_sound_has_a_hint_with_the_right_voicing_and_example():
    assert set(sound_hints.HOW) == set(SYMBOLS)
    voiceless = {symbol for symbol, how in sound_hints.HOW.items() if "No voice" in str(how)}
    assert voiceless == {"P", "T", "K", "F", "TH", "S", "SH", "CH", "HH"}
    for symbol, example in sound_hints.EXAMPLES.items():
        assert symbol in [sound.symbol for sound in sounds(example, "en")]


def test_every_sound_has_a_tile_and_only_the_worst_a_hint(client, learner, make_attempt):
    attempt = make_attempt(**FIRM | {"sound": "no_match"})
    heard = [("M", "no_match", 0.1, "B"), ("AA", "unsure", 0.5, None), ("M", "no_match", 0, "")]
    for index, (symbol, outcome, score, heard_as) in enumerate(heard):
        attempt.sounds.create(
            index=index, symbol=symbol, outcome=outcome, score=score, heard_as=heard_as, time=1
        )
    client.force_login(learner)
    page = BeautifulSoup(
        client.get(reverse("practice:own_attempt", args=[attempt.pk])).text, "html.parser"
    )
    tiles = page.select(".tiles li")
    assert [tile["data-outcome"] for tile in tiles] == ["no_match", "unsure", "no_match"]
    assert page.select(".hinted") == tiles[2:]
    (hint,) = page.select("[data-hint]")
    assert "I did not hear m." in hint.text


@pytest.mark.parametrize(
    ("differs", "is_kept"),
    [
        ({}, True),
        ({"outcome": "unsure"}, True),
        ({"outcome": "no_match"}, False),
        ({"outcome": "unsure", "flaw": "face_turned"}, False),
        ({"sound_probability": 0.8}, False),
        ({"sound": "unsure"}, False),
        ({"is_trial": True}, False),
    ],
)
def test_only_a_firm_match_on_good_video_becomes_a_lip_reference(make_attempt, differs, is_kept):
    matched_takes.consider(make_attempt(**FIRM | differs))
    assert MatchedTake.objects.exists() == is_kept


def test_the_latest_matched_takes_are_used_until_retired_or_ruled_on(
    client, instructor, learner, make_attempt
):
    attempts = [make_attempt(**FIRM) for _ in range(4)]
    for attempt in attempts:
        matched_takes.consider(attempt)
    assert {take.attempt for take in MatchedTake.objects.in_use()} == set(attempts[1:])
    client.force_login(instructor)
    for attempt in attempts[:2]:  # the first was replaced while the page was open
        reply = client.post(reverse("practice:retire_matched", args=[attempt.pk]), follow=True)
    assert (reply.text.count("Matched by sound"), reply.text.count("Use again")) == (3, 1)
    ruling = rulings.rule(attempts[2], "not_yet", instructor=instructor)
    assert MatchedTake.objects.in_use().get().attempt == attempts[3]
    rulings.undo(ruling, instructor=instructor)
    assert MatchedTake.objects.in_use().count() == 2


def test_a_large_lesson_sends_only_the_word_and_those_that_sound_most_like_it(
    lesson, reference, django_assert_max_num_queries
):
    for number in range(100):
        word = lesson.words.create(text=f"w{number}")
        ready = Reference.objects.create(word=word, speaker=reference.speaker, status="ready")
        outline = np.array([np.cos(number / 20), np.sin(number / 20)], "<f2")
        take = ready.takes.create(start=0, end=1)
        TakeSpeech.objects.create(take=take, data=b"sound", outline=outline.tobytes())
    word = lesson.words.get(text="w10")
    with django_assert_max_num_queries(3):
        assert set(standards.of_lesson(word)) == {f"w{number}" for number in range(7, 14)}
