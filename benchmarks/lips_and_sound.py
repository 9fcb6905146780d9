"""Both verdicts on the same real attempts, and what a learner's own lip references add.

scripts/bench lips_and_sound [CORPUS]

An attempt succeeds if its sound matches and its lips do not clearly fail. `javanese` sentences are
whole takes, whose sound must also be in step with the lips. GRID's words are cut from sentences and
given a pause either side, so that check cannot be made on them.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

import lipmodel
from lipmodel.training import corpus, outcomes
from lipmodel.voice import SAMPLE_RATE

REFERENCES, OWN = 5, 3
FIRM = 0.9  # the sound's probability from which the app keeps a take as a lip reference
RNG = np.random.default_rng(0)


@dataclass(frozen=True, eq=False)
class Take:
    text: str
    position: int
    lips: lipmodel.Utterance
    sound: lipmodel.Speech
    is_whole: bool


Takes = dict[str, list[Take]]


def takes_of(clip: corpus.CorpusClip, recording: lipmodel.Recording) -> Iterator[Take]:
    said = lipmodel.hear(clip.path)
    for position, word in enumerate(clip.words):
        if word.start is None and recording.utterances:
            yield Take(word.text, position, recording.cut(), said, True)
        elif word.start is not None and position in outcomes.GRID_POSITIONS:
            alone = np.pad(said.cut(word.start, word.end).samples, SAMPLE_RATE // 2)
            sound = lipmodel.Speech(alone + RNG.normal(0, alone.std() / 200, len(alone)))
            yield Take(word.text, position, recording.cut(word.start, word.end), sound, False)


def verdicts(take: Take, asked: str, lesson: Takes, language: str, own: Takes) -> tuple:
    def lips(words: Takes) -> dict:
        return {text: [take.lips for take in takes] for text, takes in words.items()}

    sounds = {text: [take.sound for take in takes] for text, takes in lesson.items()}
    listener = lipmodel.Listener(sounds, language=language)
    return (
        lipmodel.Judge(lips(lesson), approved=lips(own)).verdict(take.lips, asked),
        listener.verdict(take.sound, asked, lips=take.lips if take.is_whole else None),
    )


def succeeds(lips: lipmodel.Verdict, sound: lipmodel.SoundVerdict) -> bool:
    return sound.outcome == "match" and lips.outcome != "no_match"


def offers(spoken: Takes, lesson: Takes, first: int = 0) -> Iterator[tuple[Take, str]]:
    """Each take as its own word, and as another from the same place in a sentence."""
    rng = random.Random(0)
    for take in (t for text in sorted(spoken.keys() & lesson.keys()) for t in spoken[text][first:]):
        wrong = [w for w in lesson if w != take.text and lesson[w][0].position == take.position]
        yield from ((take, take.text), (take, rng.choice(wrong)))


def practised(spoken: Takes, lesson: Takes, language: str) -> Takes:
    """The own references left by the first takes, each offered as its word and as a wrong one."""
    own: Takes = defaultdict(list)
    for take, asked in offers({text: takes[:OWN] for text, takes in spoken.items()}, lesson):
        lips, sound = verdicts(take, asked, lesson, language, own)
        if succeeds(lips, sound) and sound.probability >= FIRM and not lips.flaw:
            own[asked].append(take)
    return own


def percent(flags: list) -> str:
    return f"{100 * np.mean(flags):.1f}"


def own_references(pairs: list[tuple[Takes, Takes]], language: str) -> None:
    rows, kept = defaultdict(list), []
    for lesson, spoken in pairs:
        automatic = practised(spoken, lesson, language)
        kept += [take.text == text for text, takes in automatic.items() for take in takes]
        approved = {text: takes[:OWN] for text, takes in spoken.items()}
        for name, own in {"none": {}, "kept by sound": automatic, "approved": approved}.items():
            for take, asked in offers(spoken, lesson, OWN):
                lips, sound = verdicts(take, asked, lesson, language, own)
                rows[name].append((take.text == asked, lips, succeeds(lips, sound)))
    print(f"  Own references kept: {sum(kept)} right, {len(kept) - sum(kept)} wrong")
    for name, found in rows.items():
        print(
            f"  Own references {name}: lips' accuracy",
            percent([(lips.probability >= 0.5) == right for right, lips, _ in found]),
            "praised",
            percent([lips.outcome == "match" for right, lips, _ in found if right]),
            "wrong praised",
            percent([lips.outcome == "match" for right, lips, _ in found if not right]),
            "right succeed",
            percent([success for right, _, success in found if right]),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    clips = [clip for clip in corpus.read(parser.parse_args().corpus) if outcomes.is_used(clip)]
    sets = (("javanese", "jv", ("a01", "a02")), ("grid", "en", (outcomes.GRID_INSTRUCTOR,)))
    for name, language, instructors in sets:
        chosen = corpus.at_most([clip for clip in clips if clip.collection == name], 60)
        speakers: dict[str, Takes] = defaultdict(lambda: defaultdict(list))
        for clip, recording in corpus.recordings(chosen, user_cache_path("lipmodel")).items():
            for take in takes_of(clip, recording):
                speakers[clip.speaker][take.text].append(take)
        pairs = [
            ({text: takes[:REFERENCES] for text, takes in speakers[instructor].items()}, spoken)
            for instructor in instructors
            for learner, spoken in speakers.items()
            if learner != instructor
        ]
        found = defaultdict(list)
        for lesson, spoken in pairs:
            for take, asked in offers(spoken, lesson):
                found[take.text == asked].append(verdicts(take, asked, lesson, language, {}))
        for right, both in found.items():
            print(
                f"{name}, {len(both)} {'right' if right else 'wrong'} attempts: succeed",
                percent([succeeds(*each) for each in both]),
                "sound matches",
                percent([sound.outcome == "match" for _, sound in both]),
                "lips fail",
                percent([lips.outcome == "no_match" for lips, _ in both]),
            )
        if name == "javanese":
            own_references(pairs, language)


if __name__ == "__main__":
    main()
