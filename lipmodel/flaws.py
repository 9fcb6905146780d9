"""Why a stretch of video is too poor for a firm verdict. See docs/contributor/room.md.

All of it is read from the lip track, so a stored take is checked as a new one is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipmodel.arrays import RATE, Array, interpolate, runs, steps
from lipmodel.face import appearance, pose
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.track import Track

# These are guesses.
POOR_UNSEEN = 0.3  # share of an utterance in which the face was lost
POOR_RATE = 9  # frames a second
LONGEST_GAP_S = 0.22  # between frames that show the face; a syllable could hide in a longer one
BESIDE_S = 0.18  # a gap this near to an utterance may hold a part of it
BESIDE_HAND_S = 0.4  # more, since a hand hides some of the mouth before it hides all
SAME_TURN_S = 5.0  # with another face's speech this near, either may be the one that was meant

# Set with scripts/bench room, and so that few of the corpus's own clips are flawed.
# Contrast is how far the lips' brightness lies from the mean around them, as a share of it.
COVERED_SHARE, FAINT_LINE = 0.33, 0.15  # of the mouth's usual contrast, and of its dark line
FLAT_SHARE = 0.22  # of its usual relief
NO_CONTRAST = 0.06
CLOSED = 0.06  # face sizes
SHORTEST_COVER_S = 0.12
FROZEN, ABRUPT = 0.001, 0.025  # turnovers of dark pixels: below a camera's noise, and of speech
SAME_PICTURE = 2e-5  # a turnover below that of a compressed video's rest
REPEATED = 0.12  # of the greatest turnover in a word; a repeated picture has less
MOST_NEW = 0.4  # share of a filled video's pictures that are new; with more, frames are only uneven
AWAY = 0.035  # face sizes from the lips' rest
LEAP = 3.5  # face sizes a second; lips do not set out from rest so fast
DIM_CONTRAST, NOISY = 0.2, 0.013  # poor light has less contrast, and more turnover at its stillest
SWING, ASIDE = 10, 16  # degrees that the head turns through, and that it is turned by
CLEAR_MATCH = 0.93  # the probability from which a match stands in spite of a drawback

Spans = list[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Flaws:
    """What is wrong with one recording, and when. Times are in seconds."""

    track: Track
    motion: Motion

    def flaw(self, start: float, end: float) -> str | None:
        """What rules out any firm verdict on the speech between two times."""

        def meets(spans: Spans, margin: float) -> bool:
            return any(first < end + margin and last > start - margin for first, last in spans)

        first, stop = np.searchsorted(self.track.times, [start, end])
        points = self._points(start, end)
        is_unseen = np.sum(~self.track.seen[first:stop]) > POOR_UNSEEN * (stop - first)
        found = {
            "two_speakers": meets(self.track.others_spoke.tolist(), SAME_TURN_S),
            "face_lost": is_unseen or meets(self.lost, BESIDE_S),
            "mouth_covered": meets(self.covered, BESIDE_HAND_S),
            "camera_froze": meets(self.frozen, BESIDE_S),
            "low_frame_rate": stop - first + 1 < POOR_RATE * (end - start)
            or self._is_jerky(slice(first, stop)),
            "face_small": np.median(pose.size(points)) < pose.POOR_SIZE,
            "face_turned": np.median(pose.turn_degrees(points)) > pose.POOR_TURN,
        }
        return next((name for name, is_so in found.items() if is_so), None)

    def drawback(self, start: float, end: float) -> str | None:
        """What blurs the speech between two times, though all of it can be seen."""
        turns = pose.yaw_degrees(self._points(start, end))
        found = {
            "poor_light": self.is_poorly_lit,
            "head_moving": np.ptp(turns) > SWING,
            "face_turned": abs(np.median(turns)) > ASIDE,
        }
        return next((name for name, is_so in found.items() if is_so), None)

    @cached_property
    def hidden(self) -> Spans:
        """Where a word may have been said unseen, by a face that was there."""
        whole = [(0.0, float(self.track.times[-1]))]
        return self.covered or self.frozen or (whole if self.is_poorly_lit else [])

    @cached_property
    def lost(self) -> Spans:
        """From the last frame with the face to the next. A video may begin without it."""
        times = self.track.times
        edges = [(a - 1, min(b, len(times) - 1)) for a, b in runs(~self.track.seen) if a]
        return [(times[a], times[b]) for a, b in edges if times[b] - times[a] > LONGEST_GAP_S]

    @cached_property
    def covered(self) -> Spans:
        """Where the lips lose their light and shade. FaceMesh draws closed lips on a hand."""
        contrast, line = self._contrast, appearance.lip_line(self.motion.looks)
        faded = contrast < COVERED_SHARE * np.percentile(contrast, 90)
        relief = appearance.relief(self.motion.looks)
        faded |= relief < FLAT_SHARE * np.percentile(relief, 90)
        blank = (contrast < NO_CONTRAST) | (line < FAINT_LINE * np.percentile(line, 90))
        is_closed = dynamics.opening(self.motion.shapes) < CLOSED  # teeth and tongue can be as even
        flat = is_closed & (faded if self.is_poorly_lit else faded | blank)
        return [(a / RATE, b / RATE) for a, b in runs(flat) if b - a >= steps(SHORTEST_COVER_S)]

    @cached_property
    def frozen(self) -> Spans:
        """Where the camera sent nothing, or one picture again and again in the midst of speech."""
        track = self.track
        times, gaps = track.times, np.diff(track.times)
        if not len(gaps) or np.median(gaps) > 1 / POOR_RATE:
            return []  # it is slow throughout
        found = [(times[i], times[i + 1]) for i in np.flatnonzero(gaps > LONGEST_GAP_S)]
        for start, stop in runs((track.turnover < FROZEN) & track.seen):
            held, thawed = max(start - 1, 0), min(stop, len(times) - 1)
            if times[thawed] - times[held] > LONGEST_GAP_S and self._is_a_freeze(held, thawed):
                found.append((times[held], times[thawed]))
        return found

    @cached_property
    def is_poorly_lit(self) -> bool:
        """Faint lips in a grainy picture. Faint lips alone are how some faces look."""
        stillest = np.percentile(self.track.turnover[self.track.seen], 10)
        return bool(stillest > NOISY and np.median(self._contrast) < DIM_CONTRAST)

    def _is_jerky(self, frames: slice) -> bool:
        """Whether a slow camera's pictures are repeated to fill a faster video."""
        turnover = self.track.turnover[frames]
        is_new = turnover > REPEATED * turnover.max(initial=0)
        if is_new.sum() < 3 or is_new.mean() > MOST_NEW or np.median(turnover[is_new]) < ABRUPT:
            return False
        return bool(np.median(np.diff(self.track.times[frames][is_new])) > 1 / POOR_RATE)

    def _is_a_freeze(self, held: int, thawed: int) -> bool:
        """A compressed video repeats its picture at rest too, but lips ease into a rest and out."""
        track = self.track
        points = interpolate(track.points, track.tracked, np.array([0, thawed - 1, thawed]))
        shapes = pose.frontal(points)
        rest, during, after = np.column_stack([dynamics.opening(shapes), dynamics.width(shapes)])
        opened, widened = during - rest
        leap = np.abs(after - during).max() / (track.times[thawed] - track.times[thawed - 1])
        before, since = track.turnover[[held, thawed]]
        if since < FROZEN:  # it lasts to the end
            return bool(before > ABRUPT and opened > AWAY)
        is_abrupt = before > ABRUPT / 2 or (held and since > 3 * ABRUPT)
        is_away = max(abs(opened), abs(widened)) > AWAY or during[0] > CLOSED
        # Closed lips may have frozen too, if they stopped and started dead and nothing stirred.
        is_same = np.median(track.turnover[held + 1 : thawed]) < SAME_PICTURE
        is_cut_out = is_same and min(before, since) > ABRUPT
        return bool(leap > LEAP or is_cut_out or (is_abrupt and is_away))

    @cached_property
    def _contrast(self) -> Array:
        return appearance.contrast(self.motion.looks)

    def _points(self, start: float, end: float) -> Array:
        track = self.track
        return interpolate(track.points, track.times[track.tracked], np.linspace(start, end, 12))
