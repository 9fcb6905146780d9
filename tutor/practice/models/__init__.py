from tutor.practice.models.attempts import Attempt, AttemptTrack
from tutor.practice.models.exercises import Answer, Question, Round
from tutor.practice.models.hints import Hint
from tutor.practice.models.matched_takes import MatchedTake
from tutor.practice.models.results import (
    COUNTED_AS,
    FLAW_NAMES,
    Outcome,
    Result,
    Sound,
    SoundFlaw,
    Voice,
)
from tutor.practice.models.rulings import ApprovedTake, Ruling
from tutor.practice.models.runs import Run
from tutor.practice.models.schedules import Schedule
from tutor.practice.models.sounds import AttemptSound

__all__ = [
    "COUNTED_AS",
    "FLAW_NAMES",
    "Answer",
    "ApprovedTake",
    "Attempt",
    "AttemptSound",
    "AttemptTrack",
    "Hint",
    "MatchedTake",
    "Outcome",
    "Question",
    "Result",
    "Round",
    "Ruling",
    "Run",
    "Schedule",
    "Sound",
    "SoundFlaw",
    "Voice",
]
