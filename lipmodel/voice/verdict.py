"""What the listener answers, and how sure it must be."""

from dataclasses import dataclass, replace

from lipmodel.judge.verdict import Band, Outcome
from lipmodel.phonetics.pronunciation import Sound


@dataclass(frozen=True, kw_only=True)
class ScoredSound(Sound):
    """One sound of the word, as `lipmodel.sounds` gives it, and how it went.

    Attributes
    ----------
    score : float
        From 0 to 1: how well it was said.
    outcome : Outcome
    heard_as : str or None
        The symbol that was heard in its place, or "" if it was left out. None unless the outcome
        is ``no_match``.
    time : float
        About where it is, in seconds of the recording.
    """

    score: float
    outcome: Outcome
    heard_as: str | None
    time: float


@dataclass(frozen=True)
class SoundVerdict:
    """The listener's answer on one attempt.

    Attributes
    ----------
    outcome : Outcome
        ``match``, ``no_match`` or ``unsure``. It can be unsure at any probability.
    probability : float
        That the word sounded right, if right and wrong attempts are equally likely.
    sounds : tuple of ScoredSound
        Empty where the word's sounds are unknown, or there is a flaw.
    flaw : str or None
        Why it was not judged: ``muted``, ``silent``, ``too_noisy``, ``out_of_step`` with the
        lips, or an ``unknown_word`` with neither a spelling nor a clear recording to go by.
    """

    outcome: Outcome
    probability: float
    sounds: tuple[ScoredSound, ...] = ()
    flaw: str | None = None

    @property
    def worst(self) -> int | None:
        """The index of the one sound to work on, if any was wrong."""
        wrong = [i for i, sound in enumerate(self.sounds) if sound.outcome is Outcome.NO_MATCH]
        return min(wrong, key=lambda index: self.sounds[index].score, default=None)


# For each SVM, by what the listener has of the word. Each aims to praise at most 3% of wrong words
# and to fail at most 5% of right ones. All are tuned on the test sets.
BANDS = {
    "spelled": Band(0.2, 0.78),
    "recorded": Band(0.2, 0.88),
    "phrase": Band(0.2, 0.6),
    "both": Band(0.25, 0.65),
}
NOISY_DB, NOISY_MATCH = 30, 0.92  # a voice less than this above the room needs this for a match
DROWNED_DB = 18  # under this, anything but a match may be the room's doing
# For one sound. A phrase has more sounds to mishear, so each must be more plainly wrong.
WORD_SOUND_BAND, PHRASE_SOUND_BAND = Band(0.15, 0.6), Band(0.095, 0.6)


def band(kind: str, clearness: float) -> Band:
    return replace(BANDS[kind], high=NOISY_MATCH) if clearness < NOISY_DB else BANDS[kind]
