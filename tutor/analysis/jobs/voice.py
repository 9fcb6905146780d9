"""The picture of a voice's strength and height."""

from typing import Any

from tutor.analysis.results import StoredCurves

# lipmodel.voice is imported inside each function, so that the web process never loads the codecs.

# Both chosen by eye.
SHOWN_DB = 40  # the loudness picture reaches this far below the loudest moment, at most
LEAST_SHOWN_DB = 25  # and this far above the room, at least, so that a silent take looks silent


def picture(
    stored: StoredCurves, same_speaker: list[StoredCurves], start: float, end: float
) -> dict[str, Any]:
    """A stretch as static/js/replay/voice.js draws it, with values from 0 to 1.

    Loudness is relative to the recording, as microphones differ. Pitch is relative to the range
    of the speaker's recordings, may pass either end of it, and is None where there is no voice.
    """
    import numpy as np

    from lipmodel import voice

    curves = voice.Curves.from_json(stored)
    shown = (curves.times >= start) & (curves.times <= end)
    top = max(curves.loudness[shown].max(initial=curves.room), curves.room + LEAST_SHOWN_DB)
    bottom = max(curves.room, top - SHOWN_DB)
    loudness = np.clip((curves.loudness[shown] - bottom) / (top - bottom), 0, 1)
    own_range = voice.PitchRange.of([curves, *map(voice.Curves.from_json, same_speaker)])
    pitch = own_range.place(curves.pitch[shown]) if own_range else np.full(shown.sum(), np.nan)
    return {
        "times": curves.times[shown].round(3).tolist(),
        "loudness": loudness.round(2).tolist(),
        "pitch": [None if np.isnan(value) else value for value in pitch.round(2).tolist()],
    }
