from tutor.curriculum.models.activities import EXERCISES, Activity
from tutor.curriculum.models.assignments import Assignment
from tutor.curriculum.models.lessons import Lesson
from tutor.curriculum.models.pairs import Pair
from tutor.curriculum.models.references import PreparedTake, Reference, Speaker, Take, TakeSpeech
from tutor.curriculum.models.sound_signs import SoundSign
from tutor.curriculum.models.words import Word

__all__ = [
    "EXERCISES",
    "Activity",
    "Assignment",
    "Lesson",
    "Pair",
    "PreparedTake",
    "Reference",
    "SoundSign",
    "Speaker",
    "Take",
    "TakeSpeech",
    "Word",
]
