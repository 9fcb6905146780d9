"""Which of several faces speaks, by the intensity detector (Siatras et al., section 1)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from lipmodel.arrays import RATE, Array, runs, steps, windows
from lipmodel.face import landmarks, pose
from lipmodel.recording import Recording, Span

# A face's level is the paper's averager over this long, on its turnover of dark pixels.
LEVEL_S = 0.9
# Set on GRID's training speakers (scripts/bench speakers --tuning).
TOGETHER = 0.6  # of its own best score, from which a face speaks beside a livelier one
RISE = 2.5  # provided that its best level is so many times the level of its quietest moments
QUIET_S = 0.4
FAINT = 0.4  # of the video's highest level; less is a listener's fidgeting
PLAIN = 0.015  # but this level is speech beside any other
BRIDGE_S, SHORTEST_S = 0.2, 0.16


@dataclass(frozen=True, eq=False)
class Speaker:
    """One face of a video.

    Attributes
    ----------
    x, y, size : float
        Its usual middle, and about the distance between its eyes' outer corners, in pixels of the
        upright picture.
    speech : list of Span
        When it speaks.
    recording : Recording
        Its own lip track.
    """

    x: float
    y: float
    size: float
    speech: list[Span]
    recording: Recording


def speakers(recordings: list[Recording]) -> list[Speaker]:
    """Each face's place and speech. The recordings are those of one video."""
    levels = _levels(recordings)
    scores = levels * [_deviation(recording.dark) for recording in recordings]
    scores *= scores / (scores.max(axis=1, keepdims=True) + 1e-12)  # a face against its own best
    found = []
    for recording, level, score in zip(recordings, levels, scores, strict=True):
        leads = (score == scores.max(axis=0)) | (
            _stands_out(recording, level) & (score >= TOGETHER * score.max())
        )
        speech = [
            Span(start / RATE, min(stop / RATE, recording.duration))
            for start, stop in runs(leads & (level > 0), bridge=steps(BRIDGE_S))
            if stop - start >= steps(SHORTEST_S)
        ]
        points = recording.track.points
        x, y = np.median(points[:, landmarks.FACE_EDGE, :2].mean(axis=1), axis=0).tolist()
        found.append(Speaker(x, y, _size(recording), speech, recording))
    return found


def of_the_speaker(recordings: list[Recording]) -> Recording:
    """The recording of the near face that speaks most, which notes when any other spoke at all."""
    least = pose.BYSTANDER_SHARE * max(map(_size, recordings))
    near = sorted((r for r in recordings if _size(r) >= least), key=_size, reverse=True)
    if len(near) == 1:
        return near[0]
    levels = _levels(near)
    chosen = max(range(len(near)), key=lambda i: (levels[i].sum(), bool(near[i].utterances)))
    others = runs(np.delete(levels, chosen, axis=0).max(axis=0) > 0)
    if not others:
        return near[chosen]
    track = replace(near[chosen].track, others_spoke=np.array(others) / RATE)
    return Recording(track, near[chosen].speaker)


def _deviation(dark: Array) -> Array:
    """Of the paper's x[n] around each step. It is large in speech (section 2)."""
    return np.asarray(windows(dark, steps(LEVEL_S) // 2).std(axis=1))


def _stands_out(recording: Recording, level: Array) -> bool:
    """Whether a face ever does much more than it does when quiet."""
    quiet = ndimage.uniform_filter1d(recording.motion.turnover, steps(QUIET_S))
    return bool(level.max() >= max(PLAIN, RISE * np.percentile(quiet, 15)))


def _size(recording: Recording) -> float:
    return float(np.median(pose.size(recording.track.points)))


def _levels(recordings: list[Recording]) -> Array:
    """How much each mouth changes at each step, shape (faces, steps); 0 where it does not speak."""
    turnovers = np.array([recording.motion.turnover for recording in recordings])
    smooth = ndimage.uniform_filter1d(turnovers, steps(LEVEL_S), mode="constant")
    levels = np.zeros_like(smooth)
    for face, recording in enumerate(recordings):
        for span in recording.speech:
            # A nod or a shadow changes pixels too, and does not move the lips.
            if any(u.start < span.end and u.end > span.start for u in recording.utterances):
                part = face, slice(steps(span.start), steps(span.end))
                levels[part] = smooth[part]
    least = min(FAINT * levels.max(), PLAIN)
    for level in levels:
        for start, stop in runs(level > 0):
            level[start:stop] *= level[start:stop].max() >= least
    return levels
