"""The `lipmodel` command."""

import argparse
import contextlib
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from tqdm import tqdm

import lipmodel
from lipmodel.errors import (
    LipModelError,
    ModelMissing,
    NoLipMovement,
    OverLimit,
    explaining_imports,
)

_SAID = {
    "lips": {
        "match": "The lips matched",
        "no_match": "The lips did not match",
        "unsure": "Not sure",
    },
    "sound": {
        "match": "The sound matched",
        "no_match": "The sound did not match",
        "unsure": "Not sure of the sound",
    },
}


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Say which file a failure concerns."""
    try:
        yield
    except LipModelError as error:
        raise type(error)(f"{path}: {error}") from error


@contextlib.contextmanager
def _progress(path: Path) -> Iterator["lipmodel.video.Progress"]:
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(
        desc=path.name, total=1, bar_format=layout, delay=1, leave=False, disable=None
    ) as bar:
        yield lambda done: bar.update(done - bar.n)


def _analyse(path: Path) -> "lipmodel.Recording":
    with _progress(path) as progress:
        return lipmodel.analyse(path, progress=progress)


def _rounded(spans: "Sequence[lipmodel.Span]") -> list[dict[str, float]]:
    return [{"start": round(span.start, 3), "end": round(span.end, 3)} for span in spans]


def _print_spans(title: str, spans: "Sequence[lipmodel.Span]") -> None:
    print(f"{title}: {len(spans)}")
    for span in spans:
        print(f"  {span.start:7.2f} to {span.end:7.2f} s")


def _speakers(args: argparse.Namespace) -> None:
    with _naming(args.video), _progress(args.video) as progress:
        speakers = lipmodel.speakers(args.video, progress)
    if args.json:
        faces = [
            {"x": round(s.x), "y": round(s.y), "size": round(s.size), "speech": _rounded(s.speech)}
            for s in speakers
        ]
        print(json.dumps({"faces": faces}))
        return
    for number, face in enumerate(speakers, 1):
        _print_spans(f"face {number}, at ({face.x:.0f}, {face.y:.0f}), speech", face.speech)


def _segment(args: argparse.Namespace) -> None:
    with _naming(args.video):
        recording = _analyse(args.video)
    if args.plot:
        from lipmodel import plots, voice

        sound = voice.read(args.video, recording.duration)
        plots.plot(recording, args.plot, None if sound is None else voice.measure(sound))
    found: dict[str, Sequence[lipmodel.Span]] = {
        "speech": recording.speech,
        "utterances": recording.utterances,
    }
    if not recording.utterances:
        print(f"{args.video}: {NoLipMovement()}", file=sys.stderr)
    if args.json:
        print(json.dumps({name: _rounded(spans) for name, spans in found.items()}))
        return
    for name, spans in found.items():
        _print_spans(name, spans)


def _takes(recording: "lipmodel.Recording") -> "list[lipmodel.Utterance]":
    """A reference video's repetitions; or all of its speech, if that is one phrase with pauses."""
    whole, parts = recording.cut(), recording.utterances
    if len(parts) == 1:
        return parts
    judge = lipmodel.Judge({"": parts[:1]})
    repeats = [judge.verdict(part, "").probability >= 0.5 for part in parts[1:]]
    return parts if sum(repeats) >= len(repeats) / 2 else [whole]


def _compare(args: argparse.Namespace) -> None:
    with _naming(args.attempt):
        attempt = _analyse(args.attempt).cut()
    takes = {}
    for path in args.references:
        with _naming(path):
            takes[path] = _takes(_analyse(path))
    references = [take for path in args.references for take in takes[path]]
    verdict = lipmodel.Judge({"": references}).verdict(attempt, "")
    hints = lipmodel.hints(attempt, references, verdict)
    sound = _compare_sound(args.attempt, verdict.part or attempt, takes)
    _report(verdict, len(references), hints, sound, as_json=args.json)


def _check(args: argparse.Namespace) -> None:
    from lipmodel import voice

    references = lipmodel.imagine(args.text, "en")
    with _naming(args.attempt):
        attempt = _analyse(args.attempt).cut()
    verdict = lipmodel.Judge({args.text: references}).verdict(attempt, args.text)
    hints = lipmodel.hints(attempt, references, verdict, text=args.text, language="en")
    sound = None
    if (samples := voice.read(args.attempt)) is not None:
        sound = _listen({args.text: []}, "en", samples, verdict.part or attempt)
    _report(verdict, len(references), hints, sound, as_json=args.json)


def _report(
    verdict: "lipmodel.Verdict",
    references: int,
    hints: "list[lipmodel.Hint]",
    sound: "lipmodel.SoundVerdict | None",
    *,
    as_json: bool,
) -> None:
    if as_json:
        result = {"outcome": verdict.outcome, "probability": round(verdict.probability, 4)}
        details: dict[str, Any] = {"flaw": verdict.flaw, "references": references}
        details |= {"hints": [asdict(hint) for hint in hints]}
        print(json.dumps(result | details | ({"sound": _sound_json(sound)} if sound else {})))
        return
    print(_sentence("lips", verdict))
    for hint in hints:
        print(f"Hint: {hint.kind.replace('_', ' ')}, {hint.start:.2f} to {hint.end:.2f} s.")
    if sound:
        print(_sentence("sound", sound))
        for each in sound.sounds:
            if each.outcome == "no_match":
                print(f"Work on the sound {each.spelling}, at {each.time:.2f} s.")


def _compare_sound(
    path: Path, attempt: "lipmodel.Utterance", takes: "dict[Path, list[lipmodel.Utterance]]"
) -> "lipmodel.SoundVerdict | None":
    """None unless the attempt and a reference have sound."""
    from lipmodel import voice

    if (samples := voice.read(path)) is None:
        return None
    recordings = {other: voice.read(other) for other in takes}
    references = [
        part
        for other, sound in recordings.items()
        if sound is not None
        for part in voice.of_takes(voice.Speech(sound), takes[other])
    ]
    return _listen({"": references}, None, samples, attempt)


def _listen(
    lesson: "dict[str, list[lipmodel.Speech]]",
    language: str | None,
    samples: Any,
    lips: "lipmodel.Utterance",
) -> "lipmodel.SoundVerdict | None":
    """The verdict on the one word of `lesson`, if it can be had."""
    (word,), listener = lesson, lipmodel.Listener(lesson, language=language)
    try:
        if listener.can_check(word):
            return listener.verdict(lipmodel.Speech(samples), word, lips=lips)
    except (ModelMissing, OverLimit) as error:  # the lips' verdict still stands
        print(f"lipmodel: {error}", file=sys.stderr)
    return None


def _sound_json(verdict: "lipmodel.SoundVerdict") -> dict[str, Any]:
    probability = round(verdict.probability, 4)
    found = {"outcome": verdict.outcome, "probability": probability, "flaw": verdict.flaw}
    return found | ({"sounds": [asdict(each) for each in verdict.sounds]} if verdict.sounds else {})


def _sentence(what: str, verdict: "lipmodel.Verdict | lipmodel.SoundVerdict") -> str:
    why = f"; {verdict.flaw.replace('_', ' ')}" if verdict.flaw else ""
    return f"{_SAID[what][verdict.outcome]} (probability {verdict.probability:.2f}{why})."


def _train(args: argparse.Namespace) -> None:
    from lipmodel.training import pipeline

    folder = pipeline.train(
        args.corpus,
        args.out,
        cache=args.cache,
        seed=args.seed,
        only_imagination=args.only_imagination,
    )
    print(f"The models are in {folder}.")


def _train_listener(args: argparse.Namespace) -> None:
    from lipmodel.training.listening import pipeline

    folder = pipeline.train(
        args.sounds, args.corpus, args.out, cache=args.cache, seed=args.seed, keep=args.keep_encoder
    )
    print(f"The listener's models are in {folder}.")


def _starters(args: argparse.Namespace) -> None:
    from lipmodel.training import corpus, starters

    clips = corpus.for_training(args.corpus)
    starters.write(starters.learn(corpus.recordings(clips, args.cache)), args.folder)
    print(f"The starter lessons are in {args.folder}.")


def _evaluate(args: argparse.Namespace) -> None:
    from lipmodel.training import evaluation

    tables = evaluation.evaluate(args.corpus, cache=args.cache, starter_folder=args.starters)
    print(json.dumps(tables) if args.json else evaluation.as_text(tables))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lipmodel", description="Find and compare lip movements.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, text: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=text, description=text)
        added.set_defaults(run=run)
        return added

    segment = command("segment", _segment, "Find the speech and the utterances in a video.")
    segment.add_argument("video", type=Path)
    segment.add_argument("--plot", type=Path, metavar="PNG", help="also draw them, and any voice")
    speakers = command("speakers", _speakers, "Find each face in a video, and when it speaks.")
    speakers.add_argument("video", type=Path)
    compare = command("compare", _compare, "Say whether an attempt's lips match the references.")
    compare.add_argument("attempt", type=Path)
    compare.add_argument("references", type=Path, nargs="+", metavar="reference")
    check = command("check", _check, "Judge an attempt's lips and sound by a typed English word.")
    check.add_argument("attempt", type=Path)
    check.add_argument("text", help='a word or phrase; give a name its sounds: "Niamh /n-ee-v/"')
    train = command("train", _train, "Rebuild the models from a corpus.")
    train.add_argument("--only-imagination", action="store_true", help="only those for typed words")
    starters = command("starters", _starters, "Learn the starter lessons from a corpus.")
    evaluate = command("evaluate", _evaluate, "Measure the judge and the papers' methods.")
    listener = command("train-listener", _train_listener, "Rebuild the models for sound.")
    listener.add_argument("sounds", type=Path, help="a folder of speech with an index.csv")
    listener.add_argument("--keep-encoder", action="store_true", help="refit all but the encoder")
    for each in (train, listener, starters, evaluate):
        each.add_argument("corpus", type=Path, help="a folder with an index.csv")
        cache = user_cache_path("lipmodel")
        each.add_argument("--cache", type=Path, default=cache, help="where tracks are kept")
    for each in (train, listener):
        each.add_argument("--out", type=Path, help="default: replace the package's own models")
        each.add_argument("--seed", type=int, default=0)
    starters.add_argument("folder", type=Path, help="where to write them")
    evaluate.add_argument("--starters", type=Path, metavar="FOLDER", help="measure these too")
    for each in (segment, speakers, compare, check, evaluate):
        each.add_argument("--json", action="store_true", help="print JSON")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        with explaining_imports():
            args.run(args)
    except (LipModelError, OSError) as error:
        print(f"lipmodel: {error}".replace("\n", " "), file=sys.stderr)
        return 2
    return 0
