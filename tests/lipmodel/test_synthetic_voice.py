# ruff: noqa: RUF001 (the phonetic alphabet)
import io

import numpy as np
import pytest

import lipmodel
from lipmodel import voice
from lipmodel.models import pretrained
from lipmodel.phonetics import pronunciation
from lipmodel.phonetics.symbols import SYMBOLS
from lipmodel.voice import piper

needs_voice = pytest.mark.skipif(not lipmodel.can_speak(), reason="run liptutor fetch-models")


def during(samples, start, end):
    return samples[round(start * voice.SAMPLE_RATE) : round(end * voice.SAMPLE_RATE)]


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        *[("banana", "bənˈanə"), ("giraffe", "dʒəɹˈaf"), ("car", "kˈɑː"), ("cupcake", "kˈʌpkˌeɪk")],
        *[("Siobhan /shuh-VAWN/", "ʃəvˈɒn"), ("Kiko /kee-koh/", "kˈiːkəʊ")],
    ],
)
def test_the_voice_is_told_a_words_own_stress(text, letters):
    assert "".join(piper.spelled(pronunciation.stressed_words(text, "en")[0])) == letters


@needs_voice
@pytest.mark.parametrize("text", ["sheep", "a big shoe", "Sasha /sah-shah/"])
def test_the_hiss_of_sh_is_heard_while_the_mouth_makes_it(text):
    samples, recording = lipmodel.speak(text, "en"), lipmodel.imagine(text, "en")[0].recording
    assert len(samples) / voice.SAMPLE_RATE == pytest.approx(recording.duration)
    index = [sound.symbol for sound in lipmodel.sounds(text, "en")].index("SH")

    def crossings(span):
        return np.diff(during(samples, span.start + 0.02, span.end - 0.02) > 0).mean()

    hiss, vowel = recording.sound_times[index : index + 2]
    assert crossings(hiss) > 2.5 * crossings(vowel)
    assert np.abs(during(samples, 0, recording.sound_times[0].start - 0.1)).max() < 0.01
    assert np.abs(during(samples, recording.sound_times[-1].end + 0.15, 99)).max() < 0.02


@needs_voice
def test_the_listener_hears_the_word_that_was_typed():
    listener = lipmodel.Listener({"fish": [], "dish": []}, language="en")
    said = lipmodel.hear(io.BytesIO(voice.to_wav(lipmodel.speak("fish", "en"))))
    assert listener.verdict(said, "fish").outcome == "match"
    assert listener.verdict(said, "dish").outcome != "match"


@needs_voice
def test_the_listener_honours_given_sounds():
    said = lipmodel.Speech(lipmodel.speak("sheep", "en"))
    given = lipmodel.with_sounds("five", "sh-ee-p")
    listener = lipmodel.Listener({"five": [], given: []}, language="en")
    assert [listener.verdict(said, word).outcome for word in (given, "five")] == [
        "match",
        "no_match",
    ]


@needs_voice
def test_every_sound_can_be_said_and_always_the_same():
    text = lipmodel.with_sounds("all", " ".join(SYMBOLS))
    assert np.isfinite(lipmodel.speak(text, "en")).all()
    assert np.array_equal(lipmodel.speak("car", "en"), lipmodel.speak("car", "en"))


@pytest.mark.parametrize(("content", "code"), [(None, "voice_missing"), (b"junk", "bad_voice")])
def test_without_the_voice_a_word_is_still_imagined(content, code, tmp_path, monkeypatch):
    monkeypatch.setenv("LIPTUTOR_MODELS", str(tmp_path))
    monkeypatch.setattr(piper, "session", piper.session.__wrapped__)
    if content:
        pretrained.VOICE.path.write_bytes(content)
    assert lipmodel.imagine("fish", "en") and not lipmodel.can_speak()
    with pytest.raises(lipmodel.LipModelError, match="fetch-models") as caught:
        lipmodel.speak("fish", "en")
    assert caught.value.code == code


@needs_voice
@pytest.mark.parametrize("text", ["s", "sh", "f"])
def test_a_lone_hiss_is_held_and_has_no_vowel(text):
    samples = lipmodel.speak(text, "en")
    (span,) = lipmodel.imagine(text, "en")[0].recording.sound_times
    tenths = during(samples, 0, len(samples) // 1600 / 10).reshape(-1, 1600)
    loud = tenths[tenths.std(axis=1) > 0.1 * tenths.std(axis=1).max()]
    assert len(loud) / 10 == pytest.approx(span.end - span.start, abs=0.15)
    assert np.diff(loud > 0).mean(axis=1).min() > 0.25


@needs_voice
def test_a_lone_sound_can_be_praised_but_is_never_failed():
    listener = lipmodel.Listener({"s": [], "m": [], "k": []}, language="en")
    outcomes = [
        listener.verdict(lipmodel.Speech(lipmodel.speak(t, "en")), t).outcome for t in "smk"
    ]
    assert outcomes[0] == "match" and "no_match" not in outcomes
