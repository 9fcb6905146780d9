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
    kind: HintKind
    start: float  # seconds in the attempt's recording
    end: float
    reference_start: float  # seconds in the nearest reference's recording
    reference_end: float
    position: Position  # in the word
    sound: int | None  # an index into `sounds(text, language)`
