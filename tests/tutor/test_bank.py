"""The word bank's table, and the ways to search it."""

from itertools import product

import pytest

from lipmodel.phonetics import pronunciation
from tutor.bank import sounds
from tutor.bank import words as bank

# Every picture is from Emoji 12 or before, the last that Windows 10 draws. These came later.
NEWER = [
    *[(0x26A7, 0x26A7), (0x1F6D6, 0x1F6DF), (0x1F6FB, 0x1F6FF), (0x1F7F0, 0x1F7FF)],
    *[(0x1F90C, 0x1F90C), (0x1F972, 0x1F972), (0x1F977, 0x1F979), (0x1F9A3, 0x1F9A4)],
    *[(0x1F9AB, 0x1F9AD), (0x1F9CB, 0x1F9CC), (0x1FA74, 0x1FA77), (0x1FA7B, 0x1FA7F)],
    *[(0x1FA83, 0x1FA8F), (0x1FA96, 0x1FAFF)],
]


def texts(entries):
    return [entry.text for entry in entries]


def test_there_are_over_600_words_and_each_is_listed_once():
    words = [text.casefold() for text in texts(bank.entries())]
    assert len(set(words)) == len(words) >= 600


def test_a_picture_has_at_most_one_name():
    named = [entry for entry in bank.entries() if entry.names_picture]
    assert bank.with_distinct_pictures(named) == named
    assert bank.find("dog").names_picture and not bank.find("this").names_picture


def test_every_picture_is_old_enough_for_a_schools_devices():
    for entry in bank.entries():
        assert entry.emoji and not entry.emoji.isascii(), entry.text
        points = map(ord, entry.emoji)
        assert not any(a <= point <= b for point in points for a, b in NEWER), entry.text


def test_every_consonant_is_at_every_place_where_english_has_it():
    empty = {
        (symbol, place)
        for symbol, place in product(sounds.CONSONANTS, sounds.PLACES)
        if not bank.search(sound=symbol, place=place)
    }
    assert empty == {("NG", "start"), ("ZH", "start"), ("HH", "end"), ("W", "end"), ("Y", "end")}
    assert not any(sounds.occurs(*cell) for cell in empty)


def test_each_words_sounds_are_one_of_the_dictionarys_ways():
    for entry in bank.entries():
        ways = product(*pronunciation.ways_of_words(entry.text, "en"))
        assert entry.sounds in [sum(way, ()) for way in ways], entry.text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *[("wind", "W IH N D"), ("bow", "B OW"), ("read", "R IY D"), ("tear", "T IH R")],
        *[("dove", "D AH V"), ("row", "R OW"), ("desert", "D EH Z ER T")],
    ],
)
def test_a_homograph_has_the_sounds_of_its_picture(text, said):
    assert bank.find(text).sounds == tuple(said.split())


def test_a_word_is_found_in_any_case_but_only_in_english():
    assert bank.find("Fish", "en-GB").emoji == "🐟"
    assert [bank.find("pie", language) for language in ("es", "", "enm")] == [None] * 3


def test_a_search_goes_by_sound_and_not_by_spelling():
    at_start = texts(bank.search(sound="F", place="start"))
    assert "phone" in at_start and "leaf" not in at_start
    assert at_start.index("fish") < at_start.index("frog")
    assert "laugh" in texts(bank.search(sound="F", place="end"))
    assert "knife" not in texts(bank.search(sound="K"))


def test_a_sound_beside_the_gap_between_two_words_has_no_place():
    cream = bank.find("ice cream")
    assert cream.has("K") and cream.has("M", "end")
    assert not any(cream.has("K", place) for place in sounds.PLACES)


def test_filters_narrow_together():
    found = texts(bank.search(sound="M", place="start", syllables=1, shows="well"))
    assert "moon" in found and "monkey" not in found
    assert "key" in texts(bank.search(shows="little"))


def test_numbers_are_in_order():
    assert texts(bank.search(topic="numbers"))[:4] == ["zero", "one", "two", "three"]
    assert texts(bank.search(sound="N", topic="numbers"))[:4] == ["one", "seven", "nine", "ten"]
    mixed = ["ball", "10", "Nine", "apple", "2"]
    assert sorted(mixed, key=bank.numbers_first) == ["2", "Nine", "10", "ball", "apple"]


def test_minimal_pairs_differ_in_those_two_sounds_alone():
    assert ["pear", "bear"] in map(texts, bank.minimal_pairs("P", "B", "start"))
    assert ["mouse", "mouth"] in map(texts, bank.minimal_pairs("S", "TH"))
    assert ["mouse", "mouth"] not in map(texts, bank.minimal_pairs("S", "TH", "start"))
    assert ["ship", "sheep"] in map(texts, bank.minimal_pairs("IH", "IY"))
    assert bank.minimal_pairs("P", "P") == []


def test_the_commonest_confusions_each_have_a_pair():
    confused = "P-B T-D K-G F-V S-Z K-T G-D F-P S-T SH-S CH-SH CH-JH R-W L-W TH-F TH-S V-B M-B N-D"
    assert all(bank.minimal_pairs(*two.split("-")) for two in confused.split())


def test_words_with_one_picture_are_never_set_side_by_side():
    assert ["bye", "hi"] not in map(texts, bank.minimal_pairs("B", "HH"))
    assert ["bye", "pie"] in map(texts, bank.minimal_pairs("B", "P"))
    words = [bank.find(text) for text in ("dog", "puppy", "cat")]
    assert texts(bank.with_distinct_pictures(words)) == ["dog", "cat"]
