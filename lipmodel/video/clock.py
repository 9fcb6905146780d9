"""Times that go on rising when a camera's clock is set back."""

import math

SET_BACK_S = 0.25  # a smaller step back is a frame that came out of order; a guess
FRAME_S = 0.04  # what is assumed to have passed meanwhile


class Clock:
    def __init__(self) -> None:
        self._latest, self._offset = -math.inf, 0.0

    def steadied(self, time: float) -> float:
        if time + self._offset < self._latest - SET_BACK_S:
            self._offset = self._latest + FRAME_S - time
        self._latest = max(self._latest, time + self._offset)
        return time + self._offset
