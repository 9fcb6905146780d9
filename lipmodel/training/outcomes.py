"""The model card's main table: what the judge tells people whom it was not trained on.

One speaker's takes make a lesson, and each other speaker is a learner. Each attempt is offered as
the word that was said and as one other, so right and wrong attempts are equally many.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from lipmodel.judge.judge import Judge
from lipmodel.judge.verdict import Outcome, Verdict
from lipmodel.recording import Recording, Utterance
from lipmodel.training.corpus import CorpusClip

Recordings = dict[CorpusClip, Recording]
Row = dict[str, str | float]

GRID_INSTRUCTOR = "s4"  # a training speaker, because the test speakers have few takes of a word
GRID_POSITIONS = (0, 1, 4, 5)  # in a sentence; the others hold a preposition and a letter
MOST_INSTRUCTORS = 3  # of any other set, as the index lists them
MOST_ATTEMPTS = 5  # by one learner at one word
SHORT_LESSON = 3  # words


@dataclass(frozen=True)
class Setting:
    """What the judge is given."""

    title: str
    references: int  # of each word
    approved: int = 0  # of each word
    history: tuple[int, ...] = ()  # how many earlier attempts; one of these is drawn each time
    has_lesson: bool = True  # whether it has words besides the one asked for


SETTINGS = (
    Setting("one take", references=1, has_lesson=False),
    Setting("a lesson", references=5, history=(0, 3, 10, 10)),
    Setting("approved takes", references=5, approved=3, history=(0, 3, 10, 10)),
)


@dataclass(frozen=True)
class _Said:
    """One word of one clip."""

    text: str
    clip: CorpusClip
    position: int  # in the clip's sentence
    utterance: Utterance | None  # None if no face or no speech was found


def table(clips: Iterable[CorpusClip], recordings: Recordings) -> Iterator[Row]:
    """A row for each setting and each set that has the speakers and takes for it."""
    sets: dict[str, dict[str, list[_Said]]] = defaultdict(lambda: defaultdict(list))
    for clip in filter(is_used, clips):
        sets[clip.collection][clip.speaker] += _words_of(clip, recordings.get(clip))
    for setting in SETTINGS:
        for name, speakers in sets.items():
            if name == "grid" and setting.approved:
                continue  # too few takes are left to try
            title = f"Judging {name} with {setting.title}"
            verdicts = tqdm(_verdicts(setting, name, speakers), title, leave=False, disable=None)
            if found := list(verdicts):
                yield {"judge has": setting.title, "set": name} | _figures(found)


def is_used(clip: CorpusClip) -> bool:
    return not clip.is_for_training or clip.speaker == GRID_INSTRUCTOR


def _words_of(clip: CorpusClip, recording: Recording | None) -> Iterator[_Said]:
    for position, word in enumerate(clip.words):
        utterance = None
        if recording and (word.start is not None or recording.utterances):
            utterance = recording.cut(word.start, word.end)
        yield _Said(word.text, clip, position, utterance)


def _by_word(spoken: list[_Said]) -> dict[str, list[_Said]]:
    """A speaker's takes of each word that a lesson could hold, in a fixed random order."""
    words = defaultdict(list)
    for said in random.Random(0).sample(spoken, len(spoken)):
        if said.clip.collection != "grid" or said.position in GRID_POSITIONS:
            words[said.text].append(said)
    return dict(sorted(words.items()))


def _usable(spoken: Iterable[_Said]) -> list[Utterance]:
    return [said.utterance for said in spoken if said.utterance]


def _verdicts(
    setting: Setting, name: str, speakers: dict[str, list[_Said]]
) -> Iterator[tuple[bool, Verdict]]:
    """Whether each attempt was right, and its verdict."""
    rng = random.Random(0)
    instructors = [GRID_INSTRUCTOR] if name == "grid" else list(speakers)[:MOST_INSTRUCTORS]
    for instructor in instructors:
        taught = _by_word(speakers.get(instructor, []))
        for learner, spoken in speakers.items():
            if learner != instructor:
                yield from _practice(setting, taught, spoken, rng)


def _practice(
    setting: Setting, taught: dict[str, list[_Said]], spoken: list[_Said], rng: random.Random
) -> Iterator[tuple[bool, Verdict]]:
    """One learner's attempts at one instructor's lesson."""
    lesson = {word: _usable(takes[: setting.references]) for word, takes in taught.items()}
    own = _by_word(spoken)
    approved = {word: _usable(takes[: setting.approved]) for word, takes in own.items()}
    for said in (s for takes in own.values() for s in takes[setting.approved :][:MOST_ATTEMPTS]):
        # A wrong word comes from the same place in a sentence, so that timing gives nothing away.
        wrong = [w for w in taught if w != said.text and taught[w][0].position == said.position]
        if said.text not in lesson or not wrong:
            continue
        history = []
        if setting.history:
            earlier = [other for other in spoken if other.clip != said.clip]
            history = _usable(rng.sample(earlier, min(rng.choice(setting.history), len(earlier))))
        for asked in (said.text, rng.choice(wrong)):
            given = [({asked: lesson[asked]}, {asked: approved.get(asked, [])})]
            if setting.has_lesson:
                # The whole lesson, and a short one that lacks the wrong word that was said.
                others = [word for word in lesson if word not in (asked, said.text)]
                short = sorted([asked, *rng.sample(others, min(SHORT_LESSON - 1, len(others)))])
                given = [(lesson, approved), ({w: lesson[w] for w in short}, given[0][1])]
            for references, accepted in given:
                verdict = Verdict(Outcome.UNSURE, 0.0, 0)  # where there is nothing to compare
                if said.utterance and references[asked]:
                    judge = Judge(references, approved=accepted, history=history)
                    verdict = judge.verdict(said.utterance, asked)
                yield asked == said.text, verdict


def _figures(verdicts: list[tuple[bool, Verdict]]) -> Row:
    right = np.array([is_right for is_right, _ in verdicts])
    outcomes = np.array([verdict.outcome.value for _, verdict in verdicts])
    likelier = np.array([verdict.probability >= 0.5 for _, verdict in verdicts])
    flags = {
        "right praised": outcomes[right] == Outcome.MATCH.value,
        "right unsure": outcomes[right] == Outcome.UNSURE.value,
        "right failed": outcomes[right] == Outcome.NO_MATCH.value,
        "wrong praised": outcomes[~right] == Outcome.MATCH.value,
        "wrong unsure": outcomes[~right] == Outcome.UNSURE.value,
        "accuracy": likelier == right,
    }
    shares = {name: round(100 * float(some.mean()), 1) for name, some in flags.items()}
    return {**shares, "trials": len(verdicts)}
