"""Sound cards, the tiles that open them, and signed explanations."""

import io
import re
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tutor.analysis import phonetics
from tutor.bank import words as bank
from tutor.curriculum import tasks
from tutor.curriculum.models import Lesson, SoundSign, Word
from tutor.curriculum.sharing import archives, contents, manifest
from tutor.practice.attempts import tiles
from tutor.practice.attempts.sound_cards import CARDS


def page_of(client, name, *args):
    return BeautifulSoup(client.get(reverse(name, args=args)).text, "html.parser")


@pytest.fixture
def tongues(settings):
    """Each pose's tongue, as the page draws it."""
    script = (settings.ASSETS_DIR / "static/js/sounds/poses.js").read_text()
    return {
        name: [tuple(map(int, point)) for point in re.findall(r"(\d+) (\d+)", points)]
        for name, points in re.findall(r"(\w+): pose\((.*)", script)
    }


def test_every_sound_has_a_card_with_drawn_poses_and_marked_words(tongues):
    assert set(CARDS) == set(phonetics.SYMBOLS)
    for card in CARDS.values():
        assert set(card.poses.split()) <= set(tongues)
        assert card.is_voiced == ("No voice" not in card.how)
        assert len(card.examples) >= 3, card.symbol
        for example in [*card.examples, *filter(None, [card.key_word])]:
            assert any(is_the_sound for _, is_the_sound in example.letters)


def test_the_drawn_vowels_lie_as_on_the_vowel_chart(tongues):
    def highest(symbol):
        return min(tongues[CARDS[symbol].poses.split()[0]], key=lambda point: point[1])

    front, back = ["IY", "IH", "EY", "EH", "AE"], ["UW", "UH", "OW", "AO", "AA"]
    for high_to_low in (front, back):
        assert all(highest(a)[1] < highest(b)[1] for a, b in pairwise(high_to_low))
    assert max(highest(s)[0] for s in front) < highest("AH")[0] < min(highest(s)[0] for s in back)


@pytest.mark.parametrize(
    ("symbol", "says"),
    [
        ("P", ["No voice, only air", "Air stops", "one puff"]),
        ("V", ["Voice on", "through your mouth", "your throat"]),
        ("NG", ["Voice on", "through your nose", "side of your nose"]),
    ],
)
def test_a_card_says_what_the_voice_the_air_and_the_hand_do(client, learner, symbol, says):
    client.force_login(learner)
    facts = page_of(client, "practice:sound", symbol).select(".facts li")
    assert all(words in fact.text for words, fact in zip(says, facts, strict=True))
    assert client.get(reverse("practice:sound", args=["QQ"])).status_code == 404


@pytest.mark.parametrize(
    ("text", "letters", "symbols"),
    [
        ("five", "f i ve", "F AY V"),
        ("5", "f i ve", "F AY V"),
        ("Thank you!", "Th a n k y ou", "TH AE NG K Y UW"),
        ("box", "b o x", "B AA K"),
        ("sh", "sh", "SH"),
        ("zzqqkx", "", ""),
    ],
)
def test_tiles_have_the_real_letters(text, letters, symbols):
    found = tiles.of_word(Word(text=text, lesson=Lesson(language="en")))
    assert [tile.letters for tile in found] == letters.split()
    assert [tile.symbol for tile in found] == symbols.split()


def test_no_bank_word_loses_a_letter_to_its_tiles():
    for entry in bank.entries():
        found = tiles.of_word(Word(text=entry.text, lesson=Lesson(language="en")))
        assert "".join(tile.letters for tile in found) == re.sub("[ -]", "", entry.text)


def test_an_explanation_is_prepared_shown_to_her_learners_and_removed(
    client, transactional_db, instructor, learner, outsider, footage
):
    address = reverse("curriculum:sound_sign", args=["M"])
    client.force_login(instructor)
    client.post(address, {"video": SimpleUploadedFile("m.mp4", footage("a.mp4").read_bytes())})
    clip = SoundSign.objects.get().sign_clip.name
    client.post(address, {"video": SimpleUploadedFile("notes.mp4", b"not a video")})
    assert "not a video" in client.get(address).text
    assert SoundSign.objects.get().sign_clip.name == clip

    for user, symbol, count in [(learner, "M", 1), (learner, "N", 0), (outsider, "M", 0)]:
        client.force_login(user)
        assert len(page_of(client, "practice:sound", symbol).select("video")) == count

    client.force_login(instructor)
    for _ in range(2):
        assert client.post(address, {"remove": ""}).status_code == 302
    assert not SoundSign.objects.exists() and not default_storage.exists(clip)


def test_a_lesson_file_carries_its_sounds_explanations_and_replaces_none(
    transactional_db, instructor, outsider, lesson, footage
):
    Lesson.objects.filter(pk=lesson.pk).update(language="en")
    lesson.refresh_from_db()
    lesson.words.create(text="map")
    video = footage("a.mp4").read_bytes()
    for symbol in ("M", "P", "Z"):
        instructor.sound_signs.create(symbol=symbol, sign_clip=ContentFile(video, "a.mp4"))
    own = outsider.sound_signs.create(symbol="P", sign_clip=ContentFile(b"own", "a.mp4"))

    found = contents.of(lesson)
    assert set(found.manifest.sound_signs) == {"M", "P"}
    archives.write(lesson, file := io.BytesIO())
    tasks.queue(archives.read(file, owner=outsider))
    signs = {sign.symbol: sign for sign in outsider.sound_signs.ready()}
    assert set(signs) == {"M", "P"} and signs["P"].sign_clip == own.sign_clip


def test_a_lesson_file_with_an_unknown_sound_is_refused():
    text = '{"format": "lip-tutor-lesson", "version": 2, "title": "T", "words": [], '
    with pytest.raises(manifest.BadLesson, match="sound_signs"):
        manifest.parse(f'{text}"sound_signs": {{"QQQ": "a"}}}}'.encode())
