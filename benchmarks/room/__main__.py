"""Measures the lip verdict on right attempts that meet the accidents of a real room."""

import argparse
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import lipmodel
from benchmarks.room import trials
from benchmarks.room.scenes import ROWS
from benchmarks.room.trials import Trial
from lipmodel import Recording
from lipmodel.models import TRACKING_REVISION
from lipmodel.training import corpus


@dataclass(frozen=True)
class Result:
    is_live: bool
    right: str  # the outcome for the word that was said
    wrong: str  # and for another word of the lesson
    cause: str | None  # the flaw, or why the take was refused


def judged(trial: Trial, recording: Recording | str) -> Result:
    if isinstance(recording, str):
        return Result(trial.is_live, "refused", "refused", recording)
    try:
        attempt = recording.cut()
    except lipmodel.LipModelError as error:
        return judged(trial, error.code)
    judge = lipmodel.Judge(trial.lesson)
    right, wrong = (judge.verdict(attempt, word) for word in (trial.word, trial.wrong_word))
    return Result(trial.is_live, right.outcome, wrong.outcome, right.flaw)


def report(rows: dict[str, list[Result]]) -> None:
    """A Markdown table of percentages."""
    print("| Row | Takes | Praised | of files, live | Failed | Wrong word praised | Causes given |")
    print("|---" * 7 + "|")
    for name, results in rows.items():
        praised, failed, wrongly, live = np.array(
            [
                (r.right == "match", r.right == "no_match", r.wrong == "match", r.is_live)
                for r in results
            ]
        ).T
        causes = Counter(result.cause for result in results if result.cause).most_common()
        cells = [
            name.replace("_", " "),
            str(len(results)),
            f"{100 * praised.mean():.0f}",
            f"{100 * praised[~live].mean():.0f}, {100 * praised[live].mean():.0f}",
            f"{100 * failed.mean():.0f}",
            f"{100 * wrongly.mean():.0f}",
            ", ".join(f"`{cause}` {100 * count / len(results):.0f}" for cause, count in causes),
        ]
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench room", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"default: all of {', '.join(ROWS)}")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--cache", type=Path, default=user_cache_path("lipmodel"))
    parser.add_argument("--takes", type=int, default=12, help="from each set")
    parser.add_argument("--tuning", action="store_true", help="use GRID's training speakers")
    parser.add_argument("--afresh", action="store_true", help="track the spoiled takes again")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"There is no row {unknown.pop()}.")
    try:
        clips = corpus.read(arguments.corpus)
    except lipmodel.LipModelError as error:
        parser.error(str(error))
    clips = [clip for clip in clips if clip.is_for_training == arguments.tuning]
    recordings = corpus.recordings(clips, arguments.cache)
    rows: dict[str, list[Result]] = {name: [] for name in arguments.rows or ROWS}
    folders = {name: arguments.cache / f"room-{TRACKING_REVISION}" / name for name in rows}
    for folder in folders.values():
        if arguments.afresh and folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        chosen = list(trials.trials(recordings, arguments.takes, tuning=arguments.tuning))
        for trial in tqdm(chosen, "Attempts", disable=None):
            for name, results in rows.items():
                recording = trials.spoiled(trial, ROWS[name], recordings, folders[name])
                results.append(judged(trial, recording))
    report(rows)


if __name__ == "__main__":
    main()
