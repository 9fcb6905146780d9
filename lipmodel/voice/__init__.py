"""What lips cannot tell: whether the voice was on, how strong, and how high.

See docs/contributor/voice.md.

Sound is a float32 array of SAMPLE_RATE samples a second, whose time 0 is the first picture's.
"""

from lipmodel.voice.curves import Curves, PitchRange, measure, warm_up
from lipmodel.voice.finding import Finding, find
from lipmodel.voice.hearing import Speech
from lipmodel.voice.sound import SAMPLE_RATE, dub, from_pieces, read, to_wav
from lipmodel.voice.timing import in_step, of_takes

__all__ = [
    "SAMPLE_RATE",
    "Curves",
    "Finding",
    "PitchRange",
    "Speech",
    "dub",
    "find",
    "from_pieces",
    "in_step",
    "measure",
    "of_takes",
    "read",
    "to_wav",
    "warm_up",
]
