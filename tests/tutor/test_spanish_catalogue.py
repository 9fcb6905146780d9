"""When one of these fails, run scripts/catalogue.py: see docs/contributor/changing.md."""

import gettext
import io
import re
from collections import Counter

import pytest

from scripts import catalogue

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd%]|</?\w+>")


@pytest.fixture(scope="module")
def spanish():
    return catalogue.read()


def keys(messages):
    return {(each.context, *catalogue.forms(each.id)) for each in messages if each.id}


def test_the_catalogue_has_the_strings_of_the_sources_and_no_others(spanish):
    assert keys(spanish) == keys(catalogue.extracted())
    assert not spanish.obsolete


def test_every_string_is_translated_and_none_is_a_guess(spanish):
    assert [message.id for message in catalogue.untranslated(spanish)] == []


def test_a_translation_has_the_placeholders_and_markup_of_its_string(spanish):
    for message in spanish:
        if message.id:
            pairs = zip(catalogue.forms(message.id), catalogue.forms(message.string), strict=True)
            for english, translated in pairs:
                wanted, found = (Counter(PLACEHOLDER.findall(t)) for t in (english, translated))
                assert found == wanted, english
                assert '"' not in translated, "templates put it in attributes unescaped"


def test_the_compiled_catalogue_matches_its_source(spanish):
    def entries(data):
        found = gettext.GNUTranslations(io.BytesIO(data))._catalog
        return {key: text for key, text in found.items() if key}  # the header names Babel's version

    assert entries(catalogue.COMPILED.read_bytes()) == entries(catalogue.compiled(spanish))
