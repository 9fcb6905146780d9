"""What a hint says."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Position = Literal["start", "middle", "end"]


class HintKind(StrEnum):
    """Most important first."""

    ENDING_MISSING = "ending_missing"
    CLOSE_LIPS = "close_lips"
    OPEN_WIDER = "open_wider"
    LIP_TO_TEETH = "lip_to_teeth"
    ROUND_LIPS = "round_lips"
    EXTRA_MOVEMENT = "extra_movement"
    SMALLER = "smaller"
    QUICKER = "quicker"

    @property
    def is_corrective(self) -> bool:
        """Whether it mends a wrong word. The others are for over-mouthing a word, right or not."""
        return self not in (HintKind.EXTRA_MOVEMENT, HintKind.SMALLER, HintKind.QUICKER)


@dataclass(frozen=True)
class Hint:
    """One thing to change in an attempt.

    Attributes
    ----------
    kind : HintKind
    start, end : float
        When the fault shows, in seconds of the attempt's recording.
    reference_start, reference_end : float
        When the nearest reference makes the shape, in seconds of its recording.
    position : {"start", "middle", "end"}
        Where in the word it is.
    sound : int or None
        Which sound it concerns, as an index into ``sounds(text, language)``.
    """

    kind: HintKind
    start: float
    end: float
    reference_start: float
    reference_end: float
    position: Position
    sound: int | None
