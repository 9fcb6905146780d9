"""Draws what was found in a recording."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lipmodel.arrays import RATE, Array, runs
from lipmodel.features import dynamics
from lipmodel.recording import Recording, Span
from lipmodel.voice import Curves


def plot(recording: Recording, path: Path, voice: Curves | None = None) -> None:
    """Save a PNG of the two detectors' signals, with what each found shaded; and of any voice."""
    motion = recording.motion
    panels: list[tuple[str, str, dict[str, Array], Sequence[Span]]] = [
        (
            "Intensity detector: speech",
            "share of the mouth region",
            {"dark pixels": recording.dark, "their turnover": motion.turnover},
            recording.speech,
        ),
        (
            "Segmenter: utterances",
            "face sizes",
            {
                "S1 / 35": dynamics.s1(motion.shapes) / 35,
                "width": dynamics.width(motion.shapes),
                "opening": dynamics.opening(motion.shapes),
            },
            recording.utterances,
        ),
    ]
    rows = len(panels) + (2 if voice else 0)
    figure = Figure(figsize=(10, 2.8 * rows), layout="constrained")
    all_axes = figure.subplots(rows, sharex=True)
    if voice:
        _draw_voice(voice, *all_axes[-2:])
    for axes, (title, unit, curves, spans) in zip(all_axes, panels, strict=False):
        for (name, values), style in zip(curves.items(), ("-", "--", "-."), strict=False):
            axes.plot(np.arange(len(values)) / RATE, values, style, label=name)
        for span in spans:
            axes.axvspan(span.start, span.end, color="tab:gray", alpha=0.18, linewidth=0)
        axes.set(title=f"{title} ({len(spans)})", ylabel=unit, xlim=(0, recording.duration))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    all_axes[-1].set_xlabel("seconds")
    figure.savefig(path, format="png", dpi=110)


def _draw_voice(voice: Curves, loudness: Axes, pitch: Axes) -> None:
    loudness.plot(voice.times, voice.loudness, label="loudness")
    loudness.axhline(voice.room, color="tab:orange", linestyle="--", label="room")
    for start, stop in runs(voice.voiced):
        loudness.axvspan(*voice.times[[start, stop - 1]], color="tab:gray", alpha=0.18, linewidth=0)
    loudness.set(title="Sound: voicing", ylabel="dB below full scale")
    loudness.legend(loc="upper left", bbox_to_anchor=(1, 1))
    pitch.plot(voice.times, np.where(voice.voiced, voice.pitch, np.nan))
    pitch.set(title="Pitch", ylabel="Hz")
