# ruff: noqa: RUF001 (the phonetic alphabet)
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lipmodel
from lipmodel.phonetics import pronunciation, respelling
from lipmodel.phonetics.symbols import SYMBOLS

seeded = settings(max_examples=150, derandomize=True, deadline=None)


def symbols(text):
    return " | ".join(" ".join(ways[0]) for ways in pronunciation.ways_of_words(text, "en"))


@pytest.mark.parametrize(
    "typed",
    ["shuh-VAWN", "sh uh v AW n", "Sh-uh-v-AW-n", "/ʃəˈvɔːn/", "ʃə'vɔn", "SH AH V AO1 N"],
)
def test_a_name_is_given_its_sounds_in_any_of_three_ways(typed):
    text = lipmodel.with_sounds("Siobhan", typed)
    assert text == "Siobhan /sh-uh-v-AW-n/"
    assert symbols(text) == "SH AH V AO N"
    assert "".join(group.text for group in lipmodel.letters(text, "en")) == "Siobhan"


def test_given_sounds_take_the_place_of_every_way_in_the_dictionary():
    assert len(pronunciation.ways_of_words("read", "en")[0]) == 2
    text = lipmodel.with_sounds("read", "r-ee-d")
    assert pronunciation.ways_of_words(text, "en") == [(("R", "IY", "D"),)]
    assert symbols(lipmodel.with_sounds(text, "red")) == "R EH D"


@pytest.mark.parametrize("typed", ["h-eye neev", "h eye, n ee v", "HH AY | N IY V"])
def test_a_phrase_keeps_its_words(typed):
    assert symbols(lipmodel.with_sounds("Hi Niamh", typed)) == "HH AY | N IY V"


def test_blank_sounds_change_nothing():
    assert lipmodel.with_sounds("five", "  ") == "five"


@pytest.mark.parametrize(
    ("typed", "named"),
    [("f-1-sh", "“1”"), ("ñ-o", "“ñ”"), ("- ,", "no sounds"), ("ba " * 61, "at most 120")],
)
def test_what_cannot_be_read_is_named(typed, named):
    with pytest.raises(lipmodel.LipModelError, match=named) as caught:
        lipmodel.with_sounds("word", typed)
    assert caught.value.code == "bad_sounds"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[("f", "F"), ("sh", "SH"), ("Shh!", "SH"), ("th", "TH"), ("mmm", "M"), ("s s", "S | S")],
        *[("/f/", "F"), ("/a/", "AE"), ("/dh/", "DH"), ("oo", "UW"), ("fa", "F AA")],
        *[("ba", "B AA"), ("FA", "F AA"), ("bababa", "B AA B AA B AA"), ("zee", "Z IY")],
        *[("F", "EH F"), ("TV", "T IY V IY"), ("t-shirt", "T IY | SH ER T"), ("do", "D UW")],
        *[("I", "AY"), ("mama", "M AA M AH"), ("yes/no", "Y EH S | N OW")],
    ],
)
def test_lone_sounds_and_syllables_are_not_taken_for_abbreviations(text, expected):
    assert symbols(text) == expected


def test_each_example_in_the_key_has_its_sound():
    for letters, word in lipmodel.SOUND_KEY.items():
        assert symbols(f"/{letters}/") in symbols(word).split()


def test_a_word_is_respelled_with_its_stress():
    assert lipmodel.respell("the giraffe", "en") == "dh-uh, j-er-A-f"
    assert lipmodel.respell("zzxqj", "en") == lipmodel.respell("five", "es") == ""


@seeded
@given(st.lists(st.lists(st.sampled_from(SYMBOLS), min_size=1, max_size=5), min_size=1, max_size=3))
def test_any_sounds_are_read_back_as_they_were_written(words):
    text = lipmodel.with_sounds("two words", respelling.written(words))
    assert symbols(text) == " | ".join(map(" ".join, words))


@seeded
@given(st.text(max_size=6), st.text("aehsAHS1 -,|/ʃˈñ", max_size=8))
def test_anything_typed_gives_sounds_or_a_clear_error(word, typed):
    try:
        text = lipmodel.with_sounds(word, typed)
    except lipmodel.LipModelError as error:
        assert error.code == "bad_sounds"
    else:
        assert not typed.strip() or set(symbols(text).split()) - {"|"} <= set(SYMBOLS)
        assert not typed.strip() or symbols(text)
