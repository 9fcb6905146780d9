import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel.phonetics import dictionary


def grouped(text):
    return "-".join(group.text for group in lipmodel.letters(text, "en"))


@pytest.mark.parametrize(
    "expected",
    [
        *("f-i-ve", "sh-ee-p", "b-o-x", "a-pp-le", "l-a-mb", "l-igh-t", "kn-ee", "Wr-i-s-t"),
        *("eigh-t", "g-ir-a-ffe", "b-r-i-dge", "s-ch-oo-l", "j-u-m-p-ed", "c-a-f-é", "T-V"),
        *("d-o-n'-t", "b-eau-t-i-f-u-l", "ch-ee-se", "21"),
    ],
)
def test_letters_are_grouped_by_the_sound_that_they_spell(expected):
    assert grouped(expected.replace("-", "")) == expected


def test_a_letter_may_spell_two_sounds():
    assert [group.sounds for group in lipmodel.letters("box", "en")] == [(0,), (1,), (2, 3)]


def test_a_phrase_keeps_its_words_apart_and_drops_punctuation():
    found = [(group.text, group.word) for group in lipmodel.letters("Hi, 21 & up!", "en")]
    assert found == [("H", 0), ("i", 0), ("21", 1), ("&", 3), ("u", 4), ("p", 4)]


@pytest.mark.parametrize(("text", "language"), [("zzxqj", "en"), ("five", "es"), (None, "en")])
def test_unknown_sounds_give_no_groups(text, language):
    assert lipmodel.letters(text, language) == []


def test_any_dictionary_word_keeps_all_of_its_letters_and_sounds_in_order():
    words = [word for word in dictionary.entries() if word.isalpha()]
    for word in random.Random(0).sample(words, 150):
        groups = lipmodel.letters(word, "en")
        assert "".join(group.text for group in groups) == word
        indices = [index for group in groups for index in group.sounds]
        assert indices == list(range(len(lipmodel.sounds(word, "en"))))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("abfhs/ '.,-1²½&éß\N{COMBINING ACUTE ACCENT}", max_size=7))
def test_any_text_has_each_of_its_sounds_in_one_group(text):
    indices = [index for group in lipmodel.letters(text, "en") for index in group.sounds]
    assert indices == list(range(len(lipmodel.sounds(text, "en") or ())))
