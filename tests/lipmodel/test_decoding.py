"""Scoring each sound of a word, on beliefs whose sounds are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from lipmodel.phonetics.symbols import NUMBERS, SYMBOLS
from lipmodel.voice import decoding
from lipmodel.voice.spelled import Spelling

NAMES = list(NUMBERS)


def beliefs(said, pause=3):
    """A spike for each sound, with `pause` steps of no new sound around it."""
    path = [0] * pause
    for symbol in said.split():
        path += [NUMBERS[symbol], *[0] * pause]
    return special.log_softmax(9.0 * np.eye(len(NUMBERS))[path], axis=1)


def faults(text, said, language="en", pause=3):
    """What was heard in each slot that went wrong."""
    spelling = Spelling.of_text(text, language)
    found = decoding.decode(beliefs(said, pause), spelling.expected, spelling.accepted)
    return {int(slot): NAMES[found.instead[slot]] for slot in np.flatnonzero(found.margins < 0)}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("S P IH N", {}),
        ("S B IH N", {3: "B"}),
        ("P IH N", {1: ""}),
        ("S P IH", {7: ""}),
        ("S P IH N Z", {8: "Z"}),
        ("TH P IH M", {1: "TH", 7: "M"}),
    ],
)
def test_a_swapped_missing_or_added_sound_is_found_in_its_slot(said, expected):
    assert faults("spin", said) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("read", "R IY D"),
        ("read", "R EH D"),
        ("tomato", "T AH M AA T OW"),
        ("caught", "K AA T"),
        ("bath", "B AA TH"),
        ("car", "K AA"),
        ("water", "W AO D AH"),
        ("big girl", "B IH G ER L"),
    ],
)
def test_the_dictionarys_other_ways_and_accents_are_right(text, said):
    assert faults(text, said) == {}


def test_an_american_lesson_needs_its_r_and_every_lesson_needs_a_first_r():
    assert faults("car", "K AA", "en-US") == {5: ""}
    assert faults("red", "W EH D", "en-GB") == {1: "W"}


def test_a_sound_too_short_for_its_word_scores_without_failing():
    assert len(faults("caterpillar", "K", pause=0)) >= 5


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(SYMBOLS), min_size=2, max_size=9, unique=True), st.data())
def test_one_swap_lowers_that_sound_alone_at_any_pace(symbols, data):
    *word, other = symbols
    index, pause = data.draw(st.integers(0, len(word) - 1)), data.draw(st.integers(1, 12))
    expected = np.zeros(2 * len(word) + 1, int)
    expected[1::2] = [NUMBERS[symbol] for symbol in word]
    said = " ".join([*word[:index], other, *word[index + 1 :]])
    accepted = np.eye(len(NUMBERS), dtype=bool)[expected]
    found = decoding.decode(beliefs(said, pause), expected, accepted)
    assert np.flatnonzero(found.margins < 0).tolist() == [2 * index + 1]
    assert NAMES[found.instead[2 * index + 1]] == other
    assert found.steps[2 * index + 1] == pause + index * (pause + 1)
