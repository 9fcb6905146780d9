"""Measures the hints on real lip tracks, with the judge's own outcome.

See docs/contributor/hints.md.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import lipmodel
from benchmarks import hint_trials
from benchmarks.hint_trials import TEACHERS, Trial
from lipmodel import HintKind, Outcome
from lipmodel.training import corpus

PAIRS = "minimal-pairs"


@dataclass(frozen=True)
class Result:
    group: str
    fault: HintKind | None
    matched: bool
    kinds: list[HintKind]
    if_unsure: list[HintKind]  # what the rules find when no match silences them
    seconds: float  # NaN where there was no utterance to give hints on

    @property
    def found(self) -> bool:
        return self.fault in self.kinds

    @property
    def found_if_unsure(self) -> bool:
        return self.fault in self.if_unsure

    @property
    def corrected(self) -> bool:
        return any(kind.is_corrective for kind in self.kinds)


def run(trial: Trial) -> Result:
    """What the app would tell the learner."""
    if trial.attempt is None:
        return Result(trial.group, trial.fault, False, [], [], np.nan)
    verdict = lipmodel.Judge(trial.lesson, language=trial.language).verdict(
        trial.attempt, trial.word
    )
    references = trial.lesson[trial.word]
    hints = partial(
        lipmodel.hints,
        trial.attempt,
        references,
        verdict,
        text=trial.word,
        language=trial.language,
        earlier=trial.earlier,
    )
    began = time.perf_counter()
    kinds = [hint.kind for hint in hints()]
    seconds = time.perf_counter() - began
    matched = verdict.outcome == Outcome.MATCH
    if_unsure = [hint.kind for hint in hints(outcome=Outcome.UNSURE)] if matched else kinds
    return Result(trial.group, trial.fault, matched, kinds, if_unsure, seconds)


def mistaken(trial: Trial) -> bool | None:
    """Offer a right attempt as another word: whether the word then named was said."""
    assert trial.attempt
    words, judge = sorted(trial.lesson), lipmodel.Judge(trial.lesson, language=trial.language)
    asked = words[words.index(trial.word) - len(words) // 2]
    if judge.verdict(trial.attempt, asked).outcome != Outcome.NO_MATCH:
        return None
    named = lipmodel.looked_like(trial.attempt, asked, trial.lesson, judge)
    return None if named is None else named == trial.word


def _share(flags: Iterable[bool]) -> str:
    values = list(flags)
    return f"{100 * np.mean(values):.0f} ({len(values)})" if values else "-"


def report(results: list[Result]) -> None:
    """Markdown tables of percentages, each with its number of trials."""
    others = [result for result in results if result.group != PAIRS]
    groups = list(dict.fromkeys(result.group for result in others))

    def heading(title: str, columns: list[str]) -> None:
        print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")

    def row(name: str, some: list[Result], flag: Callable[[Result], bool]) -> None:
        cells = [_share(flag(r) for r in some if r.group == group) for group in groups]
        print(f"| {name} | {' | '.join(cells)} | {_share(map(flag, some))} |")

    faulty = [result for result in others if result.fault]
    wrong = [r for r in faulty if r.fault and r.fault.is_corrective]
    right = [result for result in others if not result.fault]
    corrective = [kind for kind in HintKind if kind.is_corrective]

    heading("Fault gets its hint", [*groups, "all"])
    for kind in HintKind:
        row(kind, [r for r in faulty if r.fault is kind], lambda r: r.found)
    row("every fault", faulty, lambda r: r.found)
    row("corrective fault judged a match", wrong, lambda r: r.matched)
    unclosed = [r for r in faulty if r.fault is HintKind.CLOSE_LIPS]
    row("close_lips fault judged a match", unclosed, lambda r: r.matched)
    mumbled = [r for r in faulty if r.fault is HintKind.OPEN_WIDER]
    row("open_wider fault taken for no movement", mumbled, lambda r: bool(np.isnan(r.seconds)))
    row("only other corrective hints", faulty, lambda r: r.corrected and not r.found)

    heading("Right attempt gets", [*groups, "all"])
    for kind in HintKind:
        row(kind, right, lambda r: kind in r.kinds)  # noqa: B023 (called at once)
    row("any corrective hint", right, lambda r: r.corrected)
    row("any hint", right, lambda r: bool(r.kinds))

    heading("If every match were unsure", [*groups, "all"])
    for kind in corrective:
        row(f"{kind} found", [r for r in wrong if r.fault is kind], lambda r: r.found_if_unsure)
    row("every fault found", faulty, lambda r: r.found_if_unsure)
    for kind in corrective:
        row(f"right attempt gets {kind}", right, lambda r: kind in r.if_unsure)  # noqa: B023
    row("right attempt is corrected", right, lambda r: bool({*corrective} & {*r.if_unsure}))

    heading("d- and g-words offered as", ["get the hint", "judged a match", "if unsure"])
    for name, kind in (("b-words", HintKind.CLOSE_LIPS), ("f-words", HintKind.LIP_TO_TEETH)):
        some = [r for r in results if r.group == PAIRS and r.fault is kind]
        flags = (
            [r.found for r in some],
            [r.matched for r in some],
            [r.found_if_unsure for r in some],
        )
        print(f"| {name} | {' | '.join(map(_share, flags))} |")
    median, slow = 1000 * np.nanquantile([result.seconds for result in results], [0.5, 0.95])
    print(f"\nHints took {median:.1f} ms at the median and {slow:.1f} ms at the 95th percentile.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench hints", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--cache", type=Path, default=user_cache_path("lipmodel"))
    parser.add_argument(
        "--tuning", action="store_true", help="take GRID's training speakers as the learners"
    )
    parser.add_argument(
        "--strangers", action="store_true", help="give the hints none of the earlier attempts"
    )
    arguments = parser.parse_args()
    try:
        clips = corpus.read(arguments.corpus)
    except lipmodel.LipModelError as error:
        parser.error(str(error))
    learners = {clip.speaker for clip in clips if clip.is_for_training == arguments.tuning}
    learners -= set(TEACHERS["grid words"])
    recordings = corpus.recordings(clips, arguments.cache)
    trials = chain(
        *(hint_trials.by_other_people(recordings, group, learners) for group in TEACHERS),
        [] if arguments.tuning else hint_trials.minimal_pairs(recordings),
    )
    results, named = [], []
    with threadpool_limits(1):
        for trial in tqdm(trials, "Trials", disable=None):
            results.append(run(replace(trial, earlier=()) if arguments.strangers else trial))
            if trial.attempt and not trial.fault and len(trial.lesson) > 1:
                named.append(mistaken(trial))
    if not results:
        parser.error("The corpus has none of the sets that this benchmark uses.")
    report(results)
    rightly, wrongly = (_share(each is flag for each in named) for flag in (True, False))
    print(f"Another word of the lesson is named rightly in {rightly} and wrongly in {wrongly}.")


if __name__ == "__main__":
    main()
