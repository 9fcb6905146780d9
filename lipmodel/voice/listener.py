"""Says whether an attempt sounded like its word, and how each of its sounds went."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lipmodel import models
from lipmodel.errors import BadRequest
from lipmodel.judge import svm
from lipmodel.judge.verdict import Outcome
from lipmodel.phonetics import pronunciation
from lipmodel.recording import Utterance
from lipmodel.voice import each_sound, encoder, recorded, spelled, timing
from lipmodel.voice.decoding import Decoding
from lipmodel.voice.hearing import Speech
from lipmodel.voice.spelled import Spelling
from lipmodel.voice.verdict import DROWNED_DB, SoundVerdict, band

Lesson = Mapping[str, Sequence[Speech]]
MOST_APPROVED = 5  # a guess
# Some sound of a long phrase is always misheard, so with no spelling it is judged as a whole.
PHRASE_STEPS = 50  # a guess: a second of speech
PHRASE_FEATURES = ("distance", "over_backwards", "shortfall_a_sound", "lead")
ACCENT_TAKES = 2  # a guess: the vowels in so many of the word's takes are right too
MOST_CLEARNESS_DB = 35  # a guess: a quieter room helps no more


class Listener:
    """Judge the sound of one learner's attempts at the words of one lesson.

    Building one costs nothing. A verdict needs the speech model: see `liptutor fetch-models`.

    Parameters
    ----------
    references : mapping of str to sequence of Speech
        The lesson: each word's takes. An English word in the dictionary needs none.
    language : str, optional
        A tag such as "en" or "en-US". In American, Canadian and Irish English an r after a vowel
        must be said.
    approved : mapping of str to sequence of Speech, optional
        The learner's own takes that an instructor accepted, latest first. What they sound like is
        right for this learner.

    Examples
    --------
    >>> listener = lipmodel.Listener({"pat": [take], "bat": []}, language="en")
    >>> verdict = listener.verdict(lipmodel.hear("bat.webm"), "pat")
    >>> verdict.outcome, verdict.sounds[verdict.worst].heard_as
    (<Outcome.NO_MATCH: 'no_match'>, 'B')
    """

    def __init__(
        self, references: Lesson, *, language: str | None = None, approved: Lesson | None = None
    ) -> None:
        self._references, self._language, self._approved = references, language, approved or {}

    def can_check(self, word: str) -> bool:
        """Whether it knows how `word` sounds, from its spelling or from a clear take."""
        return bool(pronunciation.ways_of_words(word, self._language) or self._takes(word))

    def verdict(self, said: Speech, word: str, *, lips: Utterance | None = None) -> SoundVerdict:
        """Say whether `said` sounded like `word`.

        Parameters
        ----------
        said : Speech
        word : str
            One of the lesson's words.
        lips : Utterance, optional
            The speaker's lips in the same recording. Only sound that goes with them is judged.

        Returns
        -------
        SoundVerdict

        Raises
        ------
        LipModelError
            With the code ``bad_request`` if the lesson lacks `word`, or ``model_missing``.
        """
        if word not in self._references:
            raise BadRequest(f"The lesson has no word {word!r}.")
        if not self.can_check(word):
            return SoundVerdict(Outcome.UNSURE, 0.0, flaw="unknown_word")
        said = timing.around(said, lips) if lips else said
        flaw = said.flaw or (None if not lips or timing.in_step(said, lips) else "out_of_step")
        if flaw:
            return SoundVerdict(Outcome.UNSURE, 0.0, flaw=str(flaw))
        spelling = Spelling.of_text(word, self._language)
        if spelling:
            spelling = spelling.accepting(_clear(self._approved.get(word, ()))[:MOST_APPROVED])
        takes = self._takes(word)
        rivals = [self._takes(other) for other in self._references if takes and other != word]
        found = gather(said, spelling, takes, rivals)
        probability = svm.probability(found.values, models.load("listener"), found.kind)
        outcome = band(found.kind, said.clearness).outcome(probability)
        if outcome is not Outcome.MATCH and said.clearness < DROWNED_DB:
            return SoundVerdict(Outcome.UNSURE, probability, flaw="too_noisy")
        is_lone = not takes and len(pronunciation.sounds(word, self._language) or ()) == 1
        if (
            outcome is not Outcome.MATCH and is_lone
        ):  # it learned from words, and fails clear sounds
            return SoundVerdict(Outcome.UNSURE, probability)
        if not found.spelling or not found.decoding:
            return SoundVerdict(outcome, probability)
        sounds = each_sound.scored(
            pronunciation.sounds(word, self._language) or (),
            found.spelling,
            found.decoding,
            said.span.start,
            is_wrong=outcome is Outcome.NO_MATCH and not found.spelling.words.any(),
        )
        if outcome is Outcome.MATCH and any(s.outcome is Outcome.NO_MATCH for s in sounds):
            outcome = Outcome.UNSURE
        return SoundVerdict(outcome, probability, sounds)

    def _takes(self, word: str) -> list[Speech]:
        return _clear([*self._references.get(word, ()), *self._approved.get(word, ())])


def warm_up() -> None:
    """Load the listener's models now. Raises ModelMissing or BadModel."""
    encoder.shipped()
    for name in ("listener", "timing"):
        models.load(name)


@dataclass(frozen=True)
class SoundEvidence:
    kind: str  # which SVM takes it: a key of `verdict.BANDS`
    values: dict[str, float]
    spelling: Spelling | None  # with the accent of the word's takes
    decoding: Decoding | None


def gather(
    said: Speech,
    spelling: Spelling | None,
    takes: Sequence[Speech],
    rivals: Sequence[Sequence[Speech]],
) -> SoundEvidence:
    """The evidence that `said` is the word with this spelling, these takes, or both."""
    values, decoding = {"clearness": min(said.clearness, MOST_CLEARNESS_DB)}, None
    if spelling:
        spelling = spelling.accepting(takes[:ACCENT_TAKES], only_vowels=True)
        decoding = spelling.decode(said)
        values |= spelled.evidence(spelling, decoding)
    if takes:
        values |= recorded.evidence(said, takes, rivals)
    kind = "both" if spelling and takes else "spelled" if spelling else "recorded"
    if kind == "recorded" and values["steps"] > math.log(PHRASE_STEPS):
        kind, values = "phrase", {name: values[name] for name in PHRASE_FEATURES}
    return SoundEvidence(kind, values, spelling, decoding)


def _clear(takes: Sequence[Speech]) -> list[Speech]:
    return [take for take in takes if take.flaw is None]
