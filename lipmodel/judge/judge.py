"""Says whether an attempt's lips match a word's references."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from lipmodel import models
from lipmodel.errors import BadRequest
from lipmodel.judge import evidence, key_shapes, look_alikes, svm
from lipmodel.judge.comparison import SpokenPattern
from lipmodel.judge.verdict import APPROVED, LESSON, ONE_WORD, Outcome, Verdict
from lipmodel.recording import Utterance

Lesson = Mapping[str, Sequence[Utterance]]


class Judge:
    """Judge one learner's attempts at the words of one lesson. Building one costs nothing.

    Parameters
    ----------
    references : mapping of str to sequence of Utterance
        The lesson: each word's takes. Words are only labels, so they may be in any language.
    approved : mapping of str to sequence of Utterance, optional
        The learner's own takes that an instructor accepted.
    history : iterable of Utterance, optional
        The learner's other attempts, latest first, with their words unknown. Ten are used.

    Examples
    --------
    >>> judge = lipmodel.Judge({"hello": [take1, take2], "bye": [take3]})
    >>> judge.verdict(attempt, "hello").outcome
    <Outcome.MATCH: 'match'>
    """

    def __init__(
        self,
        references: Lesson,
        *,
        approved: Lesson | None = None,
        history: Iterable[Utterance] = (),
    ) -> None:
        self._references, self._approved = references, approved or {}
        self._history = list(history)[: evidence.MOST_HISTORY]

    def verdict(self, attempt: Utterance, word: str) -> Verdict:
        """Say whether the attempt's lips moved like the references of `word`.

        Parameters
        ----------
        attempt : Utterance
        word : str
            One of the lesson's words.

        Returns
        -------
        Verdict

        Raises
        ------
        LipModelError
            With the code ``bad_request``, if the lesson has no reference for `word`.
        """
        self._require(word)
        learner = object() if attempt.speaker is None else attempt.speaker

        def own(utterances: Iterable[Utterance]) -> list[SpokenPattern]:
            return [SpokenPattern(utterance.pattern, learner) for utterance in utterances]

        said = SpokenPattern(attempt.pattern, learner)
        found = evidence.gather(
            said,
            word,
            self._taught,
            {other: own(utterances) for other, utterances in self._approved.items()},
            look_alikes.other_words(said, own(self._history)),
            models.load("encoder"),
        )
        name = evidence.svm_name(found.values)
        probability = svm.probability(found.values, models.load("judge"), name)
        band = LESSON if found.has_rivals else ONE_WORD
        outcome = (APPROVED if self._approved.get(word) else band).outcome(probability)
        # A word can be right nearly all the way and still lack the one shape that makes it that
        # word. Where an instructor has accepted the learner's own way of saying it, that decides.
        takes = self._references[word]
        known = self._approved.get(word) or [takes[index] for index in found.order]
        doubt = outcome is Outcome.MATCH and (
            found.is_a_gesture or key_shapes.is_one_missing(attempt, known)
        )
        flaw = attempt.doubt(probability)
        if doubt or flaw:
            outcome = Outcome.UNSURE
        return Verdict(outcome, probability, found.order[0], flaw)

    def look_alikes(self, word: str) -> list[str]:
        """Find the lesson's other words that lips cannot tell from `word`.

        Returns
        -------
        list of str
            The most alike first.
        """
        self._require(word)
        return look_alikes.look_alikes(word, self._taught)

    def odd_takes(self, word: str) -> list[int]:
        """Find the references of `word` that are unlike its others.

        Returns
        -------
        list of int
            Indices into the word's references. Empty if it has fewer than three.
        """
        self._require(word)
        return look_alikes.odd_takes(word, self._taught)

    @cached_property
    def _taught(self) -> dict[str, list[SpokenPattern]]:
        return {
            word: [SpokenPattern(utterance.pattern, utterance.speaker) for utterance in utterances]
            for word, utterances in self._references.items()
        }

    def _require(self, word: str) -> None:
        if not self._references.get(word):
            raise BadRequest(f"The lesson has no reference for {word!r}.")
