from tutor.practice.models.attempts import NOT_FILMED, Attempt, AttemptTrack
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
from tutor.practice.models.schedules import Schedule, State
from tutor.practice.models.sessions import Session
from tutor.practice.models.sounds import AttemptSound
from tutor.practice.models.success import Decision, counted_as, counts_as, sound_counts_as

__all__ = [
    "COUNTED_AS",
    "FLAW_NAMES",
    "NOT_FILMED",
    "Answer",
    "ApprovedTake",
    "Attempt",
    "AttemptSound",
    "AttemptTrack",
    "Decision",
    "Hint",
    "MatchedTake",
    "Outcome",
    "Question",
    "Result",
    "Round",
    "Ruling",
    "Run",
    "Schedule",
    "Session",
    "Sound",
    "SoundFlaw",
    "State",
    "Voice",
    "counted_as",
    "counts_as",
    "sound_counts_as",
]
