import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel.phonetics import dictionary, numerals

seeded = settings(max_examples=60, derandomize=True, deadline=None)


def symbols(text, language="en"):
    found = lipmodel.sounds(text, language)
    return found and " ".join(sound.symbol for sound in found)


def test_a_word_is_its_sounds_respelled_for_a_child():
    found = lipmodel.sounds("moon", "en")
    assert [(s.symbol, s.spelling) for s in found] == [("M", "m"), ("UW", "oo"), ("N", "n")]


def test_sounds_of_the_tongue_and_throat_are_marked_as_unseen():
    assert [sound.visible for sound in lipmodel.sounds("bag", "en")] == [True, True, False]
    assert [sound.visible for sound in lipmodel.sounds("half", "en")] == [False, True, True]


@pytest.mark.parametrize("language", ["en", "EN", "en-GB", "en_US"])
def test_any_english_tag_will_do(language):
    assert symbols("bee", language) == "B IY"


@pytest.mark.parametrize("language", ["de", "enm", "", None])
def test_other_languages_have_no_sounds(language):
    assert lipmodel.sounds("bee", language) is None


@pytest.mark.parametrize("text", ["zzxqj", "hello zzxqj", "", " ?! ", "привет", None])
def test_an_unknown_word_has_no_sounds(text):
    assert lipmodel.sounds(text, "en") is None


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("  Thank YOU!", "thank you"),
        ("don\N{RIGHT SINGLE QUOTATION MARK}t", "don't"),
        ("'ice-cream'", "ice cream"),
        ("Café", "cafe"),
        ("you & me", "you and me"),
        ("0", "zero"),
        ("007", "zero zero seven"),
        ("21", "twenty one"),
        ("1,300 cats", "one thousand three hundred cats"),
        ("1, 2, 3", "one two three"),
        ("2.5", "two point five"),
        ("3rd", "third"),
        ("20th", "twentieth"),
    ],
)
def test_case_punctuation_and_digits_are_read_as_spoken(written, plain):
    assert symbols(written) == symbols(plain) is not None


def test_a_is_the_letter_alone_and_the_article_in_a_phrase():
    assert (symbols("A"), symbols("a bee")) == ("EY", "AH B IY")


def test_each_sound_knows_its_word():
    assert [sound.word for sound in lipmodel.sounds("bye bye", "en")] == [0, 0, 1, 1]


@seeded
@given(st.integers(0, 10**15), st.integers(0, 10**15))
def test_every_number_has_sounds_and_words_of_its_own(one, other):
    assert symbols(str(one))
    assert (numerals.spelled_out(str(one)) == numerals.spelled_out(str(other))) == (one == other)


@seeded
@given(st.text(max_size=12))
def test_any_text_gives_spelled_sounds_or_none(text):
    found = lipmodel.sounds(text, "en")
    assert found is None or (found and all(s.symbol.isupper() and s.spelling for s in found))


def test_a_word_that_the_dictionary_lacks_is_read_from_its_rhymes():
    assert dictionary.look_up("sappy") is None
    assert symbols("sappy") == "S AE P IY"


def test_no_word_is_guessed_from_rhymes_that_disagree():
    assert dictionary.look_up("zough") is None
    assert lipmodel.sounds("zough", "en") is None
