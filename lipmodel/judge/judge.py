"""Says whether an attempt's lips match a word's references."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from lipmodel import models
from lipmodel.errors import BadRequest
from lipmodel.flaws import CLEAR_MATCH
from lipmodel.imagining.takes import sounds_of
from lipmodel.judge import evidence, imagined, look_alikes, parts, spelling
from lipmodel.judge.comparison import SpokenPattern
from lipmodel.judge.verdict import APPROVED, LESSON, ONE_WORD, Outcome, Verdict
from lipmodel.recording import Utterance

Lesson = Mapping[str, Sequence[Utterance]]
_BEST_LAST = (Outcome.NO_MATCH, Outcome.UNSURE, Outcome.MATCH)


class Judge:
    """Judge one learner's attempts at the words of one lesson. Building one costs nothing.

    Parameters
    ----------
    references : mapping of str to sequence of Utterance
        The lesson: each word's takes. The words may be in any language, or only labels. A word's
        takes from `imagine` are ignored once it has a filmed one.
    approved : mapping of str to sequence of Utterance, optional
        The learner's own takes that an instructor accepted.
    history : iterable of Utterance, optional
        The learner's other attempts, latest first, with their words unknown. Ten are used.
    language : str, optional
        The lesson's language tag. An English word's sounds are evidence too, provided that its
        references look like them. If no language is given, that test alone decides.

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
        language: str | None = None,
    ) -> None:
        self._language = language or "en"
        self._references, self._approved = references, approved or {}
        self._history = list(history)[: evidence.MOST_HISTORY]

    def verdict(self, attempt: Utterance, word: str) -> Verdict:
        """Say whether the attempt's lips moved like the references of `word`.

        If the word is said again, or one other word or a laugh follows it, it is judged alone.
        A word after another, a word that several follow and half a word never match.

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
        found = parts.find(attempt, self._taught[word])
        is_imagined = self._is_imagined(word)
        if found and is_imagined and not found.is_among_others:
            found = parts.with_its_breath(found, attempt)
        verdict = self._weigh(found.utterance if found else attempt, word)
        # Some part of any attempt is a little like an imagined word, so there it must match.
        is_alone = not is_imagined or verdict.outcome is Outcome.MATCH
        if found and is_alone and not found.is_among_others:
            verdict = replace(verdict, part=found.utterance)
        elif found:
            # The word may be in there, so all of it is not failed unless that part is too.
            part, verdict = verdict, self._weigh(attempt, word)
            is_open = found.is_among_others or verdict.outcome is Outcome.NO_MATCH
            if is_open and verdict.outcome is not part.outcome:
                verdict = replace(verdict, outcome=Outcome.UNSURE)
        verdict = replace(verdict, nearest_reference=self._used(word)[verdict.nearest_reference])
        if flaw := attempt.doubt(verdict.probability):
            return replace(verdict, outcome=Outcome.UNSURE, flaw=flaw)
        return verdict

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
        if self._is_imagined(word):
            return []
        return [self._used(word)[index] for index in look_alikes.odd_takes(word, self._taught)]

    def _weigh(self, attempt: Utterance, word: str) -> Verdict:
        """The verdict on all of `attempt`."""
        is_imagined = self._is_imagined(word)
        if is_imagined and not self._approved.get(word):
            return self._by_sounds(attempt, word)
        learner = object() if attempt.speaker is None else attempt.speaker

        def own(utterances: Iterable[Utterance]) -> list[SpokenPattern]:
            return [SpokenPattern(utterance.pattern, learner) for utterance in utterances]

        said = SpokenPattern(attempt.pattern, learner)
        approved = {other: own(utterances) for other, utterances in self._approved.items()}
        approved[word], agree = look_alikes.agreeing(word, approved)
        found = evidence.gather(
            said,
            word,
            # Beside a filmed word, an imagined one is no fair rival.
            {
                w: takes
                for w, takes in self._taught.items()
                if is_imagined or not self._is_imagined(w)
            },
            approved,
            look_alikes.other_words(said, own(self._history)),
            models.load("encoder"),
            lambda text: spelling.lip_shapes(text, self._language),
        )

        def by(name: str) -> Verdict:
            if is_imagined and name != "approved":
                return self._by_sounds(attempt, word)
            probability = found.probability(name, models.load("judge"))
            bands = APPROVED if name == "approved" else LESSON if found.has_rivals else ONE_WORD
            outcome = bands[found.is_long].outcome(probability)
            is_unclosed = found.lacks_a_closure and probability < CLEAR_MATCH
            if outcome is Outcome.MATCH and (found.stops_early or found.is_outdone or is_unclosed):
                outcome = Outcome.UNSURE  # only part of the word matched
            return Verdict(outcome, probability, found.order[0])

        # An approved take that no other bears out may be odd. It can speak for an attempt, but
        # cannot overrule the references against it.
        names = found.svms[: 2 if approved[word] and not agree else 1]
        return max(map(by, names), key=lambda v: (_BEST_LAST.index(v.outcome), v.probability))

    def _by_sounds(self, attempt: Utterance, word: str) -> Verdict:
        return imagined.verdict(attempt, sounds_of(self._references[word][0]))

    @cached_property
    def _taught(self) -> dict[str, list[SpokenPattern]]:
        return {
            word: [SpokenPattern(takes[i].pattern, takes[i].speaker) for i in self._used(word)]
            for word, takes in self._references.items()
        }

    def _is_imagined(self, word: str) -> bool:
        return all(take.is_imagined for take in self._references[word])

    def _used(self, word: str) -> list[int]:
        """Which of the word's references count: the filmed ones, if there are any."""
        takes = self._references[word]
        return [i for i, take in enumerate(takes) if not take.is_imagined] or [*range(len(takes))]

    def _require(self, word: str) -> None:
        if not self._references.get(word):
            raise BadRequest(f"The lesson has no reference for {word!r}.")
