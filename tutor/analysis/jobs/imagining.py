"""Lips and a voice for a word that nobody has filmed."""

import lipmodel
from tutor.analysis.results import Clip


def lips(spoken: list[str], language: str) -> list[list[Clip]]:
    """The takes of each word, with the one to show first."""
    return [
        [
            Clip.of(take.recording.to_bytes(), take.start, take.end, speaker=take.speaker)
            for take in lipmodel.imagine(text, language)
        ]
        for text in spoken
    ]
