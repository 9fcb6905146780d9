"""What passes between the app and its workers."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self, TypeVar

T = TypeVar("T")

StoredCurves = dict[str, Any]  # a voice's loudness and pitch, as JSON
Pictures = list[tuple[float, bytes]]  # a live take's JPEGs, each with its capture time
Pieces = list[tuple[float, bytes]]  # its sound in 16-bit samples, each with its capture time
Span = tuple[float, float]  # from and to, in seconds


# In place of an attempt's flaw: every reference of its word has one.
POOR_EXAMPLE = "poor_example"
# Or the word has none: it was not filmed, and cannot be imagined.
NO_EXAMPLE = "no_example"


class Unusable(Exception):
    """A video that could not be analysed.

    `code` is one of lipmodel's, or "too_slow" or "crashed". `detail` names the cause in English.
    """

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail


@dataclass(frozen=True)
class Clip:
    """One stored utterance: a stretch of a track, in seconds."""

    track: bytes
    start: float
    end: float
    speaker: str
    is_prepared: bool = (
        False  # `track` is from `api.prepare_takes`; the times are still the whole's
    )

    @classmethod
    def of(cls, track: bytes | memoryview, start: float, end: float, *, speaker: object) -> Self:
        """From stored values. `speaker` is any id that all of one person's clips share."""
        return cls(bytes(track), start, end, str(speaker))


@dataclass(frozen=True)
class SoundClip:
    """The stored sound of one take. Its `key` changes whenever the sound does."""

    key: str
    data: bytes  # from `TakeSound`, or a whole video
    in_video: Span | None = None  # when the lips move, if it is a video


@dataclass(frozen=True)
class Briefing:
    """All that the judge is told, apart from the attempt. Words are keyed by their text."""

    word: str
    speaker: str
    references: dict[str, list[Clip]]  # the whole lesson's
    approved: dict[str, list[Clip]]  # the learner's own takes that an instructor ruled right
    history: list[Clip]  # the learner's latest attempts, of any word
    language: str = ""
    lesson_version: str = ""  # changes whenever `references` does
    # The learner's own takes whose sound firmly matched. They are a standard for lips alone.
    matched: dict[str, list[Clip]] = field(default_factory=dict)
    history_words: list[str] = field(default_factory=list)  # what each of `history` was meant as
    listens: bool = False  # whether the microphone is on for this learner
    judges_sound: bool = False  # and the word must sound right too
    sounds: dict[str, list[SoundClip]] = field(default_factory=dict)  # of the word and its rivals
    approved_sounds: list[SoundClip] = field(default_factory=list)  # of the word, latest first
    partner: str = ""  # the other word of a pair, as which the take is judged too
    given: dict[str, str] = field(default_factory=dict)  # `Word.spoken`, where it is not the text
    lesson: str = ""  # its id, under which a worker keeps `references`

    def spoken(self, text: str) -> str:
        """The word as lipmodel is to be told it: with the instructor's sounds, if it has any."""
        return self.given.get(text, text)

    def by_spoken(self, by_text: dict[str, T]) -> dict[str, T]:
        return {self.spoken(text): value for text, value in by_text.items()}


@dataclass(frozen=True)
class Hinted:
    """A hint, with its moment in seconds of the attempt."""

    kind: str
    start: float
    end: float
    place: str  # in the word: "start", "middle" or "end"
    sound_index: int | None


@dataclass(frozen=True)
class Asked:
    """What an attempt's hints asked for: each kind, with its moment in seconds of the attempt."""

    word: str
    language: str
    hints: dict[str, float]


@dataclass(frozen=True)
class HeardSound:
    """How one sound of the word went. See `lipmodel.ScoredSound`."""

    symbol: str
    place: str  # in its word: "start", "middle" or "end"
    outcome: str
    score: float
    heard_as: str | None
    time: float


@dataclass(frozen=True)
class Listened:
    """Whether the voice was on; then the sound's verdict, or the flaw that prevented one."""

    finding: str
    curves: StoredCurves
    outcome: str = "not_checked"
    probability: float | None = None
    flaw: str = ""
    sounds: tuple[HeardSound, ...] = ()
    partner_outcome: str = "not_checked"


@dataclass(frozen=True)
class Judged:
    """A verdict and its hints, with the lip track and the utterance's times in it."""

    outcome: str
    probability: float
    track: bytes
    start: float
    end: float
    duration: float
    model_version: str
    flaw: str = ""
    looked_like: str = ""  # another word of the lesson
    partner_outcome: str = "unsure"
    hints: tuple[Hinted, ...] = ()
    listened: Listened | None = None  # None if there was no sound, or none was wanted


class Phase(StrEnum):
    """The states of a live take, in order. The page is told of each change."""

    QUEUED = "queued"  # the server is busy; this may also be said between any two later phases
    OPEN = "open"  # a worker is ready, and filming may start
    WAITING = "waiting"  # pictures are arriving, and the lips have not yet rested
    READY = "ready"  # the lips are at rest, so the word may begin
    SPEAKING = "speaking"
    ENDED = "ended"


@dataclass(frozen=True)
class Progress:
    """Where a live take stands. Times are capture times."""

    phase: Phase = Phase.WAITING
    kept: tuple[float, float] = (0.0, 0.0)  # the first and last pictures of its recording
    latest: float = 0.0  # the last picture that the worker looked at
    is_closing: bool = False  # the recording is whole, unless the lips move again


@dataclass(frozen=True)
class Prepared:
    """A reference, ready to store. `opening` is the curve on its timeline, from 0 to 100."""

    track: bytes
    duration: float
    takes: list[tuple[float, float]]
    opening: list[int]
    model_version: str
    voice: StoredCurves | None = None


@dataclass(frozen=True)
class TakeSound:
    """A reference take's sound, ready to store. `data` holds the sound itself."""

    data: bytes
    outline: bytes  # for `api.sounding_like`


@dataclass(frozen=True)
class Checked:
    """One word of a lesson. `warnings` has a list of codes for each of its takes."""

    warnings: list[list[str]]
    look_alikes: list[str]
    visibility: float
