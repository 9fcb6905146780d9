from tutor.curriculum.models.assignments import Assignment
from tutor.curriculum.models.lessons import Lesson
from tutor.curriculum.models.references import Reference, Speaker, Take, TakeSpeech
from tutor.curriculum.models.words import Word

__all__ = ["Assignment", "Lesson", "Reference", "Speaker", "Take", "TakeSpeech", "Word"]
