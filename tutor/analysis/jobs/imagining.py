"""Lips and a voice for a word that nobody has filmed."""

import lipmodel
from tutor.analysis.results import Clip, StoredCurves


def lips(spoken: list[str], language: str) -> list[list[Clip]]:
    """The takes of each word, with the one to show first."""
    return [
        [
            Clip.of(take.recording.to_bytes(), take.start, take.end, speaker=take.speaker)
            for take in lipmodel.imagine(text, language)
        ]
        for text in spoken
    ]


def voice(spoken: str, language: str) -> tuple[bytes, StoredCurves]:
    """A WAV file on the time line of the word's takes, and its curves."""
    from lipmodel import voice  # here, so that the web process never loads the codecs

    samples = lipmodel.speak(spoken, language)
    return voice.to_wav(samples), voice.measure(samples).to_json()
