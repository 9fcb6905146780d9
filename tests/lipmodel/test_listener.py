import io
import json

import numpy as np
import pytest

import lipmodel
from lipmodel import models, voice
from lipmodel.cli import main
from lipmodel.voice import SAMPLE_RATE, Speech, encoder
from tests import faces, voices


def rhyme(name, speaker="F1"):
    """A real word with a pause either side, as a take has."""
    (path,) = (faces.corpus().parent / "sounds/rhymes" / speaker).glob(f"{name}.*")
    said = voice.read(path)
    return Speech(voices.mixed(voices.room(len(said) / SAMPLE_RATE + 1, -70), (0.5, said)))


def grid(speaker, index=0):
    return sorted(faces.corpus(f"grid/{speaker}").glob("*.mp4"))[index]


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("LIPTUTOR_MODELS", str(tmp_path))
    encoder.shipped.cache_clear()
    yield
    encoder.shipped.cache_clear()


def test_the_speech_is_found_within_its_pauses():
    span = Speech(voices.mama()).span
    assert (span.start, span.end) == pytest.approx((0.9 - 0.14, 1.7 + 0.14), abs=0.04)
    later = Speech(voices.mama()).cut(0.5, 9).span
    assert (later.start, later.end) == pytest.approx((span.start, span.end), abs=0.02)


@pytest.mark.parametrize(
    ("samples", "flaw"),
    [
        (np.zeros(SAMPLE_RATE), "muted"),
        (np.zeros(0), "muted"),
        (voices.room(2), "silent"),
        (voices.room(2, -25), "too_noisy"),
        (voices.mixed(voices.room(2, -28), (0.5, voices.vowel(0.5, 200))), "too_noisy"),
    ],
)
def test_sound_that_cannot_be_judged_is_unsure_and_says_why(samples, flaw):
    verdict = lipmodel.Listener({"ah": []}, language="en").verdict(Speech(samples), "ah")
    assert (verdict.outcome, verdict.flaw, verdict.sounds) == ("unsure", flaw, ())


def test_a_word_with_no_spelling_and_no_clear_recording_is_not_judged():
    listener = lipmodel.Listener({"hallo": [Speech(voices.room(1))]}, language="de")
    assert not listener.can_check("hallo")
    assert listener.verdict(Speech(voices.mama()), "hallo").flaw == "unknown_word"
    with pytest.raises(lipmodel.LipModelError, match="no word 'danke'"):
        listener.verdict(Speech(voices.mama()), "danke")


def test_a_made_up_vowel_is_not_a_word():
    verdict = lipmodel.Listener({"fish": []}, language="en").verdict(Speech(voices.mama()), "fish")
    assert verdict.outcome == "no_match"
    assert [sound.symbol for sound in verdict.sounds] == ["F", "IH", "SH"]


def test_a_voice_barely_above_the_room_is_not_failed():
    said = Speech(voices.mama())
    _, level = said._levels
    noisy = Speech(voices.mixed(voices.room(2.56, level - 16), (0, said.samples)))
    verdict = lipmodel.Listener({"fish": []}, language="en").verdict(noisy, "fish")
    assert noisy.flaw is None and (verdict.outcome, verdict.flaw) == ("unsure", "too_noisy")


def test_the_microphones_gain_changes_nothing():
    listener = lipmodel.Listener({"ma": [Speech(voices.mama(180, 200))]})
    loud, soft = (listener.verdict(Speech(voices.mama() * gain), "ma") for gain in (2, 0.1))
    assert soft.probability == pytest.approx(loud.probability, abs=0.01)


def test_stored_speech_opens_whole_and_is_encoded_again_by_new_models(monkeypatch):
    said = Speech(voices.mama()).cut(0.5, 2.2)
    stored = said.to_bytes()
    opened = Speech.from_bytes(stored)
    assert "encoding" in vars(opened) and opened.span == said.span
    monkeypatch.setattr(models, "MODEL_VERSION", "newer")
    later = Speech.from_bytes(stored)
    assert "encoding" not in vars(later)
    assert later.features == pytest.approx(opened.features, abs=0.02)
    for damaged in (b"", b"not speech", stored[:200]):
        with pytest.raises(lipmodel.LipModelError, match="not stored speech"):
            Speech.from_bytes(damaged)


def test_a_sound_file_and_a_video_are_heard_alike(footage, tmp_path):
    alone = lipmodel.hear(io.BytesIO(voices.write(tmp_path / "a.wav", voices.mama()).read_bytes()))
    dubbed = lipmodel.hear(voices.dubbed(footage("a.mp4"), voices.mama(), tmp_path / "a.mp4"))
    assert dubbed.span.start == pytest.approx(alone.span.start, abs=0.03)
    with pytest.raises(lipmodel.LipModelError, match="no sound"):
        lipmodel.hear(footage("a.mp4"))


def test_a_long_recording_must_be_cut_into_takes():
    long = Speech(np.tile(voices.mama(), 30))
    listener = lipmodel.Listener({"ah": []}, language="en")
    with pytest.raises(lipmodel.LipModelError, match="60 seconds"):
        listener.verdict(long, "ah")
    takes = voice.of_takes(long, [lipmodel.Span(2.56 * i + 0.9, 2.56 * i + 1.7) for i in (3, 4)])
    assert [take.span.start for take in takes] == pytest.approx([8.44, 11.0], abs=0.05)


def test_without_the_model_the_listener_says_how_to_get_it(no_model):
    with pytest.raises(lipmodel.LipModelError, match="liptutor fetch-models") as raised:
        lipmodel.Listener({"ah": []}, language="en").verdict(Speech(voices.mama()), "ah")
    assert raised.value.code == "model_missing"


def test_a_typed_word_matches_and_its_look_alike_gets_the_sound_that_was_said():
    listener = lipmodel.Listener({"sent": [], "tent": []}, language="en")
    assert listener.verdict(rhyme("01_sent"), "sent").outcome == "match"
    assert listener.verdict(rhyme("01_rent"), "tent").outcome == "no_match"
    for first in "srwbd":
        verdict = listener.verdict(rhyme(f"01_{first}ent"), "tent")
        assert verdict.outcome != "match" and verdict.worst == 0
        assert [sound.heard_as for sound in verdict.sounds] == [first.upper(), None, None, None]


def test_an_approved_take_sets_the_standard_for_that_learner():
    approved = {"tent": [rhyme("01_sent", "M3")]}
    listener = lipmodel.Listener({"tent": []}, language="en", approved=approved)
    assert listener.verdict(rhyme("01_sent"), "tent").outcome == "match"
    assert listener.verdict(rhyme("01_rent"), "tent").outcome == "no_match"


def test_farther_rivals_do_not_prove_an_attempt_right():
    lesson = {"1": [rhyme("01_tent", "M3")]}
    alone = lipmodel.Listener(lesson).verdict(rhyme("01_sent"), "1")
    many = lesson | {str(i): [Speech(voices.mama(100 + 20 * i))] for i in range(2, 9)}
    assert lipmodel.Listener(many).verdict(rhyme("01_sent"), "1").probability <= alone.probability


def test_only_sound_that_goes_with_the_lips_is_judged():
    lips, said = lipmodel.analyse(grid("s30")).cut(), lipmodel.hear(grid("s30"))
    listener = lipmodel.Listener({"": [said]})
    assert listener.verdict(said, "", lips=lips).outcome == "match"
    late = listener.verdict(Speech(said.samples, 0.7), "", lips=lips)
    assert (late.outcome, late.flaw) == ("unsure", "out_of_step")


def test_compare_gives_the_sound_when_the_files_have_some(capsys):
    assert main(["compare", str(grid("s30")), str(grid("s30")), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sound"]["outcome"] == "match"
    assert main(["compare", str(grid("s30")), str(grid("s5", -1))]) == 0
    assert "The sound did not match" in capsys.readouterr().out


def test_compare_without_the_model_still_gives_the_lips(no_model, capsys):
    assert main(["compare", str(grid("s30")), str(grid("s30")), "--json"]) == 0
    printed = capsys.readouterr()
    assert "sound" not in json.loads(printed.out) and "fetch-models" in printed.err
